"""Writes a cut as a timeline, a table, a movie, a mix, captions or a review page."""

import importlib
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from ..core.errors import OutputError
from ..core.files import atomic
from ..core.timecode import nominal, rate_name
from ..edit.cut import Cut, has_picture
from ..media.source import Source
from .text import file_name, is_unicode, one_line

__all__ = [
    "FOR_PAPER_CUTS",
    "PRO_TOOLS",
    "SOUND_AND_CAPTIONS",
    "SUFFIXES",
    "check_format",
    "name_of",
    "suffix_of",
    "write",
]

PRO_TOOLS = ".protools.aaf"
_MODULES = {
    ".otio": "timelines.otio",
    ".xml": "timelines.xmeml",
    ".fcpxml": "timelines.fcpxml",
    ".edl": "timelines.edl",
    ".aaf": "timelines.aaf.media_composer",
    PRO_TOOLS: "timelines.aaf.pro_tools",
    ".csv": "timelines.spreadsheet",
    ".mp4": "render.movie",
    ".wav": "render.wav",
    ".dialogue.wav": "render.wav:write_dialogue",
    ".music.wav": "render.wav:write_music",
    ".srt": "captions.files:write_srt",
    ".vtt": "captions.files:write_vtt",
    ".html": "review",
    ".cut": "saved_cut",
    ".txt": "script",
}
SUFFIXES = tuple(_MODULES)
SOUND_AND_CAPTIONS = tuple(s for s in SUFFIXES if s.endswith((".wav", ".srt", ".vtt")))
FOR_PAPER_CUTS = (".cut", ".csv", ".txt")


def suffix_of(path: Path) -> str:
    """The ending that names its format, in lower case. Some have two parts."""
    both = (f".{path.stem.rpartition('.')[2]}" + path.suffix).lower()
    return both if path.suffix and both in _MODULES else path.suffix.lower()


def name_of(path: Path) -> str:
    """What a cut that is written there is called."""
    return path.name[: -len(suffix_of(path))] or path.stem


def check_format(path: Path, sources: Sequence[Source] = (), rate: Fraction | None = None) -> None:
    """Refuse an extension that names no format, or sources or a cut's rate that it cannot hold."""
    suffix = suffix_of(path)
    if suffix not in _MODULES:
        raise OutputError(
            f"{path}: the extension names no format. End the name in {', '.join(SUFFIXES)}."
        )
    rates = {source.rate: file_name(source) for source in reversed(sources)}
    if rate:
        rates.setdefault(rate, "the cut")
    if suffix == ".edl" and len(rates) > 1:
        raise OutputError(
            f"{path}: an EDL has one frame rate, and these files run at "
            f"{' and '.join(map(rate_name, sorted(rates)))} fps. "
            "Write .otio, .xml or .fcpxml instead."
        )
    for each, name in rates.items():
        if suffix == ".xml" and each not in (nominal(each), Fraction(nominal(each) * 1000, 1001)):
            raise OutputError(
                f"{path}: this format cannot state the {rate_name(each)} fps of {name}. "
                "Write .otio instead."
            )
    for source in sources:
        if suffix not in FOR_PAPER_CUTS and not has_picture(source):
            raise OutputError(
                f"{path}: this format needs the video, and {file_name(source)} is subtitles alone. "
                f"Name the video, or write {' or '.join(FOR_PAPER_CUTS)}."
            )
        _check_link(path, source.link)


def _check_link(path: Path, link: str) -> None:
    if path.suffix.lower() in (".otio", ".xml", ".fcpxml", ".aaf") and not is_unicode(link):
        raise OutputError(
            f"{path}: the path {one_line(link)} is not valid Unicode, so no NLE could "
            "link to it. Rename the file or its folder."
        )


def write(cut: Cut, path: Path) -> None:
    """Write the cut, whole or not at all, in the format that the extension names."""
    check_format(path, cut.sources, cut.format.rate)
    for piece in cut.music:
        _check_link(path, piece.remapped_path or str(piece.path))
    for card in cut.cards:
        _check_link(path, card.remapped_path or str(card.still))
    module, _, function = _MODULES[suffix_of(path)].partition(":")
    writer = getattr(importlib.import_module(f".{module}", __name__), function or "write")
    with atomic(path) as scratch:
        writer(cut, scratch)
