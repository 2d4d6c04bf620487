"""A CSV table of the cut, a row to a clip."""

import csv
from pathlib import Path

from ...core.timecode import Clock, rate_name, to_seconds
from ...edit.cut import Cut, Placed
from ..text import file_name, one_line


def write(cut: Cut, path: Path) -> None:
    rows = [_row(placed, cut.clock) for placed in cut.listed]
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def _row(placed: Placed, record: Clock) -> dict[str, object]:
    clip, source = placed.clip, placed.clip.source
    return {
        "rank": clip.rank,
        "score": None if clip.score is None else f"{clip.score:.3f}",
        "source": literal(file_name(source)),
        "source_in": source.clock.timecode(clip.span.start),
        "source_out": source.clock.timecode(clip.span.end),
        "record_in": record.timecode(placed.record.start),
        "record_out": record.timecode(placed.record.end),
        "text": literal(clip.text),
        "reasons": literal(", ".join(clip.reasons)),
        "start_frame": clip.span.start,
        "end_frame": clip.span.end,
        "start_s": f"{to_seconds(clip.span.start, source.rate):.3f}",
        "end_s": f"{to_seconds(clip.span.end, source.rate):.3f}",
        "fps": rate_name(source.rate),
        "reel": literal(source.reel or ""),
        "path": literal(source.link),
        "id": literal(clip.id or ""),
    }


def literal(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    line = one_line(text)
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
