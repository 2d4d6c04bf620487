"""The cut as an H.264 movie with its dialogue track, frame for frame."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace

from ...core.progress import task
from ...core.spans import Floats
from ...core.timecode import Span
from ...edit.cut import Cut, Placed
from ...media.seek import PLAYBACK_SAMPLE_RATE, read_pictures, read_sound
from ..tracks import source_frame

Size = tuple[int, int]

_LONG_SIDE = 1280
_FADE_SAMPLES = PLAYBACK_SAMPLE_RATE // 50
_BLOCK_FRAMES = 600
"""How much sound is held at once. This many frames are whole samples at every usual rate."""
_BLACK_LUMA, _NO_CHROMA = 16, 128


def write(cut: Cut, path: Path) -> None:
    encode(cut, path, size=frame_size(cut.format.display_size, _LONG_SIDE), x264={"crf": "20"})


def frame_size(shape: Size, long_side: int) -> Size:
    """A size of that shape, never enlarged."""
    side = min(long_side, max(shape))
    return fit(shape, (side, side))


def fit(shape: Size, box: Size) -> Size:
    """The largest size of that shape inside the box, in the even numbers that H.264 needs."""
    scale = min(Fraction(limit // 2, side) for side, limit in zip(shape, box, strict=True))
    width, height = (2 * max(1, round(side * scale)) for side in shape)
    return width, height


def encode(
    cut: Cut, path: Path, *, size: Size, x264: dict[str, str], sound_bit_rate: int = 192_000
) -> None:
    """Encode the first video track. Clips of another shape get black bars."""
    rate = cut.format.rate
    with (
        av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"}) as movie,
        task("Rendering the preview", cut.frames) as advance,
    ):
        video = movie.add_stream("libx264", rate, {"preset": "veryfast", **x264})
        codec = video.codec_context
        codec.width, codec.height = size
        codec.pix_fmt = "yuv420p"
        codec.colorspace = codec.color_primaries = codec.color_trc = Colorspace.ITU709
        codec.color_range = ColorRange.MPEG
        codec.thread_type = "AUTO"
        audio = movie.add_stream("aac", PLAYBACK_SAMPLE_RATE, layout="stereo")
        audio.codec_context.bit_rate = sound_bit_rate
        for placed in cut.track:
            streams = _pictures(placed, rate, size), _sound(placed, rate)
            for frame in heapq.merge(*streams, key=lambda frame: frame.time or 0):
                if isinstance(frame, av.VideoFrame):
                    movie.mux(video.encode(frame))
                    advance(1)
                elif isinstance(frame, av.AudioFrame):
                    movie.mux(audio.encode(frame))
        movie.mux(video.encode())
        movie.mux(audio.encode())


def _pictures(placed: Placed, rate: Fraction, size: Size) -> Iterator[av.VideoFrame]:
    """A frame for each of the timeline's. Another rate drops or repeats frames, as an NLE does."""
    source, span = placed.clip.source, placed.clip.span
    inner = fit(source.display_size, size)
    if max(size[0] - inner[0], size[1] - inner[1]) <= 2:  # Only rounding sets them apart.
        inner = size
    position = placed.record.start
    for number, picture in enumerate(read_pictures(source, span, inner), span.start):
        while position < placed.record.end and source_frame(placed, position, rate) == number:
            frame = _centred(picture, size)
            frame.pts, frame.time_base = position, 1 / rate
            yield frame
            position += 1


def _centred(picture: av.VideoFrame, size: Size) -> av.VideoFrame:
    """A new frame of that size, with the picture in the middle of black."""
    frame = av.VideoFrame(*size, "yuv420p")
    left, top = (size[0] - picture.width) // 4 * 2, (size[1] - picture.height) // 4 * 2
    blanks, steps = (_BLACK_LUMA, _NO_CHROMA, _NO_CHROMA), (1, 2, 2)
    for inner, outer, blank, step in zip(picture.planes, frame.planes, blanks, steps, strict=True):
        samples = np.asarray(memoryview(inner)).reshape(-1, inner.line_size)
        canvas = np.full((outer.height, outer.line_size), blank, np.uint8)
        window = canvas[top // step :, left // step :]
        window[: inner.height, : inner.width] = samples[:, : inner.width]
        outer.update(canvas.tobytes())
    return frame


def _sound(placed: Placed, rate: Fraction) -> Iterator[av.AudioFrame]:
    """Exactly the samples under the clip's pictures, faded in and out so that no cut clicks."""
    first, end = (round(frame / rate * PLAYBACK_SAMPLE_RATE) for frame in placed.record)
    done = 0
    for block in _sound_blocks(placed, end - first):
        positions = done + np.arange(block.shape[1])
        gain = np.minimum(np.minimum(positions, end - first - 1 - positions) / _FADE_SAMPLES, 1)
        samples = np.ascontiguousarray(block * gain, np.float32)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.sample_rate = PLAYBACK_SAMPLE_RATE
        frame.pts, frame.time_base = first + done, Fraction(1, PLAYBACK_SAMPLE_RATE)
        yield frame
        done += block.shape[1]


def _sound_blocks(placed: Placed, samples: int) -> Iterator[Floats]:
    """The clip's sound, trimmed or padded to that many samples, a second at a time."""
    span = placed.clip.span
    for start in range(span.start, span.end, _BLOCK_FRAMES):
        block = Span(start, min(start + _BLOCK_FRAMES, span.end))
        sound = read_sound(placed.clip.source, block)[:, :samples]
        samples -= sound.shape[1]
        for offset in range(0, sound.shape[1], PLAYBACK_SAMPLE_RATE):
            yield sound[:, offset : offset + PLAYBACK_SAMPLE_RATE]
    if samples:
        yield np.zeros((2, samples), np.float32)
