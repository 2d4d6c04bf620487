"""The subcommands, each imported when it is called for, and the exit code of a failure."""

import importlib
import os
from collections.abc import Sequence

import click

from ..core.errors import CliffhangerError
from .terminal import messages, show_error

_COMMANDS = (
    *(
        "draft",
        "revise",
        "edit",
        "rank",
        "find",
        "brief",
        "batch",
        "label",
        "learn",
        "evaluate",
        "learn-genres",
    ),
    *("transcribe", "demo", "fetch", "cache", "install-resolve"),
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f".{cmd_name.replace('-', '_')}", __package__)
        command: click.Command = module.command
        command.name = cmd_name
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cliffhanger-otio")
def _cliffhanger() -> None:
    """Find the moments of an episode that suit a trailer, and write them as a timeline."""


def run(arguments: Sequence[str] | None) -> int:
    try:
        with messages():
            return int(_cliffhanger.main(arguments, "cliffhanger", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    except (CliffhangerError, OSError) as error:
        if os.environ.get("CLIFFHANGER_DEBUG") or isinstance(error, BrokenPipeError):
            raise
        show_error(str(error))
        return 1
