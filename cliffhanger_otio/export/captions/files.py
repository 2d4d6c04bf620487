"""Captions as SubRip and WebVTT, timed from the cut's first frame."""

import html
import re
from collections.abc import Callable
from math import floor
from pathlib import Path

from rich.cells import get_character_cell_size

from ...core.progress import log
from ...edit.cut import Cut
from .timing import CutCaption, captions

_IN_A_LINE = {1: 42, 2: 16}
"""Characters, by how many cells each takes."""
_SRT_MARKUP = re.compile(r"(?<=[<{\\])(?=\S)|(?<=--)(?=>)")
_RIGHT_TO_LEFT = "\N{RIGHT-TO-LEFT EMBEDDING}{}\N{POP DIRECTIONAL FORMATTING}"


def write_srt(cut: Cut, path: Path) -> None:
    """SubRip has no escapes, so what could pass for markup is parted by an unseen character."""
    cues = _cues(cut, ",", lambda line: _SRT_MARKUP.sub("\N{WORD JOINER}", line))
    path.write_bytes(cues.encode())


def write_vtt(cut: Cut, path: Path) -> None:
    cues = _cues(cut, ".", lambda line: html.escape(line, quote=False))
    path.write_bytes(f"WEBVTT\n\n{cues}".encode())


def _cues(cut: Cut, point: str, escaped: Callable[[str], str]) -> str:
    def stamp(frame: int) -> str:
        """Rounded down, so that it has come by the time that its frame shows."""
        seconds, ms = divmod(floor(frame / cut.format.rate * 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{ms:03}"

    def cue(number: int, caption: CutCaption) -> str:
        form = _RIGHT_TO_LEFT if caption.is_right_to_left else "{}"
        lines = (form.format(escaped(line)) for line in caption.lines)
        return "\n".join([str(number), " --> ".join(map(stamp, caption.record)), *lines, "\n"])

    found = captions(cut, _width)
    if not found:
        log.warning("No dialogue is known in %s, so its caption file is empty.", cut.name)
    return "".join(cue(number, caption) for number, caption in enumerate(found, 1))


def _width(text: str) -> float:
    cells = filter(None, map(get_character_cell_size, text))
    return round(sum(1 / _IN_A_LINE[count] for count in cells), 6)
