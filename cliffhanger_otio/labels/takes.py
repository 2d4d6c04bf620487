"""Whether matched pictures are the very same take, or only the same set from the same angle."""

from enum import IntEnum

import numpy as np

from ..media.spans import Floats
from .texture import as_rows, blur, dots

_SHORT_S = 0.7
_LAG_S = 0.24
_NOISE = 0.03
"""Of a pixel's change, in deviations of the texture."""
_FROZEN, _STILL = 2e-4, 3e-3
"""The energy of a picture's change."""


class Verdict(IntEnum):
    OTHER = 0
    POSSIBLE = 1
    """The same picture, with too little movement to say more."""
    LIKELY = 2
    SURE = 3


def judge(promo: Floats, episode: Floats, rate: float, *, is_retimed: bool) -> Verdict:
    """From the textures of a clip and of its supposed source, frame for frame."""
    likeness = float(np.quantile(dots(promo, episode), 0.75))
    deviation = 1 / np.sqrt(promo[0].size)
    lag = max(1, min(round(_LAG_S * rate), len(promo) // 3))
    moves = (side[lag:] - side[:-lag] for side in (promo, episode))
    ours, theirs = (move - move.clip(-_NOISE * deviation, _NOISE * deviation) for move in moves)
    stirring = max(float(np.median(dots(side, side))) for side in (ours, theirs))
    in_step, by_chance = _motion_in_step(ours, theirs, lag)
    detailed = float((np.abs(episode) > 0.2 * deviation).mean())
    # Each liberty in choosing a source makes chance agreement easier to find.
    doubt = 0.5 * is_retimed + 0.5 * (len(promo) < _SHORT_S * rate)
    if likeness > 0.6 and in_step > min(0.98, 0.8 + 0.25 * by_chance + 0.2 * doubt):
        return Verdict.SURE
    # Any two cards of text look much alike, so a still one has to be identical.
    is_same_picture = likeness > (0.8 if detailed > 0.6 else 0.95) and detailed > 0.2
    if is_same_picture and stirring < _FROZEN and likeness > 0.9 and not doubt:
        return Verdict.SURE
    if likeness > 0.55 and in_step > min(0.75, 0.4 + 0.9 * by_chance) + 0.2 * doubt:
        return Verdict.LIKELY
    is_too_still = stirring < _STILL or (stirring < 4 * _STILL and in_step > 0.3)
    return Verdict.POSSIBLE if is_same_picture and is_too_still and doubt < 1 else Verdict.OTHER


def _motion_in_step(ours: Floats, theirs: Floats, lag: int) -> tuple[float, float]:
    """The usual correlation of two runs of changes, and that of changes at different times.

    What a graphic covers is left out.
    """
    here, there = (np.median(blur(side * side, 1.5), axis=0) + 1e-12 for side in (ours, theirs))
    shown = np.minimum(1, 2 * here / there)
    ours, theirs = as_rows(ours * shown), as_rows(theirs * shown)
    sizes = [np.sqrt(dots(side, side)) + 1e-6 for side in (ours, theirs)]
    table = ours @ theirs.T / np.outer(*sizes)
    correlations, mistimed = table.diagonal(), table[np.triu_indices(len(table), lag)]
    by_chance = float(np.sqrt(np.mean(mistimed**2))) if mistimed.size else 0.5
    weights = np.minimum(sizes[1], 2 * np.median(sizes[1]))
    median = np.quantile(correlations, 0.5, weights=weights, method="inverted_cdf")
    return float(2 * median + np.average(correlations, weights=weights)) / 3, by_chance
