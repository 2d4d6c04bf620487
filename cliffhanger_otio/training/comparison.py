"""How a learnt model compares with the built-in one, and with chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .metrics import CHANCE_RECALL, Interval, bootstrap

FEWEST_TO_JUDGE = 5

Verdict = Literal["better", "worse", "unclear", "too few"]


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Recall@10% on episodes that were held out of learning."""

    episodes: int
    learnt: Interval
    built_in: Interval
    gain: Interval
    """Of the learnt model over the built-in one, episode by episode."""

    @classmethod
    def of(cls, learnt: Sequence[float], built_in: Sequence[float]) -> "Comparison":
        return cls(
            episodes=len(learnt),
            learnt=bootstrap(learnt),
            built_in=bootstrap(built_in),
            gain=bootstrap(np.subtract(learnt, built_in).tolist()),
        )

    @property
    def against_built_in(self) -> Verdict:
        return self._verdict(self.gain, 0.0)

    @property
    def against_chance(self) -> Verdict:
        return self._verdict(self.learnt, CHANCE_RECALL)

    def to_json(self) -> dict[str, Any]:
        intervals = {"learnt": self.learnt, "built_in": self.built_in, "gain": self.gain}
        return {
            "episodes": self.episodes,
            **{name: interval._asdict() for name, interval in intervals.items()},
            "chance": CHANCE_RECALL,
            "against_built_in": self.against_built_in,
            "against_chance": self.against_chance,
        }

    def _verdict(self, interval: Interval, level: float) -> Verdict:
        if self.episodes < FEWEST_TO_JUDGE:
            return "too few"
        return "better" if interval.low > level else "worse" if interval.high < level else "unclear"
