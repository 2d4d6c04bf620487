"""Fusion weights and a threshold, from scores on episodes that the streams did not train on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.spans import Mask, moving_mean
from ..scoring.fusion import Frames, has_evidence, readable, terms, weighted_sum
from .examples import Example
from .metrics import frame_metrics

_PICK_S = 9.0
"""Picks come in runs, and so do scores: this much picture counts as one observation."""
_SAMPLES_PER_S = 3
_CALLED_SHARES = np.geomspace(0.3, 0.005, 25)


class WeightPrior(NamedTuple):
    """What a term's weight is taken to be before any pick is seen, in log odds per deviation."""

    mean: float
    deviation: float
    least: float = 0.0


class Sample(NamedTuple):
    """A few frames a second of one episode's body."""

    terms: Frames
    picked: Mask


def sample_frames(example: Example, streams: Frames) -> Sample:
    rows = np.arange(0, example.frames, example.rate / _SAMPLES_PER_S).astype(np.int64)
    rows = rows[(example.body & has_evidence(streams))[rows]]
    found = {name: values[rows] for name, values in terms(streams).items()}
    return Sample(found, example.picked[rows])


def fit_weights(samples: Sequence[Sample], priors: Mapping[str, WeightPrior]) -> dict[str, float]:
    """Logistic regression that moves each weight from its prior only as far as the picks warrant.

    Together the weights give fused scores that deviate by 1.
    """
    from scipy.optimize import Bounds, minimize
    from scipy.special import expit

    picked = np.concatenate([sample.picked for sample in samples])
    columns = [
        np.concatenate([s.terms.get(name, np.zeros(len(s.picked))) for s in samples])
        for name in priors
    ]
    design = np.column_stack([*columns, np.ones(len(picked))]).astype(np.float64)
    means, deviations, least = np.array([*priors.values(), WeightPrior(-3.0, 10.0, -np.inf)]).T
    worth = 1 / (_SAMPLES_PER_S * _PICK_S)

    def cost(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits, strain = design @ weights, (weights - means) / deviations
        loss = worth * (np.logaddexp(0, logits).sum() - logits[picked].sum())
        slope = worth * (expit(logits) - picked) @ design
        return loss + strain @ strain / 2, slope + strain / deviations

    weights = minimize(cost, means, jac=True, bounds=Bounds(least)).x[:-1]
    spread = max(float(np.std(design[:, :-1] @ weights)), 0.1) if len(picked) else 1.0
    return dict(zip(priors, (weights / spread).tolist(), strict=True))


def best_threshold(samples: Sequence[Sample], weights: Mapping[str, float]) -> float:
    """The fused score that gives the best frame F1, smoothed so that luck does not choose it."""
    fused = [weighted_sum(sample.terms, weights) for sample in samples]
    levels = np.quantile(np.concatenate([[0.0], *fused]), 1 - _CALLED_SHARES)
    f1 = sum(frame_metrics(f, s.picked, levels).f1 for f, s in zip(fused, samples, strict=True))
    return float(readable(levels[np.argmax(moving_mean(np.array(f1), 5))]))
