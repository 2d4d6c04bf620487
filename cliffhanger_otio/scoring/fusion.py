"""Late fusion: one score for each frame, from whichever streams an episode has."""

from collections.abc import Mapping

import numpy as np

from ..core.spans import Floats, Mask
from .model import Model
from .streams import STREAMS

WORDLESS, WORDLESS_PRIOR = "wordless", "wordless_prior"
"""Terms that apply only where nobody speaks: a handicap, and a greater say for the picture."""

Frames = Mapping[str, Floats]
"""By stream, a score for each frame: NaN where the stream has no unit."""

_TALKATIVE_SHARE = 0.2
_CENTRE = 1.0
_LEAST_DEVIATION = 0.8


def fuse(model: Model, streams: Frames) -> tuple[Floats, Frames]:
    """The fused score of each frame, and each stream's own, in 0..1."""
    if model.recipe == "paper":
        chances = {name: sigmoid(logits) for name, logits in streams.items()}
        return mean_fusion(chances), chances
    chances = {name: np.nan_to_num(readable(each)) for name, each in _heeded(streams).items()}
    values, known = terms(streams), has_evidence(streams)
    total = weighted_sum(values, model.weights)
    if streams.keys() - model.streams.keys():
        total = _on_scale_of(total, weighted_sum(values, model.with_untrained().weights), known)
    return np.asarray(readable(total) * known, dtype=np.float32), chances


def _on_scale_of(own: Floats, with_stand_ins: Floats, known: Mask) -> Floats:
    """A stand-in takes its say from the model's streams, so that its threshold still holds."""
    before, after = own[known], with_stand_ins[known]
    gain = min(1.0, max(float(before.std()), _LEAST_DEVIATION) / max(float(after.std()), 1e-6))
    return np.asarray((with_stand_ins - after.mean()) * gain + before.mean(), np.float32)


def terms(streams: Frames) -> Frames:
    """What the default recipe weighs. A stream says 0, its mean, where it has nothing to read."""
    found = {name: np.nan_to_num(scores) for name, scores in _heeded(streams).items()}
    if priors := _priors(streams):
        prior, wordless = found[priors[-1]], ~_spoken(streams)
        # The less anyone speaks, the less it counts against a moment that nobody does.
        talkative = min(1.0, float(1 - wordless.mean()) / _TALKATIVE_SHARE)
        found[WORDLESS] = np.full_like(prior, -talkative) * wordless
        found[WORDLESS_PRIOR] = prior * wordless
    return found


def has_evidence(streams: Frames) -> Mask:
    """False between the lines of subtitles that have no video."""
    priors = _priors(streams)
    return ~np.isnan(streams[priors[-1]]) if priors else _spoken(streams)


def _priors(streams: Frames) -> list[str]:
    return [name for name, each in STREAMS["default"].items() if each.is_prior and name in streams]


def _heeded(streams: Frames) -> Frames:
    """Of several priors, the one listed last replaces the others."""
    replaced = _priors(streams)[:-1]
    return {name: scores for name, scores in streams.items() if name not in replaced}


def _spoken(streams: Frames) -> Mask:
    marking = (name for name, stream in STREAMS["default"].items() if stream.marks_speech)
    return np.asarray(np.any([~np.isnan(streams[n]) for n in marking if n in streams], axis=0))


def weighted_sum(values: Frames, weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(weights.get(n, 0.0) * each for n, each in values.items()), np.float32)


def mean_fusion(chances: Frames) -> Floats:
    """The paper's."""
    return np.asarray(np.mean(list(chances.values()), axis=0), dtype=np.float32)


def readable(deviations: Floats) -> Floats:
    """From deviations above the episode's mean to 0..1: 0.27 is ordinary, 0.57 the top tenth."""
    # Far-out scores are drawn in first, so that the best do not all round to 1.
    return sigmoid(4 * np.arcsinh((deviations - _CENTRE) / 4))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2, dtype=np.float32)
