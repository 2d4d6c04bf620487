"""`cliffhanger label`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from .common import PATH, analysis_options, force_option, json_option, plain, print_json, results
from .options.outputs import outputs_option

if TYPE_CHECKING:
    from ..analysis.episode import AnalysisOptions
    from ..api.label import Tracing


@click.command()
@click.argument("episode", type=PATH)
@click.argument("picks", type=PATH)
@outputs_option
@click.option(
    "--sheet",
    type=PATH,
    metavar="FILE",
    help="Write a contact sheet (.png or .jpg) with stills of each match.",
)
@click.option(
    "--method",
    type=click.Choice(["align", "paper"]),
    help="For a video: align runs of frames, or use the paper's hash threshold.  [default: align]",
)
@click.option(
    "--threshold",
    type=click.IntRange(1, 64),
    metavar="BITS",
    help="With --method paper, frames match under this Hamming distance.",
)
@analysis_options()
@force_option
@json_option
def command(
    *,
    episode: Path,
    picks: Path,
    outputs: tuple[Path, ...],
    sheet: Path | None,
    method: Literal["align", "paper"] | None,
    threshold: int | None,
    options: "AnalysisOptions",
    force: bool,
    as_json: bool,
) -> None:
    """Show the frames of an EPISODE that a promo uses, as `learn` takes them.

    PICKS is the promo's video, its subtitles, its timeline or a table.
    """
    from ..api.label import label

    if threshold is not None and method != "paper":
        raise click.UsageError("--threshold belongs to --method paper.")
    tracing = label(
        episode,
        picks,
        outputs=outputs,
        sheet=sheet,
        method=method,
        threshold_bits=threshold,
        options=options,
        force=force,
    )
    if as_json:
        print_json(tracing.to_json())
    elif tracing.matches:
        _show(tracing)


def _show(tracing: "Tracing") -> None:
    from rich.table import Column, Table

    rows = []
    for number, match in enumerate(tracing.matches, 1):
        row = {"#": str(number)}
        for name, clock, span in (
            ("Promo", tracing.promo_clock, match.promo_span),
            ("Episode", tracing.episode.clock, match.span),
        ):
            if span:
                row[f"{name} in"], row[f"{name} out"] = map(clock.timecode, span)
        row["Frames"] = str(match.span.frames)
        if match.similarity is not None:
            row["Similarity"] = f"{match.similarity:.2f}"
        rows.append(row)
    columns = (Column(name, justify="left" if " " in name else "right") for name in rows[0])
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row.values())
    console = results()
    console.print(table)
    if (share := tracing.traced_share) is not None:
        promo, episode = tracing.path.name, tracing.episode.path.name
        console.print(plain(f"{share:.0%} of {promo} comes from {episode}."))
