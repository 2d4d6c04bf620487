"""Opening a media file and reading its packets, in a way that reaches no network or other file."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from ..core.errors import InputError
from ..core.files import check_input
from .source import Source

MAX_HOURS = 12
MAX_PIXELS = 8192 * 4352
STILL_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "TGA", "PSD", "WEBP")
"""As Pillow names them."""

# Self-contained formats only: playlists and image sequences name other things to open.
_FORMATS = "mov,matroska,mxf,mpegts,mpeg,mpegvideo,avi,asf,flv,ogg,dv,h264,hevc,yuv4mpegpipe,nut"
_SOUND_FORMATS = "wav,w64,aiff,caf,flac,mp3,aac"


def open_media(path: Path, *, headers_only: bool = False) -> AbstractContextManager[InputContainer]:
    """FFmpeg decodes some pictures to learn how they are ordered, unless `headers_only`."""
    options = {"skip_frame": "all"} if headers_only else {}
    return _open(path, _FORMATS, "video", "MOV, MP4, MXF, MKV or transport stream", **options)


def is_indexed(path: Path) -> bool:
    """Whether its header gives every picture's times, and the order in which they are shown."""
    return path.suffix.lower() in (".mov", ".mp4", ".m4v")


def open_sound(path: Path) -> AbstractContextManager[InputContainer]:
    """A sound file, or a video for the sake of its sound."""
    return _open(path, f"{_FORMATS},{_SOUND_FORMATS}", "sound", "WAV, AIFF, FLAC, MP3, AAC or Ogg")


@contextmanager
def _open(
    path: Path, formats: str, kind: str, examples: str, **options: str
) -> Iterator[InputContainer]:
    check_input(path)
    allowed = {"protocol_whitelist": "file", "format_whitelist": formats}
    try:
        container = av.open(
            f"file:{path}",
            container_options=allowed,
            options={"max_pixels": str(MAX_PIXELS), **options},
        )
    except av.FFmpegError as error:
        raise InputError(
            f"{path}: not a {kind} file, or one whose copy or export did not finish. "
            f"Give a complete {examples}."
        ) from error
    try:
        with container:
            yield container
    except av.FFmpegError as error:
        raise InputError(
            f"{path}: cannot be read to the end ({error.strerror}). Export or copy it again."
        ) from error


def as_fraction(ratio: av.AVRational | None) -> Fraction | None:
    """None where FFmpeg does not know the ratio."""
    return Fraction(ratio.num, ratio.den) if ratio else None


def first_tag(tags: Iterable[Mapping[str, str]], *keys: str) -> str | None:
    """The first of these tags that is set, with a mark for each byte that is not UTF-8."""
    values = (tag.get(key, "").strip() for tag in tags for key in keys)
    value = next(filter(None, values), None)
    return value and value.encode(errors="surrogateescape").decode(errors="replace")


def picture_stream(container: InputContainer, source: Source) -> av.VideoStream:
    return next(s for s in container.streams.video if s.index == source.stream_index)


def packets(container: InputContainer, indices: list[int]) -> Iterator["av.Packet[Any]"]:
    """The packets of some streams, each ending in an empty one. The rest are not even read."""
    for stream in container.streams:
        if stream.index not in indices:
            stream.discard = av.stream.Discard.all
    if indices:
        yield from container.demux([container.streams[index] for index in indices])
