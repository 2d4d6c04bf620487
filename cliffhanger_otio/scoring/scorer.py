"""What a model holds for one stream: the weights that turn its units into scores."""

from dataclasses import dataclass, field

import numpy as np

from ..core.cache import Arrays
from ..core.spans import Floats
from ..core.weights_file import prefixed, under
from .svm import decision
from .units import Units

_PARTS = ("network", "story", "svm")


@dataclass(frozen=True, kw_only=True, eq=False)
class Scorer:
    """The sum of up to four parts."""

    weight: Floats | None = None
    """The linear path."""
    network: Arrays = field(default_factory=dict)
    """A stream transformer, which reads `window` units at a time."""
    window: int = 0
    story: Arrays = field(default_factory=dict)
    """The story networks."""
    svm: Arrays = field(default_factory=dict)

    def __call__(self, units: Units) -> Floats:
        scores = np.zeros(len(units.spans), dtype=np.float32)
        if self.weight is not None:
            scores += units.features @ self.weight
        if self.network:
            from .network import from_arrays, predict

            scores += predict(from_arrays(self.network), units.features, self.window)
        if self.story:
            from .story.network import read_story

            assert units.short is not None
            scores += read_story(self.story, units.features, units.short)
        if self.svm:
            scores += decision(self.svm, units.features)
        return scores

    def by_frame(self, units: Units, frames: int) -> Floats:
        return units.to_frames(self(units), frames)

    def scaled(self, gain: float) -> "Scorer":
        """One that gives `gain` times this one's scores."""

        def amplified(arrays: Arrays, *outputs: str) -> Arrays:
            last = (name for name in arrays if name.endswith(outputs))
            return {**arrays, **{name: arrays[name] * np.float32(gain) for name in last}}

        return Scorer(
            weight=None if self.weight is None else self.weight * np.float32(gain),
            network=amplified(self.network, "head.4.weight", "head.4.bias"),
            window=self.window,
            story=amplified(self.story, "head.weight", "head.bias"),
            svm=amplified(self.svm, "weights", "bias"),
        )

    def to_arrays(self) -> Arrays:
        arrays = {} if self.weight is None else {"weight": self.weight}
        for part in _PARTS:
            arrays |= prefixed(part, getattr(self, part))
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, window: int) -> "Scorer":
        parts = {part: under(part, arrays) for part in _PARTS}
        return cls(weight=arrays.get("weight"), window=window, **parts)
