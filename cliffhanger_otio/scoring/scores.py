"""What a model makes of an episode."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..core.spans import Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores:
    """Trailerness in 0..1."""

    fused: Floats
    """For each frame."""
    streams: Mapping[str, Floats]
    """For each frame, from each stream that the episode has data for."""
    cues: Floats
    """The fused score of each of the episode's cues."""
    threshold: float
    """The fused score from which the model calls a frame a pick."""
