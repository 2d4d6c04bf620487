"""What tracing gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..core.timecode import Span


@dataclass(frozen=True, kw_only=True)
class PickedSpan:
    """Frames of an episode that a promo uses. A timeline or a table gives no more than `span`."""

    span: Span
    promo_span: Span | None = None
    similarity: float | None = None


@dataclass(frozen=True, kw_only=True)
class Match(PickedSpan):
    """One that was traced: a run of the promo's frames shows that run of the episode's."""

    promo_span: Span = field()
    similarity: float = field()
    """Up to 1, where the two are the same."""


def extent(spans: Iterable[Span]) -> Span:
    """From the first start to the last end."""
    starts, ends = zip(*spans, strict=True)
    return Span(min(starts), max(ends))
