"""What tracing gives."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..core.timecode import Span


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
