"""Clips and score curves in the terminal."""

import itertools
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich import box
from rich.table import Column, Table
from rich.text import Text

from ..core.timecode import Clock, Span, to_seconds
from .common import plain

if TYPE_CHECKING:
    from ..edit.candidates.segment import Segment
    from ..edit.cut import Clip
    from ..edit.ranking import Ranking

Row = tuple[str, Clock, "Segment | Clip"]
"""A label, the source's clock, and what is listed."""

_BLOCKS = " ▁▂▃▄▅▆▇█"
_CURVE_ROWS = 3


def clip_table(rows: Iterable[Row], *, label: str = "Rank") -> Table:
    table = Table(
        Column(label, justify="right", style="bold", overflow="fold"),
        Column("Id", no_wrap=True),
        Column("Source in", no_wrap=True, style="cyan"),
        Column("Length", justify="right", no_wrap=True),
        Column("Score", justify="right", no_wrap=True),
        Column("Line", ratio=3, overflow="fold"),
        Column("Why", ratio=2, style="dim", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
        expand=True,
    )
    for name, clock, clip in rows:
        warnings = ("spoiler",) * clip.spoiler + clip.flags
        why = plain(", ".join(warnings + clip.reasons))
        why.stylize("not dim red", 0, len(", ".join(warnings)))
        start, seconds = clock.timecode(clip.span.start), to_seconds(clip.span.frames, clock.rate)
        facts = start, f"{seconds:.1f} s", f"{clip.score or 0:.2f}"
        table.add_row(plain(name), plain(clip.id or ""), *facts, plain(clip.text), why)
    return table


def score_curve(ranking: "Ranking", width: int, *, ascii_only: bool) -> Text:
    """The highest score in each slice of the episode: ranked in green, spoilers in red."""
    curve, clock = ranking.curve, ranking.episode.clock
    edges = [len(curve) * column // width for column in range(width + 1)]
    slices = [Span(start, max(end, start + 1)) for start, end in itertools.pairwise(edges)]
    peaks = [float(curve[span.slice].max()) for span in slices]
    floor, ceiling = 0.8 * min(peaks), max(peaks)
    blocks = " ....::::" if ascii_only else _BLOCKS
    text = Text(no_wrap=True)
    for row in reversed(range(_CURVE_ROWS)):
        for span, peak in zip(slices, peaks, strict=True):
            height = round(8 * _CURVE_ROWS * (peak - floor) / max(ceiling - floor, 1e-6))
            is_ranked = any(span.overlap(segment.span) for segment in ranking.segments)
            is_spoiler = ranking.spoilers[span.slice].any()
            colour = "red" if is_spoiler else "green" if is_ranked else "blue"
            text.append(blocks[min(8, max(0, height - 8 * row))], colour)
        text.append("\n")
    first, last = clock.timecode(0), clock.timecode(len(curve))
    return text.append(first + last.rjust(width - len(first)), "dim")
