"""A clip's framing as a scale and a position in the timeline's frame."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import ceil, dist
from typing import NamedTuple

from ..edit.cut import Crop, Format, Placed

Size = tuple[int, int]

_TOLERANCE_PIXELS = 1


class Transform(NamedTuple):
    """In the square pixels of the timeline's frame."""

    scale: float
    """To each of the picture's own."""
    right: float = 0
    down: float = 0
    """How far the picture's centre is from the frame's."""


class TransformKey(NamedTuple):
    frame: int
    """In timeline frames, from the start of the clip."""
    transform: Transform


def fitting_scale(picture: Size, frame: Size) -> float:
    return min(frame[0] / picture[0], frame[1] / picture[1])


def filling(crop: Crop, picture: Size, frame: Size) -> Transform:
    """The crop fills the frame. One of another shape loses equally on two sides."""
    width, height = picture
    scale = max(frame[0] / (crop.width * width), frame[1] / (crop.height * height))
    right = (0.5 - crop.left - crop.width / 2) * width * scale
    down = (0.5 - crop.top - crop.height / 2) * height * scale
    return Transform(scale, right, down)


def is_as_shot(placed: Placed, shape: Format) -> bool:
    """Whether the picture needs no transform even in an NLE that fits none to the frame."""
    picture = placed.clip.source.display_size
    return not placed.clip.framing and fitting_scale(picture, shape.display_size) == 1


def transform_keys(placed: Placed, shape: Format) -> list[TransformKey]:
    """Keyframes to be joined by straight lines. A picture that holds still has one."""
    clip, picture = placed.clip, placed.clip.source.display_size
    framing = clip.framing
    if framing is None:
        return [TransformKey(0, Transform(fitting_scale(picture, shape.display_size)))]

    @cache
    def at(frame: int) -> Transform:
        crop = framing.at(placed.source_frame(placed.record.start + frame, shape.rate))
        return filling(crop, picture, shape.display_size)

    def strays(first: int, frame: int, last: int) -> bool:
        """Whether a straight line between two frames would miss one in between."""
        share = Fraction(frame - first, last - first)
        line = Transform(*(a + share * (b - a) for a, b in zip(at(first), at(last), strict=True)))
        return dist(_corner(line, picture), _corner(at(frame), picture)) > _TOLERANCE_PIXELS

    last = placed.record.frames - 1
    speed = shape.rate / clip.source.rate
    starts = (ceil((key.frame - clip.span.start) * speed) for key in framing.keys)
    # A key on the frame before makes a jump, since not every format has a keyframe that holds.
    marks = sorted({0, last, *(n for start in starts for n in (start - 1, start) if 0 < n < last)})
    if len({at(frame) for frame in marks}) == 1:
        return [TransformKey(0, at(0))]
    needed = [0]
    for frame, following in pairwise(marks[1:]):
        needed += [frame] * strays(needed[-1], frame, following)
    frames = [0, *(n for pair in pairwise([*needed, last]) for n in _halved(*pair, strays))]
    return [TransformKey(frame, at(frame)) for frame in frames]


def _corner(transform: Transform, picture: Size) -> tuple[float, float, float]:
    return transform.right, transform.down, transform.scale * max(picture) / 2


def _halved(first: int, last: int, strays: Callable[[int, int, int], bool]) -> Iterator[int]:
    """A crop that shrinks evenly does not grow evenly in scale, so a zoom needs keys on the way."""
    middle = (first + last) // 2
    if middle > first and strays(first, middle, last):
        yield from _halved(first, middle, strays)
        yield from _halved(middle, last, strays)
    else:
        yield last
