"""A spoken line."""

from dataclasses import dataclass
from fractions import Fraction

from .timecode import Span, to_frames


@dataclass(frozen=True, order=True)
class Cue:
    """Plain dialogue on one line, timed in seconds from the first picture."""

    start_s: float
    end_s: float
    text: str

    def span(self, rate: Fraction) -> Span:
        """The frames during which it is spoken: always at least one."""
        start = to_frames(self.start_s, rate)
        return Span(start, max(start + 1, to_frames(self.end_s, rate)))
