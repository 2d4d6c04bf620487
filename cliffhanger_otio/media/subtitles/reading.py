"""Any subtitle file, known by what it holds and not by its extension."""

import re
from pathlib import Path

from ...core.cues import Cue
from ...core.errors import InputError, UnreadableError
from ...core.files import check_input
from ...core.text_files import MAX_TEXT_BYTES, read_text
from ..folders.names import is_picture_subtitle
from .document import Subtitles

_STL_SIGNATURE = re.compile(rb"...STL\d\d\.\d\d", re.DOTALL)
_SUBSTATION_EVENTS = re.compile(r"^\[Events\]", re.MULTILINE | re.IGNORECASE)


def read_subtitles(path: Path) -> list[Cue]:
    """The spoken cues in order, timed as in the file. Empty where it has no speech."""
    subtitles = read_subtitle_file(path)
    subtitles.report(path.name)
    return list(subtitles.cues)


def read_subtitle_file(path: Path) -> Subtitles:
    check_subtitle_file(path)
    try:
        return _parse(path)
    except UnreadableError as error:
        raise InputError(f"{path}: {error}") from error


def check_subtitle_file(path: Path) -> None:
    if is_picture_subtitle(path):
        raise InputError(f"{path}: these subtitles are pictures, not text. Use an SRT or STL file.")
    check_input(path, max_bytes=MAX_TEXT_BYTES)


def _parse(path: Path) -> Subtitles:
    from . import srt_vtt, stl_scc_ttml, substation

    if _STL_SIGNATURE.match(content := path.read_bytes()):
        return stl_scc_ttml.read_stl(content)
    text = read_text(path)
    opening = text.lstrip()
    if opening.startswith("Scenarist_SCC"):
        return stl_scc_ttml.read_scc(text)
    if opening.startswith("<"):
        return stl_scc_ttml.read_ttml(opening)
    if opening.startswith("[") and _SUBSTATION_EVENTS.search(text):
        return substation.read_substation(text)
    return srt_vtt.read_srt_or_vtt(text)
