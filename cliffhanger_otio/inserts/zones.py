"""The parts of an episode that are not its story, and where they are looked for."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..analysis.episode import Episode
from ..core.spans import Mask, to_mask
from ..core.timecode import Span, to_frames

Kind = Literal["recap", "preview", "titles"]

VERSION = 3
"""Of the cached inserts. Raise it with any rule for them, and with any change to tracing."""
_OPENING_S, _CLOSING_S = 240, 180


class Insert(NamedTuple):
    span: Span
    kind: Kind


def opening(episode: Episode) -> Span:
    return Span(0, min(episode.frames // 2, to_frames(_OPENING_S, episode.rate)))


def closing(episode: Episode) -> Span:
    start = max(episode.frames // 2, episode.frames - to_frames(_CLOSING_S, episode.rate))
    return Span(start, episode.frames)


def zone(episode: Episode, kind: Kind) -> Span:
    """Where a recap, or a preview, is looked for."""
    return opening(episode) if kind == "recap" else closing(episode)


def body_of(episode: Episode, inserts: Iterable[Insert]) -> Mask:
    return ~to_mask((insert.span for insert in inserts), episode.frames)
