"""The order of real previews: as in the story, but for the bite that editors would close on.

The weights are fitted by models/order.py.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.cues import Cue
from .wording import asks, trails_off

WEIGHTS_FILE = Path(__file__).with_name("order.json")

_SAME_SCENE_S, _SAME_SEQUENCE_S = 60, 200
_LONGEST_PAUSE_S = 30

Values = NDArray[np.float64]
Weights = Mapping[str, float]


class Quote(NamedTuple):
    """A run of an episode's cues."""

    cues: Sequence[Cue]
    lines: range

    @property
    def start_s(self) -> float:
        return self.cues[self.lines[0]].start_s

    @property
    def end_s(self) -> float:
        return self.cues[self.lines[-1]].end_s

    @property
    def text(self) -> str:
        return " ".join(self.cues[line].text for line in self.lines)

    @property
    def position(self) -> float:
        """How far through its episode's dialogue it lies, from 0 to 1."""
        return min(1, max(0, self.start_s) / max(1, self.cues[-1].end_s))

    def time_to(self, step: int) -> float:
        """The seconds until so many cues later, or if negative, since so many earlier."""
        line = self.lines[-1 if step > 0 else 0] + step
        if not 0 <= line < len(self.cues):
            return np.inf
        cue = self.cues[line]
        return max(0, cue.start_s - self.end_s if step > 0 else self.start_s - cue.end_s)


def promo_order(
    quotes: Sequence[Quote], weights: Weights | None = None, leanings: Values | float = 0
) -> list[int]:
    """The places of the quotes, in playing order.

    `leanings` are added to the logarithm of each one's odds of closing.
    """
    weights = weights or _built_in()
    odds = sum(weights[name] * values for name, values in signs(quotes).items())
    closing = int(np.argmax(odds + leanings))
    return sorted(range(len(quotes)), key=lambda n: (n == closing, quotes[n].position))


def signs(quotes: Sequence[Quote]) -> dict[str, Values]:
    """They need no encoder, and no one language."""
    position = np.array([quote.position for quote in quotes])
    place = position.argsort(kind="stable").argsort() / max(1, len(quotes) - 1)
    starts_s, episodes = np.array([(quote.start_s, id(quote.cues)) for quote in quotes]).T
    ahead_s = np.where(episodes == episodes[:, None], starts_s - starts_s[:, None], 0)
    seconds = np.clip([quote.end_s - quote.start_s for quote in quotes], 0.3, 20)

    def lull(step: int, most_s: float = _LONGEST_PAUSE_S, least_s: float = 0.3) -> Values:
        return np.log(least_s + np.minimum([quote.time_to(step) for quote in quotes], most_s))

    found = {
        "position": position,
        "position squared": position**2,
        "place among the bites": place,
        "is the earliest": place == 0,
        "is the latest": place == 1,
        "another follows in its scene": ((ahead_s > 0) & (ahead_s < _SAME_SCENE_S)).any(axis=1),
        "another follows soon": ((ahead_s > 0) & (ahead_s < _SAME_SEQUENCE_S)).any(axis=1),
        "follows another in its scene": ((ahead_s < 0) & (ahead_s > -_SAME_SCENE_S)).any(axis=1),
        "asks": [asks(quote.text) for quote in quotes],
        "trails off": [trails_off(quote.text) for quote in quotes],
        "lines": np.log([len(quote.lines) for quote in quotes]),
        "length": np.log(seconds),
        "slowness": np.log(seconds / [len(quote.text) + 8 for quote in quotes]),
        "lull before three lines": lull(-3),
        "lull after": lull(1),
        "lull over three lines": lull(3),
        "lull over eight lines": lull(8, 145, 3),
    }
    return {name: np.asarray(values, np.float64) for name, values in found.items()}


@cache
def _built_in() -> Weights:
    return dict(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
