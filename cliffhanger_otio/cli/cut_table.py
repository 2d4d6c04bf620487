"""A cut in the terminal: its clips with their roles and covers, and its end board."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rich.table import Table

from ..core.timecode import to_seconds
from .common import plain
from .tables import clip_table

if TYPE_CHECKING:
    from ..edit.cut import Clip, Cut


def cut_table(cut: "Cut", labels: Sequence[str], *, heading: str = "Rank") -> Table:
    """`labels` holds the first column, for each of the cut's moments."""
    rows = [
        (" ".join(filter(None, (clip.role, label))), clip.source.clock, _with_covers_told(clip))
        for label, clip in zip(labels, cut.moments, strict=True)
    ]
    table = clip_table(rows, label=heading)
    table.columns[0].no_wrap = True
    for card in cut.cards:
        seconds = to_seconds(card.frames, cut.format.rate)
        table.add_row("board", "", "", f"{seconds:.1f} s", "", plain(card.name))
    return table


def _with_covers_told(clip: "Clip") -> "Clip":
    told = (
        f"{to_seconds(picture.span.frames, picture.source.rate):.1f} s under a cover from "
        + " ".join(filter(None, (picture.source.clock.timecode(picture.span.start), picture.id)))
        for picture, _ in clip.covers
    )
    return replace(clip, reasons=(*clip.reasons, *told))
