"""How well scores agree with what editors picked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.spans import Floats, Mask

CHANCE_RECALL = 0.1
CUE_LIMITS_S = (0.2, 10.0)


class FrameMetrics(NamedTuple):
    precision: float
    recall: float
    f1: float


class Interval(NamedTuple):
    """A mean over episodes, with its 95% bootstrap interval."""

    mean: float
    low: float
    high: float


def frame_metrics(called: Mask, picked: Mask) -> FrameMetrics:
    hits, calls, picks = int((called & picked).sum()), int(called.sum()), int(picked.sum())
    return FrameMetrics(
        hits / max(calls, 1), hits / max(picks, 1), 2 * hits / max(calls + picks, 1)
    )


def recall_at_tenth(scores: Floats, lengths: ArrayLike, picked: ArrayLike) -> float:
    """The share of picked time within the best tenth. `picked` is each item's picked share.

    Items of equal score count alike, so that order never breaks a tie.
    """
    sizes = np.asarray(lengths, dtype=np.float64)
    time, gain = _by_score(scores, sizes), _by_score(scores, sizes * np.asarray(picked))
    taken = np.clip((CHANCE_RECALL * time.sum() - np.cumsum(time) + time) / time, 0, 1)
    return float(taken @ gain / gain.sum())


def average_precision(scores: Floats, picked: Mask) -> float:
    hits = _by_score(scores, picked)
    precision = np.cumsum(hits) / np.cumsum(_by_score(scores, np.ones(len(scores))))
    return float(precision @ hits / hits.sum())


def average_precision_at_ten(scores: Floats, picked: Mask) -> float:
    """As MediaEval has it: the precision at each hit in the top ten, over all the picks."""
    hits = picked[np.argsort(-scores, kind="stable")[:10]]
    return float(np.cumsum(hits) / np.arange(1, len(hits) + 1) @ hits / picked.sum())


def bootstrap(*groups: Sequence[float]) -> Interval:
    """The mean of the groups' means. Each group is resampled by itself."""
    random = np.random.default_rng(0)
    means = [random.choice(group, (2000, len(group))).mean(axis=1) for group in groups]
    low, high = np.quantile(np.mean(means, axis=0), [0.025, 0.975]).tolist()
    return Interval(float(np.mean([np.mean(group) for group in groups])), low, high)


def _by_score(scores: Floats, amounts: NDArray[np.generic]) -> NDArray[np.float64]:
    """The total of `amounts` at each distinct score, best first."""
    levels = np.unique(-scores, return_inverse=True)[1]
    return np.asarray(np.bincount(levels, amounts.astype(np.float64)), dtype=np.float64)
