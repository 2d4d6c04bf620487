"""A CSV table of the cut, a row to each clip, cover, card and piece of music."""

import csv
from pathlib import Path

from ...core.progress import log
from ...core.timecode import Clock, rate_name, to_seconds
from ...edit.cut import Cut
from ..items import Item, card_items, clip_items, cover_items, music_items
from ..text import one_line


def write(cut: Cut, path: Path) -> None:
    items = [*clip_items(cut.listed), *cover_items(cut), *card_items(cut), *music_items(cut)]
    if any(item.clip.framing for item in items):
        log.info("A .csv holds no framing.")
    rows = [_row(item, cut.clock) for item in items]
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def _row(placed: Item, record: Clock) -> dict[str, object]:
    clip, source = placed.clip, placed.clip.source
    return {
        "rank": clip.rank,
        "score": None if clip.score is None else f"{clip.score:.3f}",
        "source": literal(placed.name),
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
        "path": "" if placed.kind == "placeholder" else literal(source.link),
        "id": literal(clip.id or ""),
        "kind": placed.kind,
        "role": clip.role,
        "flags": literal(", ".join(clip.cautions)),
        "levels": "; ".join(
            f"{record.timecode(placed.record.start + frame)} {db:z.1f} dB"
            for frame, db in placed.levels
        ),
    }


def literal(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    line = one_line(text)
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
