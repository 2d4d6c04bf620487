"""Late fusion: one score for each frame, from whichever streams an episode has."""

from collections.abc import Mapping

import numpy as np

from ..core.spans import Floats
from .streams import EXCHANGES, PRIOR

WORDLESS, WORDLESS_PRIOR = "wordless", "wordless_prior"
"""Terms that apply only where nobody speaks: a handicap, and a greater say for the picture."""

Frames = Mapping[str, Floats]
"""By stream, a score for each frame: NaN where the stream has no unit."""

_TALKATIVE_SHARE = 0.2
_CENTRE = 1.0


def terms(streams: Frames) -> Frames:
    """What the default recipe weighs. A stream says 0, its mean, where it has nothing to read."""
    found = {name: np.nan_to_num(scores) for name, scores in streams.items()}
    if PRIOR in streams:
        wordless = np.isnan(streams[EXCHANGES]) if EXCHANGES in streams else np.True_
        # The less anyone speaks, the less it counts against a moment that nobody does.
        talkative = min(1.0, float(1 - wordless.mean()) / _TALKATIVE_SHARE)
        found[WORDLESS] = np.full_like(found[PRIOR], -talkative) * wordless
        found[WORDLESS_PRIOR] = found[PRIOR] * wordless
    return found


def has_evidence(streams: Frames) -> np.ndarray:
    """False between the lines of subtitles that have no video."""
    return ~np.isnan(streams[PRIOR if PRIOR in streams else EXCHANGES])


def weighted_fusion(streams: Frames, weights: Mapping[str, float]) -> Floats:
    total = sum(weights.get(name, 0.0) * values for name, values in terms(streams).items())
    return np.asarray(readable(np.asarray(total)) * has_evidence(streams), dtype=np.float32)


def mean_fusion(chances: Frames) -> Floats:
    """The paper's."""
    return np.asarray(np.mean(list(chances.values()), axis=0), dtype=np.float32)


def readable(deviations: Floats) -> Floats:
    """From deviations above the episode's mean to 0..1: 0.27 is ordinary, 0.57 the top tenth."""
    # Far-out scores are drawn in first, so that the best do not all round to 1.
    return sigmoid(4 * np.arcsinh((deviations - _CENTRE) / 4))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2, dtype=np.float32)
