"""`cliffhanger find`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..edit.options import LinkOptions
from .common import PATH, analysis_options, force_option, json_option, print_json, results
from .options.link import link_options
from .options.outputs import outputs_option
from .tables import clip_table

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions


@click.command()
@click.argument("query")
@click.argument("inputs", type=PATH, nargs=-1, required=True, metavar="INPUT...")
@outputs_option
@click.option("--top", default=10, show_default=True, metavar="N", help="How many hits at most.")
@json_option
@force_option
@link_options(without=("reel",))
@analysis_options()
def command(
    *,
    query: str,
    inputs: tuple[Path, ...],
    outputs: tuple[Path, ...],
    top: int,
    as_json: bool,
    force: bool,
    link: LinkOptions,
    options: "AnalysisOptions",
) -> None:
    """Find moments by what is seen or said."""
    from ..api.find import find

    hits = find(query, inputs, outputs, top=top, link=link, options=options, force=force)
    if as_json:
        found = [{"source": str(hit.episode.path), **hit.to_json()} for hit in hits]
        print_json({"query": query, "hits": found})
    elif hits:
        rows = [(hit.episode.path.name, hit.episode.clock, hit) for hit in hits]
        results().print(clip_table(rows, label="Episode"))
