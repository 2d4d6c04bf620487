"""Whether one picture can follow another."""

from typing import NamedTuple

import numpy as np

from ...analysis.episode import Episode, Footage
from ...core.spans import Floats, Ints
from ...core.timecode import Span, to_seconds

ALIKE = 0.82
"""The likeness from which two pictures seem to come from one camera, set up once."""


class Look(NamedTuple):
    """What some frames of an episode show. Subtitles alone show nothing."""

    episode: Episode
    shots: frozenset[int] = frozenset()
    vectors: Floats | None = None

    @classmethod
    def of(cls, episode: Episode, frames: Ints | list[int]) -> "Look":
        if (footage := episode.footage) is None:
            return cls(episode)
        vectors = footage.looks[np.unique(footage.key_of_frame[frames])].astype(np.float32)
        return cls(episode, frozenset(footage.shot_of_frame[frames].tolist()), vectors)

    def shares_a_shot(self, other: "Look") -> bool:
        return self.episode is other.episode and not self.shots.isdisjoint(other.shots)

    def likeness(self, other: "Look") -> float:
        """1 where they share a shot."""
        if self.vectors is None or other.vectors is None:
            return 0
        return 1 if self.shares_a_shot(other) else float((self.vectors @ other.vectors.T).max())


def shot_at(footage: Footage, frame: int) -> Span:
    return footage.shot_spans[int(footage.shot_of_frame[frame])]


def edge_shot_s(episode: Episode, span: Span, *, at_end: bool) -> float:
    """How long a span's first or last shot is on screen. On paper, 0."""
    if episode.footage is None:
        return 0
    shot = shot_at(episode.footage, span.end - 1 if at_end else span.start)
    return to_seconds(shot.overlap(span), episode.rate)


def jumps(earlier: tuple[Episode, Span], later: tuple[Episode, Span]) -> bool:
    """Whether the cut between two pieces would look like frames missing from one shot."""
    (episode, (_, end)), (other, (start, _)) = earlier, later
    is_unbroken = episode is other and end == start
    return (
        not is_unbroken and Look.of(episode, [end - 1]).likeness(Look.of(other, [start])) >= ALIKE
    )
