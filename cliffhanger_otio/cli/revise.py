"""`cliffhanger revise`."""

from pathlib import Path

import click

from ..edit.options import LinkOptions
from ..edit.options.durations import Duration
from ..edit.options.finishing import FinishOptions
from .common import (
    PATH,
    Command,
    force_option,
    json_option,
    print_json,
    results,
)
from .draft import show_written
from .options.finishing import finish_options
from .options.link import link_options
from .options.outputs import outputs_option
from .tables import clip_table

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
    "duration_s",
    metavar="LENGTH",
    help="Give it this slot. A shorter one is a cut-down of its clips.",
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
    duration_s: str | None,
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
    from ..api.draft import version_path
    from ..api.revise import revise

    result = revise(
        saved,
        outputs,
        changes=changes,
        duration_s=duration_s,
        finish=finish,
        keep_music=not no_music,
        link=link,
        media=media,
        force=force,
    )
    if as_json:
        print_json(result.to_json())
        return
    rows = [(str(place), clip.source.clock, clip) for place, clip in enumerate(result.moments, 1)]
    results().print(clip_table(rows, label="Place"), "")
    if outputs:
        duration = None if duration_s is None else Duration.of(duration_s)
        show_written(result, [version_path(path, duration) for path in outputs])
