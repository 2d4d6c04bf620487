"""The values that tracing takes and gives."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from ..analysis.picture.fingerprints import Fingerprints, load_fingerprints
from ..core.timecode import Span, to_frames
from ..media.source import Source


@dataclass(frozen=True, kw_only=True)
class Match:
    """A run of a promo's frames, and the run of the episode that it shows."""

    span: Span
    """In the episode's frames."""
    promo_span: Span
    """In the promo's frames."""
    similarity: float
    """Up to 1, where the two are the same."""


def extent(spans: Iterable[Span]) -> Span:
    """From the first start to the last end."""
    starts, ends = zip(*spans, strict=True)
    return Span(min(starts), max(ends))


@dataclass(frozen=True, eq=False)
class Reel:
    """A video as tracing sees it."""

    prints: Fingerprints
    rate: Fraction
    aspect: float
    """Displayed width over height."""

    @classmethod
    def of(cls, source: Source) -> "Reel":
        width, height = source.display_size
        return cls(load_fingerprints(source), source.rate, width / height)

    @property
    def frames(self) -> int:
        return len(self.prints.thumbs)

    def frames_in(self, seconds: float) -> int:
        return max(1, to_frames(seconds, self.rate))
