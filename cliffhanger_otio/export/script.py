"""The cut as a script to print: what is said and seen, in playing order."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from ..core.timecode import Span, rate_name, to_seconds
from ..edit.cut import Clip, Cut, Placed, has_picture
from .text import file_name, one_line

_WIDTH, _INDENT = 78, " " * 5


def write(cut: Cut, path: Path) -> None:
    blocks = [_heading(cut), *(_clip(n, placed, cut) for n, placed in enumerate(cut.listed, 1))]
    for card, record in cut.card_track:
        blocks.append(iter([f"{_INDENT}END BOARD  {_when(record, cut)}", *_wrapped(card.name)]))
    if cut.runners_up:
        blocks += [iter(["ALTERNATIVES", "-" * _WIDTH]), *map(_alternative, cut.runners_up)]
    path.write_text("\n\n".join("\n".join(block) for block in blocks) + "\n", encoding="utf-8")


def _heading(cut: Cut) -> Iterator[str]:
    shape = cut.format
    length = shape.clock.timecode(cut.frames)
    yield one_line(cut.name)
    yield "=" * _WIDTH
    yield f"Length: {length} at {rate_name(shape.rate)} fps"
    for music in dict.fromkeys(music.path.name for music in cut.music):
        yield f"Music: {one_line(music)}"
    if not all(map(has_picture, cut.sources)):
        yield "A paper cut: its times are those of the subtitles, and may move with the picture."


def _clip(place: int, placed: Placed, cut: Cut) -> Iterator[str]:
    clip = placed.clip
    facts = filter(None, (clip.id, (clip.role or "").upper(), _when(placed.record, cut)))
    yield f"{place:>3}. " + "  ".join(facts) + "  locked" * clip.locked
    yield from _content(clip)


def _alternative(clip: Clip) -> Iterator[str]:
    yield f"{_INDENT}{clip.id or ''}  {to_seconds(clip.span.frames, clip.source.rate):.1f} s"
    yield from _content(clip)


def _content(clip: Clip) -> Iterator[str]:
    yield _INDENT + _where(clip)
    for line in [cue.text for cue in clip.lines] or [clip.text or "(No dialogue.)"]:
        yield from _wrapped(line)
    for cover in clip.covers:
        yield from _wrapped(f"(Under the picture of {_where(cover.picture)}.)")
    if clip.cautions:
        yield from _wrapped(f"(Caution: {', '.join(clip.cautions)}.)")


def _where(clip: Clip) -> str:
    start, end = map(clip.source.clock.timecode, clip.span)
    return f"{file_name(clip.source)} {start} - {end}"


def _when(record: Span, cut: Cut) -> str:
    start_s, length_s = (to_seconds(n, cut.format.rate) for n in (record.start, record.frames))
    return f"at {start_s:.1f} s, for {length_s:.1f} s"


def _wrapped(text: str) -> list[str]:
    indent = _INDENT + "    "
    return textwrap.wrap(one_line(text), _WIDTH, initial_indent=indent, subsequent_indent=indent)
