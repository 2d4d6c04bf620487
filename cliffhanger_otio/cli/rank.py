"""`cliffhanger rank`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from rich.table import Table

from ..core.progress import log
from ..core.timecode import Clock
from ..edit.options import RankOptions
from .common import PATH, analysis_options, json_option, plain, print_json, results
from .options.ranking import rank_options
from .tables import clip_table, score_curve

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions
    from ..edit.ranking import Ranking

_READER_HINT = (
    "A language model finds far more of the best lines: see --reader, or `cliffhanger brief`."
)


@click.command()
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@json_option
@rank_options()
@analysis_options()
def command(
    *, inputs: tuple[Path, ...], as_json: bool, ranking: RankOptions, options: "AnalysisOptions"
) -> None:
    """List the best moments of videos, or of subtitle files alone."""
    from ..api.rank import rank_each

    for result in rank_each(inputs, ranking=ranking, options=options):
        if as_json:
            print_json(result.to_json())
        else:
            show(result)
        if result.episode.cues and not result.reading and ranking.use_reading:
            log.info(_READER_HINT)


def show(ranking: "Ranking") -> None:
    console, clock = results(), ranking.episode.clock
    console.print(plain(ranking.episode.path.name, "bold"))
    console.print(score_curve(ranking, console.width, ascii_only=console.options.ascii_only))
    console.print()
    rows = [(str(segment.rank), clock, segment) for segment in ranking.segments]
    console.print(clip_table(rows) if rows else "No segment meets these settings.")
    if ranking.reading:
        from ..edit.ranking.read import reading_to_json

        console.print(_reading_table(reading_to_json(ranking.reading, ranking.episode), clock))


def _reading_table(reading: dict[str, Any], clock: Clock) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    table.add_column(style="bold")
    table.add_column(style="cyan", no_wrap=True)
    table.add_column(overflow="fold")
    for heading, key in (("Storylines, for --about", "storylines"), ("Spoilers", "spoilers")):
        rows = [(topic["spans"][0], topic["name"]) for topic in reading[key]]
        _add_section(table, heading, rows, clock)
    _add_section(table, "Suggested promo", [(b, b["text"]) for b in reading["promo"]], clock)
    return table


def _add_section(table: Table, heading: str, rows: list[tuple[Any, str]], clock: Clock) -> None:
    if rows:
        table.add_row()
    for number, (span, text) in enumerate(rows):
        table.add_row("" if number else heading, clock.timecode(span["start_frame"]), plain(text))
