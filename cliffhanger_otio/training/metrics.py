"""How well scores agree with what editors picked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core.spans import Floats, Mask

CHANCE_RECALL = 0.1
CUE_LIMITS_S = (0.2, 10.0)


class FrameMetrics(NamedTuple):
    precision: Floats
    recall: Floats
    f1: Floats


class Interval(NamedTuple):
    """A mean over episodes, with its 95% bootstrap interval."""

    mean: float
    low: float
    high: float


def frame_metrics(scores: Floats, picked: Mask, thresholds: ArrayLike) -> FrameMetrics:
    """At one threshold, or at each of many for the cost of one."""
    from sklearn.metrics import precision_recall_curve

    if not picked.any():
        return FrameMetrics(*np.zeros((3, *np.shape(thresholds))))
    precisions, recalls, levels = precision_recall_curve(picked, scores)
    rows = np.searchsorted(levels, np.asarray(thresholds, dtype=levels.dtype))
    precision, recall = precisions[rows] * (rows < len(levels)), recalls[rows]
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return FrameMetrics(precision, recall, f1)


def recall_at_tenth(scores: Floats, lengths: ArrayLike, picked: ArrayLike) -> float:
    """The share of picked time within the best tenth. `picked` is each item's picked share.

    Items of equal score count alike, so that order never breaks a tie.
    """
    sizes = np.asarray(lengths, dtype=np.float64)
    places = np.unique(-scores, return_inverse=True)[1]
    time, gain = np.bincount(places, sizes), np.bincount(places, sizes * np.asarray(picked))
    taken = np.clip((CHANCE_RECALL * time.sum() - np.cumsum(time) + time) / time, 0, 1)
    return float(taken @ gain / gain.sum())


def average_precision(scores: Floats, picked: Mask) -> float:
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(picked, scores))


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
