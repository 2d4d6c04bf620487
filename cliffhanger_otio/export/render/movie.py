"""The cut as an H.264 movie with its mix, frame for frame."""

import heapq
from collections.abc import Iterator
from functools import partial
from math import ceil
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace

from ...core.progress import task
from ...edit.cut import Cut
from ..transform import Size
from .aac import add_aac, through_aac
from .picture import frame_size, pictures
from .sound import audio_frames, stems

_LONG_SIDE = 1280
_X264 = {"preset": "superfast", "crf": "21"}
_X264_TO_POST = {"preset": "fast", "crf": "17", "profile": "high"}
_SOUND_BIT_RATE_TO_POST = 320_000
_KEY_FRAMES_APART_S = 2


def write(cut: Cut, path: Path) -> None:
    shape = cut.format.display_size
    if not cut.delivery.is_full_size:
        return encode(cut, path, size=frame_size(shape, _LONG_SIDE), x264=_X264)
    x264 = {**_X264_TO_POST, "g": str(ceil(_KEY_FRAMES_APART_S * cut.format.rate))}
    size = frame_size(shape, max(shape))
    return encode(cut, path, size=size, x264=x264, sound_bit_rate=_SOUND_BIT_RATE_TO_POST)


def encode(
    cut: Cut, path: Path, *, size: Size, x264: dict[str, str], sound_bit_rate: int = 192_000
) -> None:
    rate = cut.format.rate
    with (
        av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"}) as movie,
        task("Rendering the movie", cut.frames) as advance,
    ):
        video = movie.add_stream("libx264", rate, x264)
        codec = video.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = Colorspace.ITU709
        codec.color_range = ColorRange.MPEG
        codec.thread_type = "AUTO"
        audio = add_aac(movie, sound_bit_rate)
        for frame in heapq.merge(
            _frames(cut, size), _sound(cut, sound_bit_rate), key=lambda frame: frame.time or 0
        ):
            if isinstance(frame, av.VideoFrame):
                movie.mux(video.encode(frame))
                advance(1)
            elif isinstance(frame, av.AudioFrame):
                movie.mux(audio.encode(frame))
        movie.mux(video.encode())
        movie.mux(audio.encode())


def _frames(cut: Cut, size: Size) -> Iterator[av.VideoFrame]:
    canvases = pictures(cut, size)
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
