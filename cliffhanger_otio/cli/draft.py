"""`cliffhanger draft`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..core.timecode import Clock
from ..edit.options import CutOptions, LinkOptions, RankOptions
from .common import PATH, analysis_options, force_option, json_option, plain, print_json, results
from .options.cut import cut_options
from .options.link import link_options
from .options.outputs import outputs_option
from .options.ranking import rank_options
from .tables import clip_table

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions
    from ..edit.cut import Clip, Cut


@click.command()
@click.argument("episodes", type=PATH, nargs=-1, required=True, metavar="EPISODE...")
@outputs_option
@click.option("--stills", type=PATH, metavar="DIR", help="Save a full-size picture of each clip.")
@json_option
@force_option
@cut_options()
@rank_options()
@link_options()
@analysis_options()
def command(
    *,
    episodes: tuple[Path, ...],
    outputs: tuple[Path, ...],
    stills: Path | None,
    as_json: bool,
    force: bool,
    cut: CutOptions,
    ranking: RankOptions,
    link: LinkOptions,
    options: "AnalysisOptions",
) -> None:
    """Write a timeline of the best moments."""
    from ..api.draft import draft

    if not (outputs or stills or as_json):
        raise click.UsageError("Name an output, such as -o trailer.otio.")
    result = draft(
        episodes,
        outputs,
        cut=cut,
        ranking=ranking,
        link=link,
        options=options,
        stills=stills,
        force=force,
    )
    if as_json:
        print_json(result.to_json())
    else:
        show(result)
        show_written(result, [*outputs, *filter(None, [stills])])


def show(cut: "Cut") -> None:
    sources = [curves.source for curves in cut.curves]

    def label(clip: "Clip") -> str:
        """As --keep and --drop take it."""
        return f"{sources.index(clip.source) + 1}:" * (len(sources) > 1) + str(clip.rank)

    rows = [(label(clip), clip.source.clock, clip) for clip in cut.moments]
    results().print(clip_table(rows), "")


def show_written(cut: "Cut", paths: Sequence[Path]) -> None:
    length = Clock(cut.format.rate, 0, cut.format.drop_frame).timecode(cut.frames)
    clips = f"{len(cut.moments)} clip{'s' * (len(cut.moments) > 1)}"
    line = f"Wrote {', '.join(map(str, paths))}: {clips}, {length}."
    results().print(plain(line), soft_wrap=True)
