"""`cliffhanger batch`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich import box
from rich.table import Column, Table

from ..core.errors import InputError
from ..edit.options import CutOptions, LinkOptions, RankOptions
from ..edit.options.finishing import FinishOptions
from .common import PATH, analysis_options, force_option, json_option, plain, print_json, results
from .options.cut import cut_options
from .options.finishing import finish_options
from .options.link import link_options
from .options.ranking import rank_options

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions
    from ..api.batch.season import Season


@click.command()
@click.argument("folder", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="DIR", help="Where to write.")
@click.option(
    "--format",
    "formats",
    multiple=True,
    default=["otio"],
    show_default=True,
    metavar="EXTENSION",
    help="otio, xml, fcpxml, edl, aaf, protools.aaf, csv, txt, cut, mp4 or html. May be repeated.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Episodes at a time.  [default: to suit the cores and memory]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@json_option
@force_option
@click.option(
    "--duration",
    "durations",
    multiple=True,
    metavar="LENGTH",
    help="Cut promos exactly this long. Repeat it for versions, such as ep01-30 and ep01-15.",
)
@cut_options(without=("duration_s", "keep", "drop"))
@finish_options(without=("frame",))
@rank_options()
@link_options(without=("reel",))
@analysis_options(without=("subtitles",))
def command(
    *,
    folder: Path,
    output: Path,
    formats: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    force: bool,
    durations: tuple[str, ...],
    cut: CutOptions,
    finish: FinishOptions,
    ranking: RankOptions,
    link: LinkOptions,
    options: "AnalysisOptions",
) -> None:
    """Draft every episode in a folder, and sum up the season."""
    from ..api.batch.run import batch

    season = batch(
        folder,
        output,
        formats=formats,
        jobs=jobs,
        scheduler=scheduler,
        durations=durations,
        cut=cut,
        finish=finish,
        ranking=ranking,
        link=link,
        options=options,
        force=force,
    )
    if as_json:
        print_json(season.to_json())
    else:
        results().print(_table(season))
    faults = list(season.errors)
    if season.failed:
        names = ", ".join(outcome.source.name for outcome in season.failed)
        faults.append(
            f"{len(season.failed)} of {len(season.episodes)} episodes failed: {names}. "
            "Mend them, and run the same command again."
        )
    if faults:
        raise InputError(" ".join(faults))


def _table(season: "Season") -> Table:
    table = Table(
        Column("Episode", overflow="fold"),
        "Status",
        Column("Clips", justify="right"),
        Column("Best", justify="right"),
        Column("Id", no_wrap=True),
        Column("At", no_wrap=True, style="cyan"),
        Column("Line", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for outcome in season.episodes:
        cells = ("", "", "", plain(outcome.error or ""))
        if outcome.moments and not outcome.error:
            best = outcome.moments[0]
            line = plain("(spoiler) " if best.spoiler else "", "yellow") + plain(best.text)
            cells = (f"{best.score:.2f}", best.id, outcome.timecodes[0], line)
        status = plain(outcome.status, "red" if outcome.error else "")
        table.add_row(plain(outcome.source.name), status, str(len(outcome.moments)), *cells)
    return table
