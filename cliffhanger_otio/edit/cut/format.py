"""A timeline's rate and frame shape."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ...core.timecode import Clock
from ...media.source import Source


@dataclass(frozen=True, kw_only=True)
class Format:
    rate: Fraction
    drop_frame: bool = False
    width: int = 1920
    height: int = 1080
    """Upright, in pixels of the shape `pixel_aspect`, as an NLE lists them."""
    pixel_aspect: Fraction = Fraction(1)
    field_order: str = "progressive"
    """`progressive`, `upper` or `lower`."""
    aspect: str | None = None
    """Such as `9:16`, if every picture is to be cropped to fill the frame."""

    @classmethod
    def of(cls, source: Source) -> "Format":
        if not has_picture(source):
            return cls(rate=source.rate)
        is_turned = source.rotation % 180
        return cls(
            rate=source.rate,
            drop_frame=source.clock.drop_frame,
            width=source.height if is_turned else source.width,
            height=source.width if is_turned else source.height,
            pixel_aspect=1 / source.pixel_aspect if is_turned else source.pixel_aspect,
            field_order=source.field_order,
        )

    @property
    def clock(self) -> Clock:
        """Timecode from zero, for lengths."""
        return Clock(self.rate, 0, self.drop_frame)

    @property
    def display_size(self) -> tuple[int, int]:
        """Width and height in square pixels."""
        return round(self.width * self.pixel_aspect), self.height


def paper_source(path: Path, clock: Clock, frames: int) -> Source:
    """Subtitles alone, as the source of a paper cut: one with no frame size and no sound."""
    return Source(path=path, clock=clock, frames=frames, width=0, height=0)


def has_picture(source: Source) -> bool:
    return source.width > 0
