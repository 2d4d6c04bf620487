"""What a model holds for one stream: the weights that turn its units into scores."""

from dataclasses import dataclass, field

import numpy as np

from ..core.cache import Arrays
from ..core.spans import Floats
from ..core.weights_file import prefixed, under
from .svm import decision
from .units import Units


@dataclass(frozen=True, kw_only=True, eq=False)
class Scorer:
    """The sum of up to three parts."""

    weight: Floats | None = None
    """The linear path."""
    network: Arrays = field(default_factory=dict)
    """A stream transformer, which reads `window` units at a time."""
    window: int = 0
    svm: Arrays = field(default_factory=dict)

    def __call__(self, units: Units) -> Floats:
        scores = np.zeros(len(units.spans), dtype=np.float32)
        if self.weight is not None:
            scores += units.features @ self.weight
        if self.network:
            from .network import from_arrays, predict

            scores += predict(from_arrays(self.network), units.features, self.window)
        if self.svm:
            scores += decision(self.svm, units.features)
        return scores

    def by_frame(self, units: Units, frames: int) -> Floats:
        return units.to_frames(self(units), frames)

    def scaled(self, gain: float, shift: float = 0.0) -> "Scorer":
        """One that gives `gain` times this one's scores, with the network's moved first."""
        network = dict(self.network)
        if network:
            network["head.4.weight"] = network["head.4.weight"] * np.float32(gain)
            network["head.4.bias"] = (network["head.4.bias"] + np.float32(shift)) * np.float32(gain)
        weight = None if self.weight is None else self.weight * np.float32(gain)
        return Scorer(weight=weight, network=network, window=self.window)

    def to_arrays(self) -> Arrays:
        linear = {} if self.weight is None else {"weight": self.weight}
        return {**linear, **prefixed("network", self.network), **prefixed("svm", self.svm)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, window: int) -> "Scorer":
        network, svm = under("network", arrays), under("svm", arrays)
        return cls(weight=arrays.get("weight"), network=network, window=window, svm=svm)
