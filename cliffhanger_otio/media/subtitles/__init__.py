"""Subtitle files and tracks, read as spoken cues."""

from .document import Subtitles
from .reading import check_subtitle_file, read_subtitle_file, read_subtitles

__all__ = ["Subtitles", "check_subtitle_file", "read_subtitle_file", "read_subtitles"]
