"""The `.cut` file as it is stored, below all that makes or reads a cut."""

from pathlib import Path

SUFFIX = ".cut"


def is_cut_file(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX
