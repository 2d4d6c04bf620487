"""The default recipe: the built-in model, corrected by what one show's editors picked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..analysis.genre import GenreModel
from ..core.spans import Floats, Ints
from ..scoring.fusion import WORDLESS, Frames
from ..scoring.interest import KERNELS, PICKED_SHARE, fit_svm
from ..scoring.model import Model
from ..scoring.score import run_streams
from ..scoring.streams import DEFAULT_STREAMS, INTEREST, PRIOR, SENTENCES, Stream
from ..scoring.units import Units
from .discriminant import Evidence, covariance, gather_evidence, mean_lift, solve
from .examples import Example, folds
from .fusion_weights import Belief, best_threshold, fit_weights, sample_frames
from .metrics import average_precision

_LINEAR_STREAMS = tuple(name for name in DEFAULT_STREAMS if name not in (INTEREST, PRIOR))
_OWN = "own "
_BUILT_IN_SLOPE, _BUILT_IN_DOUBT, _OWN_DOUBT = 0.65, 0.15, 0.3
_LEAST_SAY = 0.05
_FEWEST_FOR_THRESHOLD = 3


@dataclass(frozen=True, eq=False)
class Lesson:
    """An example, with the work on it that every fold shares."""

    example: Example
    start: Frames
    """The scores of the model that learning starts from."""
    evidence: Mapping[str, Evidence]

    @classmethod
    def of(cls, example: Example, start: Model, *, seed: int) -> "Lesson":
        found = {
            name: gather_evidence(units, example.picked, example.body, seed=seed)
            for name, units in example.inputs.items()
            if name in _LINEAR_STREAMS
        }
        evidence = {name: each for name, each in found.items() if each}
        return cls(example, run_streams(start, example.inputs, example.frames), evidence)


class _Fitted(NamedTuple):
    whole: Stream
    without_fold: Sequence[Stream]


def learn_default(
    lessons: Sequence[Lesson],
    start: Model,
    *,
    genres: GenreModel | None = None,
    kernel: str | None = None,
    seed: int = 0,
) -> Model:
    """Train each stream on the show, and give it as much say as it earns on held-out episodes."""
    fold_of = folds(len(lessons))
    found = {name: _fit_linear(lessons, fold_of, name) for name in _LINEAR_STREAMS}
    found[INTEREST] = _fit_interest([lesson.example for lesson in lessons], fold_of, kernel, seed)
    fitted = {name: each for name, each in found.items() if each}

    samples = []
    for lesson, fold in zip(lessons, fold_of, strict=True):
        example = lesson.example
        held_out = {
            _OWN + name: units.to_frames(fitted[name].without_fold[fold](units), example.frames)
            for name, units in example.inputs.items()
            if name in fitted
        }
        samples.append(sample_frames(example, {**lesson.start, **held_out}))
    beliefs = {n: Belief(_BUILT_IN_SLOPE * w, _BUILT_IN_DOUBT) for n, w in start.weights.items()}
    beliefs[WORDLESS] = beliefs[WORDLESS]._replace(deviation=1.0, least=-np.inf)
    beliefs |= {_OWN + name: Belief(0.0, _OWN_DOUBT) for name in fitted}
    weights = fit_weights(samples, beliefs)
    # However little they earn, subtitles alone and a silent film must still get a ranking.
    for name in (SENTENCES, PRIOR):
        weights[name] = max(weights[name], _LEAST_SAY - weights.get(_OWN + name, 0.0))
    enough = len(lessons) >= _FEWEST_FOR_THRESHOLD
    threshold = best_threshold(samples, weights) if enough else start.threshold

    streams = dict(start.streams)
    for name, (own, _) in fitted.items():
        kept, gained = weights.get(name, 0.0), weights.pop(_OWN + name)
        weights[name] = kept + gained
        streams[name] = _blend(streams[name], own, gained / (kept + gained)) if kept else own
    return Model(
        streams={name: streams[name] for name in DEFAULT_STREAMS if name in streams},
        weights=weights,
        threshold=threshold,
        genres=genres if INTEREST in fitted else None,
    )


def _blend(start: Stream, own: Stream, own_share: float) -> Stream:
    kept = start.scaled(1 - own_share)
    assert kept.weight is not None and own.weight is not None
    return replace(kept, weight=kept.weight + own.weight * np.float32(own_share))


def _fit_linear(lessons: Sequence[Lesson], fold_of: Ints, name: str) -> _Fitted | None:
    rows = [row for row, lesson in enumerate(lessons) if name in lesson.evidence]
    if not rows:
        return None
    evidence = [lessons[row].evidence[name] for row in rows]
    lifts = [mean_lift(evidence)]
    for fold in np.unique(fold_of):
        others = [each for each, row in zip(evidence, rows, strict=True) if fold_of[row] != fold]
        lifts.append(mean_lift(others) if others else np.zeros_like(lifts[0]))
    embedded = lessons[rows[0]].example.inputs[name].embedded
    weights = solve(covariance(evidence), np.array(lifts), embedded=embedded)
    return _Fitted(Stream(weight=weights[0]), [Stream(weight=weight) for weight in weights[1:]])


def _fit_interest(
    examples: Sequence[Example], fold_of: Ints, kernel: str | None, seed: int
) -> _Fitted | None:
    rows = [row for row, example in enumerate(examples) if INTEREST in example.inputs]
    if not rows:
        return None
    parts = [genres_and_shares(examples[row], examples[row].inputs[INTEREST]) for row in rows]
    genres, shares = (np.concatenate(column) for column in zip(*parts, strict=True))
    fold_of_shot = np.repeat(fold_of[rows], [len(part[1]) for part in parts])

    def fit(name: str, shots: np.ndarray) -> Stream:
        return Stream(svm=fit_svm(genres[shots], shares[shots], KERNELS[name], seed=seed))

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
