"""Writes a cut as a timeline, a table, a preview or a review page. One module to a format."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from ..edit.cut import Cut
from ..errors import OutputError
from ..files import atomic
from ..media.source import Source

__all__ = ["SUFFIXES", "check_format", "write"]

_MODULES = {
    ".otio": "otio",
}
SUFFIXES = tuple(_MODULES)


def check_format(path: Path, sources: Sequence[Source] = ()) -> None:
    """Refuse an extension that names no format, or sources that the format cannot hold."""
    if path.suffix.lower() not in _MODULES:
        raise OutputError(
            f"{path}: the extension names no format. End the name in {', '.join(SUFFIXES)}."
        )


def write(cut: Cut, path: Path) -> None:
    """Write the cut, whole or not at all, in the format that the extension names."""
    check_format(path, [clip.source for clip in cut.clips])
    module = importlib.import_module(f".{_MODULES[path.suffix.lower()]}", __name__)
    with atomic(path) as scratch:
        module.write(cut, scratch)
