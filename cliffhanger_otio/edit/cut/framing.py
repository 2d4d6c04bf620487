"""Which part of a picture fills the timeline's frame."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from ...core.timecode import Span
from .checks import ascends, require

_ROUNDING = 1e-6


class Crop(NamedTuple):
    """A rectangle, in fractions of the upright source picture, from its top left corner."""

    left: float
    top: float
    width: float
    height: float


class CropKey(NamedTuple):
    frame: int
    """Of the source, so that a trim leaves the framing where it is."""
    crop: Crop
    glides: bool = False
    """It moves evenly to the next key. Otherwise it holds until then."""


@dataclass(frozen=True)
class Framing:
    keys: tuple[CropKey, ...]
    made_for: Span | None = None
    """The frames whose subjects it follows. It is made again for any others."""
    by_hand: float | None = None
    """Where the editor put the frame's centre, as a share of the picture."""

    def __post_init__(self) -> None:
        frames = [key.frame for key in self.keys]
        require(frames and ascends(frames), "A framing needs keys, in order of their frames.")
        for left, top, width, height in (key.crop for key in self.keys):
            for start, size in ((left, width), (top, height)):
                require(0 <= start < start + size <= 1 + _ROUNDING, "A crop leaves the picture.")

    def at(self, frame: int) -> Crop:
        """The first key holds before its frame too, and the last after."""
        passed = bisect_right(self.keys, frame, key=lambda key: key.frame)
        key = self.keys[max(0, passed - 1)]
        if not (key.glides and 0 < passed < len(self.keys)):
            return key.crop
        goal = self.keys[passed]
        share = (frame - key.frame) / (goal.frame - key.frame)
        return Crop(*(a + share * (b - a) for a, b in zip(key.crop, goal.crop, strict=True)))
