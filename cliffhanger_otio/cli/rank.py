"""`cliffhanger rank`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..edit.options import RankOptions
from .common import PATH, analysis_options, json_option, plain, print_json, results
from .options.ranking import rank_options
from .tables import clip_table, score_curve

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions
    from ..edit.ranking import Ranking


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


def show(ranking: "Ranking") -> None:
    console, clock = results(), ranking.episode.clock
    console.print(plain(ranking.episode.path.name, "bold"))
    console.print(score_curve(ranking, console.width, ascii_only=console.options.ascii_only))
    console.print()
    rows = [(str(segment.rank), clock, segment) for segment in ranking.segments]
    console.print(clip_table(rows) if rows else "No segment meets these settings.")
