"""The parts of an episode that an editor's timeline or table names."""

from pathlib import Path

from ...analysis.episode import Episode
from ...errors import InputError
from ...media.timecode import Span
from .edl import read_edl
from .events import spans_of_episode
from .otio import read_otio
from .table import read_table
from .xmeml import read_xmeml

__all__ = ["SUFFIXES", "read_picks"]

_READERS = {".otio": read_otio, ".xml": read_xmeml, ".edl": read_edl, ".csv": read_table}
SUFFIXES = tuple(_READERS)


def read_picks(path: Path, episode: Episode) -> list[Span]:
    """The episode's frames that the file uses, in the file's order."""
    try:
        return spans_of_episode(_READERS[path.suffix.lower()](path, episode), episode)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
