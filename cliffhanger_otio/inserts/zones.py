"""The parts of an episode that are not its story, and where they are looked for."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from ..analysis.episode import Episode
from ..core.spans import Mask, to_mask
from ..core.timecode import Span, to_frames

Kind = Literal["recap", "preview", "titles"]

VERSION = 4
"""Of the cached inserts. Raise it with any rule for them, and with any change to tracing."""
BLACK = 0.03
"""A frame of less brightness shows nothing."""
_OPENING_S, _CLOSING_S = 240, 180


class Insert(NamedTuple):
    span: Span
    kind: Kind


def opening(episode: Episode) -> Span:
    return Span(0, min(episode.frames // 2, to_frames(_OPENING_S, episode.rate)))


def closing(episode: Episode) -> Span:
    """The programme's last minutes, and any black or textless tail after them."""
    reach = to_frames(_CLOSING_S, episode.rate) + _tail_frames(episode)
    return Span(max(episode.frames // 2, episode.frames - reach), episode.frames)


def _tail_frames(episode: Episode) -> int:
    """After the last line or lit picture. Whole minutes, so that new subtitles seldom move it."""
    if episode.cues or episode.footage is None:
        end = max((span.end for span in episode.cue_spans), default=episode.frames)
    else:
        end = int(np.flatnonzero(episode.footage.brightness >= BLACK).max(initial=0))
    minute = to_frames(60, episode.rate)
    return (episode.frames - end) // minute * minute


def zone(episode: Episode, kind: Kind) -> Span:
    """Where a recap, or a preview, is looked for."""
    return opening(episode) if kind == "recap" else closing(episode)


def body_of(episode: Episode, inserts: Iterable[Insert]) -> Mask:
    return ~to_mask((insert.span for insert in inserts), episode.frames)
