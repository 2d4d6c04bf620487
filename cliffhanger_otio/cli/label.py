"""`cliffhanger label`."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from .common import (
    PATH,
    allow_truncated_option,
    force_option,
    json_option,
    plain,
    print_json,
    results,
)
from .editing import outputs_option

if TYPE_CHECKING:
    from ..api.labelling import Tracing


@click.command()
@click.argument("episode", type=PATH)
@click.argument("promo", type=PATH)
@outputs_option
@click.option(
    "--sheet",
    type=PATH,
    metavar="FILE",
    help="Write a contact sheet (.png or .jpg) of promo and episode side by side.",
)
@click.option(
    "--method",
    type=click.Choice(["align", "paper"]),
    default="align",
    show_default=True,
    help="Align runs of frames, or use the paper's hash threshold.",
)
@click.option(
    "--threshold",
    type=click.IntRange(1, 64),
    metavar="BITS",
    help="With --method paper, frames match under this Hamming distance.",
)
@allow_truncated_option
@force_option
@json_option
def command(
    *,
    episode: Path,
    promo: Path,
    outputs: tuple[Path, ...],
    sheet: Path | None,
    method: Literal["align", "paper"],
    threshold: int | None,
    allow_truncated: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Find where each part of a PROMO came from in its EPISODE."""
    from ..api.labelling import label
    from ..labels.paper import THRESHOLD_BITS

    if threshold is not None and method != "paper":
        raise click.UsageError("--threshold belongs to --method paper.")
    tracing = label(
        episode,
        promo,
        outputs=outputs,
        sheet=sheet,
        method=method,
        threshold_bits=threshold or THRESHOLD_BITS,
        allow_truncated=allow_truncated,
        force=force,
    )
    if as_json:
        print_json(_as_json(tracing))
    elif tracing.matches:
        _show(tracing)


def _as_json(tracing: "Tracing") -> dict[str, object]:
    return {
        "source": str(tracing.episode.path),
        "promo": str(tracing.promo.path),
        "matches": [
            {
                "start_frame": match.span.start,
                "end_frame": match.span.end,
                "promo_start_frame": match.promo_span.start,
                "promo_end_frame": match.promo_span.end,
                "similarity": round(match.similarity, 3),
            }
            for match in tracing.matches
        ],
    }


def _show(tracing: "Tracing") -> None:
    from rich.table import Column, Table

    numbers = [Column(heading, justify="right") for heading in ("#", "Frames", "Similarity")]
    times = ("Promo in", "Promo out", "Episode in", "Episode out")
    table = Table(numbers[0], *times, *numbers[1:], box=None, pad_edge=False)
    for number, match in enumerate(tracing.matches, 1):
        table.add_row(
            str(number),
            *map(tracing.promo.clock.timecode, match.promo_span),
            *map(tracing.episode.clock.timecode, match.span),
            str(match.span.frames),
            f"{match.similarity:.2f}",
        )
    promo, episode = tracing.promo.path.name, tracing.episode.path.name
    console = results()
    console.print(table)
    console.print(plain(f"{tracing.traced_share:.0%} of {promo} comes from {episode}."))
