"""The parts of an episode that an editor's timeline or table names."""

from pathlib import Path

from ...analysis.episode import Episode
from ...core.errors import InputError
from ...core.progress import log
from ...core.text_files import read_text
from ...core.timecode import Span
from ...core.xml_tree import parse_xml
from .aaf import read_aaf
from .edl import read_edl
from .events import MAX_DEPTH, MAX_TIMELINE_BYTES, Event
from .fcpxml import read_fcpxml
from .otio import read_otio
from .placing import place
from .saved_cut import read_saved_cut
from .table import read_table
from .xmeml import read_xmeml

__all__ = ["BUNDLE_SUFFIX", "SUFFIXES", "file_to_read", "read_picks"]

BUNDLE_SUFFIX = ".fcpxmld"


def read_picks(path: Path, episode: Episode) -> list[Span]:
    """The episode's frames that the file uses, in the file's order. Its other clips are logged."""
    try:
        events = _READERS[path.suffix.lower()](file_to_read(path), episode)
        spans, omissions = place(events, episode)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    if omissions:
        log.warning("%s: not counted for %s: %s.", path.name, episode.path.name, omissions)
    return spans


def file_to_read(path: Path) -> Path:
    """Final Cut's bundle is a folder that holds the timeline."""
    is_bundle = path.suffix.lower() == BUNDLE_SUFFIX and path.is_dir()
    return path / "Info.fcpxml" if is_bundle else path


def _read_xml(path: Path, episode: Episode) -> list[Event]:
    root = parse_xml(read_text(path, max_bytes=MAX_TIMELINE_BYTES), max_depth=MAX_DEPTH)
    reader = {"xmeml": read_xmeml, "fcpxml": read_fcpxml}.get(root.tag)
    if reader is None:
        raise ValueError("is not Final Cut Pro 7 XML or FCPXML. Export one, OTIO or an EDL.")
    return reader(root, episode)


_READERS = {
    ".cut": read_saved_cut,
    ".csv": read_table,
    ".tsv": read_table,
    ".otio": read_otio,
    ".fcpxml": _read_xml,
    BUNDLE_SUFFIX: _read_xml,
    ".xml": _read_xml,
    ".aaf": read_aaf,
    ".edl": read_edl,
}
SUFFIXES = tuple(_READERS)
"""The most exact first."""
