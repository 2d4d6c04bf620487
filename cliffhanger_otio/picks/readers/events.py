"""What every list of picks comes down to. Readers raise ValueError with a cause and a remedy."""

import math
from dataclasses import dataclass

from ...analysis.episode import Episode
from ...core.timecode import Span, to_frames

MAX_TIMELINE_BYTES = 50_000_000
MAX_DEPTH = 100
"""Of XML elements, and of sequences within sequences."""
MAX_EVENTS = 100_000
_SAME_RATE = 0.002

Window = tuple[float, float]
"""The seconds of a sequence, a track or a clip that are played."""
WHOLE: Window = (-math.inf, math.inf)


@dataclass(frozen=True, kw_only=True)
class Event:
    """A piece of some source in a timeline. Any of its three names may be unknown."""

    file: str = ""
    clip: str = ""
    reel: str = ""
    span: Span
    """In frames at the episode's rate. Empty for the outgoing side of an EDL's transition."""
    from_midnight: bool = False
    """Whether `span` counts as timecode does, and not from the source's first picture."""
    whole_file: Span | None = None
    """The timecode that the source's file covers, as frames from midnight."""
    is_picture: bool = True
    is_enabled: bool = True


class NestingLimits:
    """Sequences that hold one another can play far more clips than their file has elements."""

    def __init__(self) -> None:
        self._visits = 0

    def visit(self, depth: int) -> None:
        self._visits += 1
        if depth > MAX_DEPTH or self._visits > MAX_EVENTS:
            raise ValueError(
                f"nests more than {MAX_DEPTH} deep or plays over {MAX_EVENTS:,} "
                "clips. Export the promo's sequence alone, flattened."
            )


def at_rate(frames: float, rate: float, episode: Episode) -> int:
    """Frames counted at some rate, as the episode's. 23.98 and 24 both stand for 23.976."""
    if episode.source and abs(rate / episode.rate - 1) < _SAME_RATE:
        return round(frames)
    return to_frames(frames / rate, episode.rate)


def span_at_rate(first: float, last: float, rate: float, episode: Episode) -> Span:
    """One frame at least, as a freeze frame is."""
    start, end = (at_rate(frame, rate, episode) for frame in (first, last))
    return Span(start, max(end, start + 1))
