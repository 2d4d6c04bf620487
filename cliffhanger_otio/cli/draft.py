"""`cliffhanger draft`."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.options.durations import Duration
from ..edit.options.finishing import FinishOptions
from .common import PATH, analysis_options, force_option, json_option, plain, print_json, results
from .cut_table import cut_table
from .options.cut import cut_options, durations_option
from .options.finishing import finish_options
from .options.link import link_options
from .options.outputs import outputs_option
from .options.ranking import rank_options

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions
    from ..edit.cut import Clip, Cut


@click.command()
@click.argument("episodes", type=PATH, nargs=-1, required=True, metavar="EPISODE...")
@outputs_option
@click.option("--stills", type=PATH, metavar="DIR", help="Save a full-size picture of each clip.")
@json_option
@force_option
@durations_option
@cut_options(without=("duration_s",))
@finish_options()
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
    durations: tuple[str, ...],
    cut: CutOptions,
    finish: FinishOptions,
    ranking: RankOptions,
    link: LinkOptions,
    options: "AnalysisOptions",
) -> None:
    """Cut a promo to a --duration, or write a timeline of the best moments.

    Subtitles alone make a paper cut.
    """
    from ..api.draft import draft_versions

    if not (outputs or stills or as_json):
        raise click.UsageError("Name an output, such as -o trailer.otio.")
    versions = draft_versions(
        episodes,
        durations,
        outputs,
        cut=cut,
        ranking=ranking,
        link=link,
        finish=finish,
        options=options,
        stills=stills,
        force=force,
    )
    show_versions(versions, durations, [*outputs, *filter(None, [stills])], show, as_json=as_json)


def show_versions(
    versions: Sequence["Cut"],
    durations: Sequence[str],
    paths: Sequence[Path],
    show_one: Callable[["Cut"], None],
    *,
    as_json: bool,
) -> None:
    from ..api.versions import version_path

    for version, duration in zip_longest(versions, map(Duration.of, durations)):
        if as_json:
            print_json(version.to_json())
            continue
        if version is not versions[0]:
            results().print()
        show_one(version)
        if paths:
            show_written(version, [version_path(path, duration) for path in paths])


def show(cut: "Cut") -> None:
    sources = [curves.source for curves in cut.curves]

    def label(clip: "Clip") -> str:
        """As --keep and --drop take it."""
        return f"{sources.index(clip.source) + 1}:" * (len(sources) > 1) + str(clip.rank)

    results().print(cut_table(cut, list(map(label, cut.moments))), "")


def show_written(cut: "Cut", paths: Sequence[Path]) -> None:
    length = cut.format.clock.timecode(cut.frames)
    clips = f"{len(cut.moments)} clip{'s' * (len(cut.moments) > 1)}"
    line = f"Wrote {', '.join(map(str, paths))}: {clips}, {length}."
    results().print(plain(line), soft_wrap=True)
