"""The linear path: a ridge discriminant, which has a closed form and needs few picks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.spans import Floats, Mask
from ..scoring.units import Units

_SAMPLE_ROWS, _MOST_ROWS = 300, 20_000
_PICKED_SHARE = 0.5
_EMBEDDING_RIDGE, _MEASURE_RIDGE = 2.0, 0.1


class Evidence(NamedTuple):
    """What one episode says about one stream."""

    sample: Floats
    """Features of units drawn from the body by their length, less their mean."""
    lift: Floats
    """How the mean of the picked units differs from that mean."""
    weight: float
    """Grows more slowly than the number of picks, which come in runs."""


def targets(units: Units, picked: Mask, body: Mask) -> tuple[Mask, Mask]:
    """Which units were picked, and for which units that is known."""
    known = units.means(body) > _PICKED_SHARE
    if units.short is not None:
        known &= ~units.short
    return known & (units.means(picked) > _PICKED_SHARE), known


def gather_evidence(units: Units, picked: Mask, body: Mask, *, seed: int) -> Evidence | None:
    """None if no unit of the body was touched by a pick."""
    _, known = targets(units, picked, body)
    lengths = np.diff(units.spans)[known, 0].astype(np.float32)
    shares = units.means(picked)[known]
    if not shares.any():
        return None
    lengths = np.minimum(lengths, 2.5 * np.median(lengths))
    features = units.features[known]
    features = features - lengths @ features / lengths.sum()
    # Squared, so that a unit that a pick only brushes counts for little.
    taken = lengths * shares**2
    rows = np.random.default_rng(seed).choice(
        len(features), min(_SAMPLE_ROWS, 2 * len(features)), p=lengths / lengths.sum()
    )
    return Evidence(features[rows], taken @ features / taken.sum(), float(shares.sum()) ** 0.7)


def mean_lift(evidence: Sequence[Evidence]) -> Floats:
    lifts, weights = [each.lift for each in evidence], [each.weight for each in evidence]
    return np.asarray(np.average(lifts, axis=0, weights=weights), dtype=np.float32)


def covariance(evidence: Sequence[Evidence]) -> Floats:
    rows = np.concatenate([each.sample[: -(-_MOST_ROWS // len(evidence))] for each in evidence])
    return np.asarray(rows.T @ rows / len(rows))


def solve(spread: Floats, lifts: Floats, *, embedded: int) -> Floats:
    """A row of weights for each row of `lifts`, scaled so that its scores deviate by 1."""
    from scipy.linalg import cho_factor, cho_solve

    ridge = np.where(np.arange(len(spread)) < embedded, _EMBEDDING_RIDGE, _MEASURE_RIDGE)
    weights = cho_solve(cho_factor(spread + np.diag(ridge.astype(np.float32))), lifts.T).T
    deviations = np.sqrt(np.maximum((weights @ spread * weights).sum(axis=1), 1e-12))
    return np.asarray(weights / deviations[:, None], dtype=np.float32)
