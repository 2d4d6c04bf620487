"""From timestamps to frames, and which of a program stream's can be believed."""

from contextlib import suppress
from fractions import Fraction
from itertools import islice

import av
from av.container import InputContainer

from .container import MAX_PIXELS, as_fraction, packets
from .source import Source

_PACK_BYTES = 2324
"""The most that a program stream's pack usually holds: a Video CD's."""
_PACKETS_TO_SURE_STAMP = 300


def stamped_frame(source: Source, tick: int | None, time_base: av.AVRational | None) -> int | None:
    """The frame that a timestamp names, if there is one."""
    tick_s = as_fraction(time_base)
    return (
        None if tick is None or not tick_s else nearest_frame(frame_position(source, tick * tick_s))
    )


def frame_position(source: Source, seconds: Fraction) -> float:
    return float((seconds - source.first_picture_s) * source.rate)


def nearest_frame(position: float) -> int:
    return int(position + 0.5001)


def frames_shown(picture: av.VideoFrame, frames_per_tick: float) -> float:
    """In whole fields, since pulldown repeats one and a duration in ticks is rounded."""
    return max(2, round(2 * (picture.duration or 0) * frames_per_tick)) / 2


class SureStamps:
    """The timestamps of a program stream that can be believed.

    Each pack has one at most. Where several pictures start in a pack, FFmpeg may give its stamp
    to the wrong one or to two, and makes up the others' from it. It errs likewise where reading
    starts inside a picture. So a stamp is sure only on a picture that is larger than a pack.
    """

    def __init__(self, *, from_the_top: bool) -> None:
        self._is_sure: dict[int, bool] = {}
        self._is_past_cut, self._packets = from_the_top, 0

    def sift(self, packet: "av.Packet[av.VideoStream]") -> None:
        """Takes a made-up stamp off the packet."""
        self._packets += 1
        self._is_past_cut |= packet.is_keyframe and self._packets > 2
        if packet.pos is None or not self._is_past_cut:
            packet.pts = None
        elif packet.pts is not None:
            is_repeated = packet.pts in self._is_sure
            self._is_sure[packet.pts] = packet.size > _PACK_BYTES and not is_repeated

    def __contains__(self, tick: int | None) -> bool:
        return tick is not None and self._is_sure.get(tick, False)


def counted_start_s(
    container: InputContainer, stream: av.VideoStream, rate: Fraction
) -> Fraction | None:
    """When a program stream that was cut shows its first picture, counted back from a later one.

    None if it opens on a key frame, whose own stamp says.
    """
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    tick_s = as_fraction(stream.time_base) or 1 / rate
    sure, frames, likely_s = SureStamps(from_the_top=False), 0.0, None
    stored = islice(packets(container, [stream.index]), _PACKETS_TO_SURE_STAMP)
    for number, packet in enumerate(stored):
        if number == 0 and packet.is_keyframe:
            return None
        sure.sift(packet)
        with suppress(av.FFmpegError):
            for picture in packet.decode():
                if picture.pts is not None:
                    start_s: Fraction = picture.pts * tick_s - Fraction(frames) / rate
                    if picture.pts in sure:
                        return start_s
                    likely_s = start_s if likely_s is None else likely_s
                frames += frames_shown(picture, float(tick_s * rate))
    return likely_s
