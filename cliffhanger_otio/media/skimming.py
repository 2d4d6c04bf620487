"""Small pictures of every frame, without decoding those that their neighbours stand for.

No frame is predicted from most B-frames, so a decoder can pass over them. Where a cut may lie
beside one, a second decoder goes back for it.
"""

import os
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median_low
from typing import TypeAlias, cast

import av
import numpy as np

from .length import has_picture_times
from .picture_decoder import LARGE_HEIGHT, HeldPicture, PictureDecoder
from .scaling import Rgb, Scaler
from .source import Source
from .thumbs import FLAT_CONTRAST, THUMB_HEIGHT, THUMB_WIDTH, UNLIKE, UNLIKE_AMID_MOTION, ThumbRun

_EDGE_FRAMES = 32
"""Always decoded, since a file may open or close on B-frames."""
_MOST_PACKETS_KEPT, _MOST_PACKETS_IN_DECODER = 1000, 64
_SIZES_COMPARED, _ODD_SIZE = 6, 1.8
_PIXELS_A_BYTE_WHEN_BLANK = 500
_FEWEST_THREADS, _MOST_THREADS = 8, 16
"""A skipped packet takes a turn at one, so the usual few would leave cores idle."""
_PICTURES_COMPARED = 5
_SLIGHT_CHANGE = 3
# The budget is in pictures decoded. While it is spent, going back costs more than skipping saves.
_MOST_BUDGET, _BUDGET_FOR_SKIPPING, _BUDGET_FOR_WAITING = 300.0, 0.6, 0.1

VideoPacket: TypeAlias = "av.Packet[av.VideoStream]"


@dataclass(frozen=True)
class Picture:
    """One frame. They arrive in order, and none is missing."""

    number: int
    thumb: Rgb
    full: av.VideoFrame
    """For a frame that was passed over, the picture before it."""
    damaged: bool


class Skimmer:
    """Turns a stream's packets into a `Picture` for each frame."""

    def __init__(self, stream: av.VideoStream, source: Source) -> None:
        self._decoder = PictureDecoder(stream, source, rough=True)
        self._context = stream.codec_context
        self._shrink = Scaler(source, (THUMB_WIDTH, THUMB_HEIGHT), samples=3)
        self._can_skip = _can_skip(stream, source)
        if self._can_skip:
            self._context.thread_count = min(_FEWEST_THREADS + (os.cpu_count() or 0), _MOST_THREADS)
        self._rereader = _Rereader(self._context)
        self._middle, self._furthest = range(_EDGE_FRAMES, source.frames - _EDGE_FRAMES), 0
        self._blank_bytes = source.width * source.height / _PIXELS_A_BYTE_WHEN_BLANK
        self._b_frame_sizes: deque[int] = deque(maxlen=_SIZES_COMPARED)
        self._offered: dict[int, int] = {}
        """By frame, the ticks of recent packets that the decoder was free to pass over."""
        self._budget = _MOST_BUDGET
        self._recent: deque[Picture] = deque(maxlen=_PICTURES_COMPARED)
        self._end = 0

    def feed(self, packet: VideoPacket) -> Iterator[Picture]:
        if self._can_skip:
            self._context.skip_frame = "NONREF" if self._offer(packet) else "DEFAULT"
        for held in self._decoder.feed(packet):
            yield from self._through(held)

    def finish(self) -> Iterator[Picture]:
        for held in self._decoder.finish():
            yield from self._through(held)
        if self._recent:
            yield from _repeated(self._recent[-1], self._end)

    def _offer(self, packet: VideoPacket) -> bool:
        self._rereader.keep(packet)
        if packet.pts is None:
            self._can_skip = False
            return False
        frame = self._decoder.frame_at(packet.pts)
        is_b_frame, self._furthest = frame < self._furthest, max(frame, self._furthest)
        if not is_b_frame:
            return False
        # A flash may leave its neighbours alike, but seldom takes as many bytes as they do.
        sizes = self._b_frame_sizes
        is_usual = bool(sizes) and min(sizes) / _ODD_SIZE < packet.size < max(sizes) * _ODD_SIZE
        is_usual &= packet.size > self._blank_bytes
        sizes.append(packet.size)
        self._budget = min(self._budget + _BUDGET_FOR_WAITING, _MOST_BUDGET)
        can_return = self._budget > 0 and self._rereader.can_go_back
        if is_skippable := is_usual and can_return and frame in self._middle:
            self._offered[frame] = packet.pts
        return is_skippable

    def _through(self, held: HeldPicture) -> Iterator[Picture]:
        """The frames from the picture before up to this one."""
        start, self._end = held.span
        self._recent.append(Picture(start, self._shrink(held.picture), held.picture, held.damaged))
        self._offered.pop(start, None)
        if len(self._recent) < 2:
            return
        before, after = self._recent[-2], self._recent[-1]
        between = range(before.number + 1, start)
        skipped = {frame: self._offered.pop(frame) for frame in between if frame in self._offered}
        if not skipped:
            yield from _repeated(before, start)
        elif _may_cut(self._recent):
            yield from self._reread(before, start, skipped)
        else:
            self._budget += _BUDGET_FOR_SKIPPING * len(skipped)
            yield from _blended(before, after)

    def _reread(self, shown: Picture, end: int, skipped: dict[int, int]) -> Iterator[Picture]:
        pictures, decoded = self._rereader.between(min(skipped.values()), max(skipped.values()))
        self._budget -= decoded
        for frame, tick in skipped.items():
            yield from _repeated(shown, frame)
            full = pictures.get(tick, shown.full)
            shown = Picture(frame, self._shrink(full), full, shown.damaged or full.is_corrupt)
        yield from _repeated(shown, end)


class _Rereader:
    """Keeps the latest packets, to decode again from a key frame among them."""

    def __init__(self, like: av.VideoCodecContext) -> None:
        self._context = cast(av.VideoCodecContext, av.CodecContext.create(like.name, "r"))
        self._context.extradata, self._context.options = like.extradata, dict(like.options)
        self._context.thread_type = "AUTO"
        self._packets: deque[VideoPacket] = deque(maxlen=_MOST_PACKETS_KEPT)
        self._keys: deque[tuple[int, int]] = deque()
        """The tick of each key frame, and the count of packets before it."""
        self._count = self._fed = 0
        self._pictures: dict[int, av.VideoFrame] = {}

    @property
    def can_go_back(self) -> bool:
        return bool(self._keys) and self._count - self._keys[-1][1] < _MOST_PACKETS_KEPT // 2

    def keep(self, packet: VideoPacket) -> None:
        if packet.is_keyframe and packet.pts is not None:
            self._keys.append((packet.pts, self._count))
        self._packets.append(packet)
        self._count += 1
        # B-frames that follow a key frame may be predicted from the group before it.
        while len(self._keys) > 2 and self._keys[2][1] < self._count - _MOST_PACKETS_IN_DECODER:
            self._keys.popleft()
        while self._keys and len(self._packets) > self._count - self._keys[0][1]:
            self._packets.popleft()

    def between(self, tick: int, last: int) -> tuple[dict[int, av.VideoFrame], int]:
        """By their ticks, the pictures from `tick` to `last`, and how many had to be decoded."""
        key = self._keys[max(0, bisect_left(self._keys, (tick, 0)) - 1)][1]
        if key > self._fed:
            self._context.flush_buffers()
        oldest, decoded = self._count - len(self._packets), 0
        self._fed = max(key, self._fed, oldest)
        self._pictures = {at: picture for at, picture in self._pictures.items() if at >= tick}
        while self._fed < self._count and max(self._pictures, default=last - 1) < last:
            packet = self._packets[self._fed - oldest]
            self._fed += 1
            is_before = packet.pts is not None and packet.pts < tick
            self._context.skip_frame = "NONREF" if is_before else "DEFAULT"
            with suppress(av.FFmpegError):  # The first decoder has noted the damage.
                for picture in self._context.decode(packet):
                    decoded += 1
                    if picture.pts is not None and picture.pts >= tick:
                        self._pictures[picture.pts] = picture
        return self._pictures, decoded


def _can_skip(stream: av.VideoStream, source: Source) -> bool:
    """Not HEVC, which marks a picture as spare for its own temporal layer alone.

    Nor interlaced H.264, which may store each field apart.
    """
    codec, is_progressive = stream.codec_context.name, source.field_order == "progressive"
    return (
        source.height >= LARGE_HEIGHT
        and (codec == "mpeg2video" or (codec == "h264" and is_progressive))
        and has_picture_times(stream)
    )


def _may_cut(pictures: Sequence[Picture]) -> bool:
    """Between the last two, by a looser form of the test that later finds the cuts."""
    before, after = pictures[-2].thumb, pictures[-1].thumb
    if np.abs(before.astype(np.int16) - after).mean() < _SLIGHT_CHANGE:
        return False
    compared = ThumbRun(np.stack([picture.thumb for picture in pictures]))
    changes, unlikeness = compared.change(-1, 0)[1:], compared.unlikeness(-1, 0)[-1]
    steps = np.diff([picture.number for picture in pictures])
    rates = (changes / steps).tolist()
    change, expected = changes[-1], median_low(rates[:-1] or [0]) * steps[-1]
    was_flat, is_flat = compared.contrast[-2:] <= FLAT_CONTRAST
    return bool(
        (unlikeness > UNLIKE_AMID_MOTION and change > min(1.3 * expected + _SLIGHT_CHANGE, 30))
        or (unlikeness > UNLIKE and change > 2.5 * expected + _SLIGHT_CHANGE)
        or change > 3 * expected + 10
        or was_flat != is_flat
    )


def _repeated(picture: Picture, end: int) -> Iterator[Picture]:
    for number in range(picture.number, end):
        yield Picture(number, picture.thumb, picture.full, picture.damaged)


def _blended(before: Picture, after: Picture) -> Iterator[Picture]:
    yield before
    change = (after.thumb.astype(np.float32) - before.thumb) / (after.number - before.number)
    for step in range(1, after.number - before.number):
        # Halves go to the even side, so that a blend is no brighter than its neighbours.
        thumb = np.rint(before.thumb + step * change).astype(np.uint8)
        yield Picture(before.number + step, thumb, before.full, before.damaged)
