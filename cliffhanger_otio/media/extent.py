"""How much picture a file promises, and how much of it is there."""

from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer

# These work out their length from what is in the file, so they promise nothing.
_WITHOUT_DECLARED_LENGTH = {"mpegts", "mpeg", "mpegvideo", "h264", "hevc", "dv", "ogg"}
_SLACK_S = Fraction(1, 2)


def measure_extent(
    container: InputContainer, stream: av.VideoStream, first_s: Fraction, path: Path
) -> tuple[Fraction, Fraction]:
    """Seconds declared and seconds present. They are equal unless the file is truncated."""
    own_end_s = _declared_end_s(container, stream)
    end_s = own_end_s or Fraction((container.duration or 0), av.time_base)
    declared_s = max(Fraction(0), end_s - first_s)
    if not declared_s or container.format.name in _WITHOUT_DECLARED_LENGTH:
        return declared_s, declared_s
    if "mov" in container.format.name:
        return declared_s, declared_s * _indexed_share(stream, path.stat().st_size)

    picture_end_s, file_end_s = _last_packets_s(container, stream, end_s)
    present_s = max(Fraction(0), picture_end_s - first_s)
    is_whole = (picture_end_s if own_end_s else file_end_s) >= end_s - _SLACK_S
    return (present_s if is_whole else declared_s), present_s


def _declared_end_s(container: InputContainer, stream: av.VideoStream) -> Fraction | None:
    if container.format.name == "avi" and stream.frames and stream.time_base:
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
    container: InputContainer, stream: av.VideoStream, end_s: Fraction
) -> tuple[Fraction, Fraction]:
    """Where the picture's packets end, and where those of any stream do."""
    ends = {stream.index: Fraction(0)}
    for seek_s in (max(0, end_s - 1), 0):
        with suppress(av.FFmpegError):
            container.seek(int(seek_s * av.time_base))
            for packet in container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base:
                    end = (stamp + (packet.duration or 0)) * packet.time_base
                    ends[packet.stream.index] = max(end, ends.get(packet.stream.index, end))
        if ends[stream.index]:
            break
    return ends[stream.index], max(ends.values())
