"""The default recipe: the built-in model, corrected by what one show's editors picked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..analysis.genre import GenreModel
from ..core.spans import Floats, Ints
from ..scoring.fusion import WORDLESS, Frames
from ..scoring.model import Model
from ..scoring.scorer import Scorer
from ..scoring.stream import Stream, dialogue
from ..scoring.streams import STREAMS
from ..scoring.streams.interest import INTEREST
from ..scoring.svm import KERNELS, PICKED_SHARE, fit_svm
from ..scoring.units import Units
from .discriminant import Evidence, covariance, gather_evidence, mean_lift, solve
from .examples import Example, folds
from .fusion_weights import WeightPrior, best_threshold, fit_weights, sample_frames
from .metrics import average_precision

_OWN = "own "
_BUILT_IN_DOUBT, _OWN_DOUBT = 0.15, 0.3
_OWN_DIALOGUE_DOUBT = 0.15
"""The built-in model has read far more dialogue than a season holds, and has seen no picture."""
_FEWEST_FOR_THRESHOLD = 3


def streams_to_learn(start: Model) -> list[Stream]:
    """Those of the starting model, and those that declare that `learn` adds them."""
    had = start.with_untrained().streams
    return [each for each in STREAMS["default"].values() if each.name in had or each.added_by_learn]


@dataclass(frozen=True, eq=False)
class ScoredExample:
    """An example, with the work on it that every fold shares."""

    example: Example
    start: Frames
    """The scores of the model that learning starts from."""
    evidence: Mapping[str, Evidence]

    @classmethod
    def of(cls, example: Example, start: Model, *, seed: int) -> "ScoredExample":
        found = {
            name: gather_evidence(units, example.picked, example.body, seed=seed)
            for name, units in example.units.items()
            if STREAMS["default"][name].learnt_by == "discriminant"
        }
        evidence = {name: each for name, each in found.items() if each}
        return cls(example, example.run_streams(start), evidence)


class _Fitted(NamedTuple):
    whole: Scorer
    without_fold: Sequence[Scorer]


def learn_default(
    season: Sequence[ScoredExample],
    start: Model,
    *,
    genres: GenreModel | None = None,
    kernel: str | None = None,
    seed: int = 0,
) -> Model:
    """Train each stream on the show, and give it as much say as it earns on held-out episodes."""
    fold_of, examples = folds(len(season)), [each.example for each in season]
    # A stand-in that the show never used stays out of the file, free to improve in later releases.
    used = {name for example in examples for name in example.units}
    start, learnt = start.with_untrained(used), streams_to_learn(start)
    found = {
        s.name: _fit_linear(season, fold_of, s.name)
        for s in learnt
        if s.learnt_by == "discriminant"
    }
    found |= {
        s.name: _fit_svm(examples, fold_of, s.name, kernel, seed)
        for s in learnt
        if s.learnt_by == "svm"
    }
    fitted = {name: each for name, each in found.items() if each}

    samples = []
    for scored, example, fold in zip(season, examples, fold_of, strict=True):
        held_out = {
            _OWN + name: fitted[name].without_fold[fold].by_frame(units, example.frames)
            for name, units in example.units.items()
            if name in fitted
        }
        samples.append(sample_frames(example, {**scored.start, **held_out}))
    priors = {n: WeightPrior(w, _BUILT_IN_DOUBT * max(1, w)) for n, w in start.weights.items()}
    priors[WORDLESS] = priors[WORDLESS]._replace(deviation=1.0, least=-np.inf)
    priors |= {
        _OWN + s.name: WeightPrior(0.0, _OWN_DIALOGUE_DOUBT if dialogue in s.needs else _OWN_DOUBT)
        for s in learnt
        if s.name in fitted
    }
    weights = fit_weights(samples, priors)
    for name in start.streams:
        least = STREAMS["default"][name].least_weight - weights.get(_OWN + name, 0.0)
        weights[name] = max(weights.get(name, 0.0), least)
    enough = len(season) >= _FEWEST_FOR_THRESHOLD
    threshold = best_threshold(samples, weights) if enough else start.threshold

    scorers = dict(start.streams)
    for name, (own, _) in fitted.items():
        kept, gained = weights.get(name, 0.0), weights.pop(_OWN + name)
        weights[name] = kept + gained
        scorers[name] = _blend(scorers[name], own, gained / (kept + gained)) if kept else own
    return Model(
        streams={s.name: scorers[s.name] for s in learnt if s.name in scorers},
        weights=weights,
        threshold=threshold,
        genres=genres if INTEREST.name in fitted else None,
    )


def _blend(start: Scorer, own: Scorer, own_share: float) -> Scorer:
    kept = start.scaled(1 - own_share)
    assert own.weight is not None
    gained = own.weight * np.float32(own_share)
    return replace(kept, weight=gained if kept.weight is None else kept.weight + gained)


def _fit_linear(season: Sequence[ScoredExample], fold_of: Ints, name: str) -> _Fitted | None:
    rows = [row for row, scored in enumerate(season) if name in scored.evidence]
    if not rows:
        return None
    evidence = [season[row].evidence[name] for row in rows]
    lifts = [mean_lift(evidence)]
    for fold in np.unique(fold_of):
        others = [each for each, row in zip(evidence, rows, strict=True) if fold_of[row] != fold]
        lifts.append(mean_lift(others) if others else np.zeros_like(lifts[0]))
    embedded = season[rows[0]].example.units[name].embedded
    weights = solve(covariance(evidence), np.array(lifts), embedded=embedded)
    return _Fitted(Scorer(weight=weights[0]), [Scorer(weight=weight) for weight in weights[1:]])


def _fit_svm(
    examples: Sequence[Example], fold_of: Ints, stream: str, kernel: str | None, seed: int
) -> _Fitted | None:
    rows = [row for row, example in enumerate(examples) if stream in example.units]
    if not rows:
        return None
    parts = [genres_and_shares(examples[row], examples[row].units[stream]) for row in rows]
    genres, shares = (np.concatenate(column) for column in zip(*parts, strict=True))
    fold_of_shot = np.repeat(fold_of[rows], [len(part[1]) for part in parts])

    def fit(name: str, shots: np.ndarray) -> Scorer:
        return Scorer(svm=fit_svm(genres[shots], shares[shots], KERNELS[name], seed=seed))

    def held_out_precision(name: str) -> float:
        held = fold_of_shot % 2 == 1
        if not (shares[held] >= PICKED_SHARE).any():
            return 0.0
        shots = Units(features=genres[held], spans=np.zeros((held.sum(), 2), dtype=np.int64))
        return average_precision(fit(name, ~held)(shots), shares[held] >= PICKED_SHARE)

    chosen = kernel or max(KERNELS, key=held_out_precision)
    whole = fit(chosen, np.arange(len(shares)))
    if not whole.svm:
        return None
    return _Fitted(whole, [fit(chosen, fold_of_shot != fold) for fold in np.unique(fold_of)])


def genres_and_shares(example: Example, units: Units) -> tuple[Floats, Floats]:
    """For the shots or key frames of the body: their genres, and how much of each was picked."""
    in_body = units.means(example.body) > 0.5
    return units.features[in_body], units.means(example.picked)[in_body]
