"""`cliffhanger revise`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..edit.options import LinkOptions
from ..edit.options.finishing import FinishOptions
from .common import (
    PATH,
    Command,
    force_option,
    json_option,
    results,
)
from .cut_table import cut_table
from .draft import show_versions
from .options.finishing import finish_options
from .options.link import link_options
from .options.outputs import outputs_option

if TYPE_CHECKING:
    from ..edit.cut import Cut

_CHANGES = {
    "drop": ("ID", "Take out a clip, or a cover."),
    "add": ("ID|RANGE", "Put in a clip from `rank` or `find`, or exactly this range."),
    "swap": ("ID=ID", "Put the second in the place of the first."),
    "move": ("ID=PLACE", "Move a clip to a place, counted from 1, or to first or last."),
    "trim": ("ID=RANGE", "Give a clip exactly this range of its episode, and lock it."),
    "lock": ("ID", "Keep a clip's edges where they are, and keep it in a cut-down."),
    "unlock": ("ID", "Let its edges move again."),
}


class _InOrder(click.Command):
    """Passes on the changes as one list, in the order in which they were typed."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, typed = self.make_parser(ctx).parse_args(list(args))
        rest = super().parse_args(ctx, args)
        values = {kind: iter(ctx.params.pop(kind)) for kind in _CHANGES}
        kinds = (option.name for option in typed if option.name in _CHANGES)
        ctx.params["changes"] = [(kind, next(values[kind])) for kind in kinds if kind]
        return rest


def _change_options(command: Command) -> Command:
    for kind, (form, purpose) in reversed(_CHANGES.items()):
        click.option(f"--{kind}", multiple=True, metavar=form, help=purpose)(command)
    return command


@click.command(cls=_InOrder)
@click.argument("saved", type=PATH, metavar="CUT")
@outputs_option
@_change_options
@click.option(
    "--duration",
    "durations",
    multiple=True,
    metavar="LENGTH",
    help="Give it this slot. A shorter one is a cut-down of its clips. Repeat it for versions.",
)
@click.option(
    "--media",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="A file or folder with media that has moved, another episode, or a paper cut's video.",
)
@click.option("--no-music", is_flag=True, help="Take the music off.")
@json_option
@force_option
@finish_options()
@link_options()
def command(
    *,
    saved: Path,
    outputs: tuple[Path, ...],
    changes: list[tuple[str, str]],
    durations: tuple[str, ...],
    finish: FinishOptions,
    no_music: bool,
    link: LinkOptions,
    media: tuple[Path, ...],
    as_json: bool,
    force: bool,
) -> None:
    """Change a saved cut, and export it again.

    Changes are made in the order typed, and each may be repeated. CUT itself is replaced only if
    it is an output, as in -o promo.cut. With no output, the result is only shown.
    """
    from ..api.revise import revise_versions

    versions = revise_versions(
        saved,
        durations,
        outputs,
        changes=changes,
        finish=finish,
        keep_music=not no_music,
        link=link,
        media=media,
        force=force,
    )
    show_versions(versions, durations, outputs, _show, as_json=as_json)


def _show(cut: "Cut") -> None:
    places = [str(place) for place, _ in enumerate(cut.moments, 1)]
    results().print(cut_table(cut, places, heading="Place"), "")
