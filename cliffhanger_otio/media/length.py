"""How much picture a file promises, and how much of it is there."""

import re
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer

# These work out their length from what is in the file, so they promise nothing.
_WITHOUT_DECLARED_LENGTH = {"mpegts", "mpeg", "mpegvideo", "h264", "hevc", "dv", "ogg"}
_SLACK_S = Fraction(1, 2)
_MXF_FOOTER = re.compile(rb"\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02\x01\x01[\x04\x11]")


def measure_extent(
    container: InputContainer, stream: av.VideoStream, first_s: Fraction, path: Path
) -> tuple[Fraction, Fraction]:
    """Seconds declared and seconds present. They are equal unless the file is truncated."""
    own_end_s = declared_end_s(stream)
    end_s = own_end_s or Fraction((container.duration or 0), av.time_base)
    declared_s = max(Fraction(0), end_s - first_s)
    if not declared_s or container.format.name in _WITHOUT_DECLARED_LENGTH:
        return declared_s, declared_s
    if "mov" in container.format.name:
        return declared_s, declared_s * _indexed_share(stream, path.stat().st_size)

    from_s = max(Fraction(0), end_s - 1) if can_seek(container, stream, path) else Fraction(0)
    picture_end_s, file_end_s = _last_packets_s(container, stream, from_s)
    present_s = max(Fraction(0), picture_end_s - first_s)
    is_whole = (picture_end_s if own_end_s else file_end_s) >= end_s - _SLACK_S
    return (present_s if is_whole else declared_s), present_s


def can_seek(container: InputContainer, stream: av.VideoStream, path: Path) -> bool:
    if container.format.name == "mxf":  # Without its footer, FFmpeg guesses where a seek landed.
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 65536))
            return bool(_MXF_FOOTER.search(file.read()))
    return stream.start_time is not None and not is_stamped_as_stored(stream)


def has_picture_times(stream: av.VideoStream) -> bool:
    """Whether every picture's stamp says when it is shown, so that none has to be counted."""
    return not (is_stamped_as_stored(stream) or is_program_stream(stream))


def is_stamped_as_stored(stream: av.VideoStream) -> bool:
    """AVI stamps pictures in the order that they are stored, which B-frames make wrong."""
    return stream.container.format.name == "avi" and bool(stream.codec_context.has_b_frames)


def is_program_stream(stream: av.VideoStream) -> bool:
    return stream.container.format.name == "mpeg"


def declared_end_s(stream: av.VideoStream) -> Fraction | None:
    if stream.container.format.name == "avi" and stream.frames and stream.time_base:
        return stream.frames * stream.time_base  # FFmpeg scales `duration` to the file's size.
    if stream.duration and stream.time_base:
        return ((stream.start_time or 0) + stream.duration) * stream.time_base
    with suppress(KeyError, ValueError):
        hours, minutes, seconds = map(Fraction, stream.metadata["DURATION"].split(":"))
        return hours * 3600 + minutes * 60 + seconds
    return None


def _indexed_share(stream: av.VideoStream, file_bytes: int) -> Fraction:
    """The share of the indexed pictures that lie inside the file."""
    entries = stream.index_entries
    present = len(entries)
    while present and entries[present - 1].pos + entries[present - 1].size > file_bytes:
        present -= 1
    return Fraction(present, len(entries)) if len(entries) else Fraction(1)


def _last_packets_s(
    container: InputContainer, stream: av.VideoStream, from_s: Fraction
) -> tuple[Fraction, Fraction]:
    """Where the picture's packets end, and where those of any stream do."""
    ends = {stream.index: Fraction(0)}
    for seek_s in (from_s, 0):
        with suppress(av.FFmpegError):
            container.seek(int(seek_s * av.time_base))
            for packet in container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base:
                    end = (stamp + (packet.duration or 0)) * packet.time_base
                    ends[packet.stream_index] = max(end, ends.get(packet.stream_index, end))
        if ends[stream.index]:
            break
    return ends[stream.index], max(ends.values())
