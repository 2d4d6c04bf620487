"""Which parts of the music play where."""

from fractions import Fraction
from typing import NamedTuple

from ...analysis.music.tune import Tune
from ...core.timecode import Span, to_frames


class Stretch(NamedTuple):
    """An unbroken piece of the music, in timeline frames."""

    start_frame: int
    record: Span


def place(tune: Tune, frames: int, board_frames: int, rate: Fraction) -> list[Stretch]:
    start = int(tune.start_s * rate)
    left = to_frames(tune.samples / tune.file.sample_rate, rate) - start
    return [Stretch(start, Span(0, min(frames, left)))]
