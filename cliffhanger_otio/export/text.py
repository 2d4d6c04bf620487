"""Users' words and paths, in forms that no format takes for its own syntax."""

import re
from pathlib import PurePath, PurePosixPath, PureWindowsPath

from ..media.source import Source

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_UNDECODED_BYTE = re.compile(r"[\ud800-\udfff]")


def one_line(text: str) -> str:
    """Text with a space for each run of line breaks, controls and characters that XML forbids."""
    return _UNPRINTABLE.sub(" ", text).strip()


def is_unicode(text: str) -> bool:
    return not _UNDECODED_BYTE.search(text)


def linked_path(source: Source) -> PurePath:
    """Where the NLE will look, by the rules of the machine that it runs on."""
    windows = PureWindowsPath(source.link)
    return windows if windows.drive else PurePosixPath(source.link)


def file_name(source: Source) -> str:
    return one_line(linked_path(source).name)
