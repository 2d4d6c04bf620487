"""The cut as an H.264 movie with its mix, frame for frame."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace

from ...core.progress import task
from ...edit.cut import Cut
from ...media.seek import PLAYBACK_SAMPLE_RATE
from ..transform import Size
from .picture import frame_size, pictures
from .sound import stems

_LONG_SIDE = 1280
_X264 = {"preset": "superfast", "crf": "21"}


def write(cut: Cut, path: Path) -> None:
    encode(cut, path, size=frame_size(cut.format.display_size, _LONG_SIDE), x264=_X264)


def encode(
    cut: Cut, path: Path, *, size: Size, x264: dict[str, str], sound_bit_rate: int = 192_000
) -> None:
    rate = cut.format.rate
    with (
        av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"}) as movie,
        task("Rendering the preview", cut.frames) as advance,
    ):
        video = movie.add_stream("libx264", rate, x264)
        codec = video.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = Colorspace.ITU709
        codec.color_range = ColorRange.MPEG
        codec.thread_type = "AUTO"
        audio = movie.add_stream("aac", PLAYBACK_SAMPLE_RATE, layout="stereo")
        audio.codec_context.bit_rate = sound_bit_rate
        for frame in heapq.merge(
            _frames(cut, size), _sound(cut), key=lambda frame: frame.time or 0
        ):
            if isinstance(frame, av.VideoFrame):
                movie.mux(video.encode(frame))
                advance(1)
            elif isinstance(frame, av.AudioFrame):
                movie.mux(audio.encode(frame))
        movie.mux(video.encode())
        movie.mux(audio.encode())


def _frames(cut: Cut, size: Size) -> Iterator[av.VideoFrame]:
    for number, canvas in enumerate(pictures(cut, size)):
        frame = canvas.frame()
        frame.pts, frame.time_base = number, 1 / cut.format.rate
        yield frame


def _sound(cut: Cut) -> Iterator[av.AudioFrame]:
    position = 0
    for block in stems(cut):
        frame = av.AudioFrame.from_ndarray(block.mix, "fltp", "stereo")
        frame.sample_rate = PLAYBACK_SAMPLE_RATE
        frame.pts, frame.time_base = position, Fraction(1, PLAYBACK_SAMPLE_RATE)
        position += frame.samples
        yield frame
