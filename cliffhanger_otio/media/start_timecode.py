"""A file's embedded start timecode."""

from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer

from ..core.errors import InputError
from ..core.timecode import Clock
from .container import first_tag, open_media, packets


def read_clock(
    container: InputContainer,
    stream: av.VideoStream,
    first: av.VideoFrame,
    rate: Fraction,
    path: Path,
) -> Clock:
    is_quicktime = "mov" in container.format.name
    tags = [stream.metadata, container.metadata, *(other.metadata for other in container.streams)]
    if stream.codec_context.name == "mpeg2video" and not is_quicktime:
        tags.append(first.metadata)  # MPEG-2 carries timecode in the picture stream.
    label = first_tag(tags, "timecode", "TIMECODE")
    count = _timecode_sample(path) if is_quicktime and container.streams.data else None
    if label is None:
        return Clock(rate, count or 0)
    try:
        clock = Clock.starting_at(label, rate)
    except ValueError as error:
        raise InputError(
            f"{path}: its start timecode is wrong: {error}. Export it again with a valid one."
        ) from error
    # Above 30 fps, many cameras keep timecode at half the rate, counting pairs of frames.
    if rate > 30 and count and abs(2 * count - clock.start_frame) < rate and count > rate:
        return Clock(rate, 2 * count, clock.drop_frame)
    return clock


def _timecode_sample(path: Path) -> int | None:
    """The frame count in a QuickTime `tmcd` track, which FFmpeg does not always turn into a tag."""
    with open_media(path, headers_only=True) as container:
        tracks = [
            stream
            for stream in container.streams.data
            if "timecode" in stream.metadata
            or "time" in stream.metadata.get("handler_name", "").lower()
        ]
        if not tracks:
            return None
        for packet in islice(packets(container, [tracks[0].index]), 1):
            if packet.size == 4:
                return max(0, int.from_bytes(bytes(packet), "big", signed=True))
    return None
