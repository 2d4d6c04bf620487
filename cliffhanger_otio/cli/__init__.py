"""The `cliffhanger` command: one thin module for each subcommand, over the Python API."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

import click

from ..errors import CliffhangerError

_COMMANDS = (
    *("draft", "rank", "find", "batch", "label", "learn", "evaluate", "learn-genres"),
    *("transcribe", "demo", "fetch", "cache", "install-resolve"),
)
_INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f".{cmd_name.replace('-', '_')}", __name__)
        command: click.Command = module.command
        command.name = cmd_name
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cliffhanger-otio")
def _cliffhanger() -> None:
    """Find the moments of an episode that suit a trailer, and write them as a timeline."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit code. CLIFFHANGER_DEBUG=1 shows tracebacks."""
    from .terminal import messages, show_error

    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it is not Unicode.
        sys.stdout.reconfigure(errors="replace")
    try:
        with messages():
            return int(_cliffhanger.main(arguments, "cliffhanger", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        show_error("Interrupted. Finished analysis is kept.")
        return _INTERRUPTED
    except (CliffhangerError, OSError) as error:
        if os.environ.get("CLIFFHANGER_DEBUG"):
            raise
        show_error(str(error))
        return 1
