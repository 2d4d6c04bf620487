"""The cut as an H.264 movie with its mix, frame for frame."""

import heapq
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from math import ceil
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace

from ...core.progress import task
from ...edit.cut import Cut
from ...media.seek import Care
from ..transform import Size
from .aac import add_aac, through_aac
from .canvas import Canvas
from .picture import Watcher, care_for, frame_size, pictures
from .sound import audio_frames, stems

QUICK_X264 = {"preset": "ultrafast", "x264-params": "deblock=0,0:8x8dct=1:cabac=1"}
"""The quickest search, with the three tools that do most for the picture at least cost."""

_LONG_SIDE = 1280
_X264: dict[Care, dict[str, str]] = {
    "rough": {**QUICK_X264, "qp": "23"},  # A steady quantiser needs no look ahead.
    "usual": {"preset": "superfast", "crf": "21"},
    "fine": {"preset": "fast", "crf": "17", "profile": "high"},
}
_SOUND_BIT_RATE_TO_POST = 320_000
_KEY_FRAMES_APART_S = 2


def write(cut: Cut, path: Path) -> None:
    shape = cut.format.display_size
    x264 = _X264[care_for(cut)]
    if care_for(cut) != "usual":
        x264 = {**x264, "g": str(ceil(_KEY_FRAMES_APART_S * cut.format.rate))}
    if not cut.delivery.is_full_size:
        return encode(cut, path, size=frame_size(shape, _LONG_SIDE), x264=x264)
    size = frame_size(shape, max(shape))
    return encode(cut, path, size=size, x264=x264, sound_bit_rate=_SOUND_BIT_RATE_TO_POST)


def encode(
    cut: Cut,
    path: Path,
    *,
    size: Size,
    x264: dict[str, str],
    sound_bit_rate: int = 192_000,
    watcher: Watcher | None = None,
) -> None:
    rate = cut.format.rate
    with (
        av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"}) as movie,
        task("Rendering the movie", cut.frames) as advance,
        closing(pictures(cut, size, watcher)) as canvases,
    ):
        video = movie.add_stream("libx264", rate, x264)
        codec = video.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = Colorspace.ITU709
        codec.color_range = ColorRange.MPEG
        codec.thread_type = "AUTO"
        audio = add_aac(movie, sound_bit_rate)
        frames, sound = _frames(cut, size, canvases), _sound(cut, sound_bit_rate)
        for frame in heapq.merge(frames, sound, key=lambda frame: frame.time or 0):
            if isinstance(frame, av.VideoFrame):
                movie.mux(video.encode(frame))
                advance(1)
            elif isinstance(frame, av.AudioFrame):
                movie.mux(audio.encode(frame))
        movie.mux(video.encode())
        movie.mux(audio.encode())


def _frames(cut: Cut, size: Size, canvases: Iterator[Canvas]) -> Iterator[av.VideoFrame]:
    if cut.delivery.burns_in_captions:
        from .burnt_captions import CaptionBurner

        canvases = CaptionBurner(cut, size).over(canvases)
    for number, canvas in enumerate(canvases):
        frame = canvas.frame()
        frame.pts, frame.time_base = number, 1 / cut.format.rate
        yield frame


def _sound(cut: Cut, bit_rate: int) -> Iterator[av.AudioFrame]:
    blocks = stems(cut)
    if cut.delivery.loudness_lufs is not None:
        from .mastering import mastered

        blocks = mastered(cut, partial(through_aac, bit_rate=bit_rate))
    return audio_frames(block.mix for block in blocks)
