"""Whether matched pictures are the very same take, or only the same set from the same angle."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...core.spans import Floats
from .texture import as_rows, blur, dots

_SHORT_S = 0.7
_LAG_S = 0.24
_NOISE, _DETAIL = 0.03, 0.2
"""Of a pixel's change, and of a pixel, in deviations of the texture."""
_CLEAR_FRAMES_QUANTILE = 0.75
"""Likeness is judged above the median, as fades and flashes lower it in some frames."""

_FROZEN, _STILL = 2e-4, 3e-3
"""The energy of a picture's change."""
_NEARLY_STILL, _NEARLY_STILL_IN_STEP = 4 * _STILL, 0.3

_DOUBT_PER_LIBERTY = 0.5
_IN_STEP_PER_DOUBT = 0.2
_SURE_LIKENESS, _LIKELY_LIKENESS, _FROZEN_LIKENESS = 0.6, 0.55, 0.9
_SURE_IN_STEP, _SURE_PER_CHANCE, _ALWAYS_SURE_IN_STEP = 0.8, 0.25, 0.98
_LIKELY_IN_STEP, _LIKELY_PER_CHANCE, _ALWAYS_LIKELY_IN_STEP = 0.4, 0.9, 0.75
"""How far motion must agree: a base, more where it agrees by chance, and a ceiling."""

_BLANK_SHARE, _CARD_SHARE = 0.2, 0.6
"""With detail in no more of its pixels, a picture is blank, or may be a card of text."""
_SAME_PICTURE_LIKENESS, _SAME_CARD_LIKENESS = 0.8, 0.95

_GRAPHIC_BLUR = 1.5
_UNKNOWN_CHANCE = 0.5


class Verdict(IntEnum):
    OTHER = 0
    POSSIBLE = 1
    """The same picture, with too little movement to say more."""
    LIKELY = 2
    SURE = 3


@dataclass(frozen=True, kw_only=True)
class _Evidence:
    likeness: float
    stirring: float
    """The energy of change, on the side that moves more."""
    in_step: float
    by_chance: float
    """The correlation of the two sides' changes, and that of changes at different times."""
    detailed_share: float
    doubt: float
    """Up to 1. Each liberty in choosing a source makes chance agreement easier to find."""

    @property
    def surely_moves_alike(self) -> bool:
        needed = _SURE_IN_STEP + _SURE_PER_CHANCE * self.by_chance + _IN_STEP_PER_DOUBT * self.doubt
        return self.likeness > _SURE_LIKENESS and self.in_step > min(_ALWAYS_SURE_IN_STEP, needed)

    @property
    def likely_moves_alike(self) -> bool:
        needed = min(_ALWAYS_LIKELY_IN_STEP, _LIKELY_IN_STEP + _LIKELY_PER_CHANCE * self.by_chance)
        needed += _IN_STEP_PER_DOUBT * self.doubt
        return self.likeness > _LIKELY_LIKENESS and self.in_step > needed

    @property
    def is_same_picture(self) -> bool:
        """Any two cards of text look much alike, so a still one has to be identical."""
        may_be_card = self.detailed_share <= _CARD_SHARE
        needed = _SAME_CARD_LIKENESS if may_be_card else _SAME_PICTURE_LIKENESS
        return self.likeness > needed and self.detailed_share > _BLANK_SHARE

    @property
    def is_same_freeze(self) -> bool:
        is_frozen = self.stirring < _FROZEN and self.likeness > _FROZEN_LIKENESS
        return self.is_same_picture and is_frozen and not self.doubt

    @property
    def is_too_still_to_tell(self) -> bool:
        return self.stirring < _STILL or (
            self.stirring < _NEARLY_STILL and self.in_step > _NEARLY_STILL_IN_STEP
        )


def judge(promo: Floats, episode: Floats, rate: float, *, is_retimed: bool) -> Verdict:
    """From the textures of a clip and of its supposed source, frame for frame."""
    evidence = _measure(promo, episode, rate, is_retimed=is_retimed)
    if evidence.surely_moves_alike or evidence.is_same_freeze:
        return Verdict.SURE
    if evidence.likely_moves_alike:
        return Verdict.LIKELY
    if evidence.is_same_picture and evidence.is_too_still_to_tell and evidence.doubt < 1:
        return Verdict.POSSIBLE
    return Verdict.OTHER


def _measure(promo: Floats, episode: Floats, rate: float, *, is_retimed: bool) -> _Evidence:
    deviation = 1 / np.sqrt(promo[0].size)
    lag = max(1, min(round(_LAG_S * rate), len(promo) // 3))
    changes = (side[lag:] - side[:-lag] for side in (promo, episode))
    ours, theirs = (one - one.clip(-_NOISE * deviation, _NOISE * deviation) for one in changes)
    in_step, by_chance = _motion_in_step(*_outside_graphics(ours, theirs), lag)
    return _Evidence(
        likeness=float(np.quantile(dots(promo, episode), _CLEAR_FRAMES_QUANTILE)),
        stirring=max(float(np.median(dots(side, side))) for side in (ours, theirs)),
        in_step=in_step,
        by_chance=by_chance,
        detailed_share=float((np.abs(episode) > _DETAIL * deviation).mean()),
        doubt=_DOUBT_PER_LIBERTY * (is_retimed + (len(promo) < _SHORT_S * rate)),
    )


def _outside_graphics(ours: Floats, theirs: Floats) -> tuple[Floats, Floats]:
    """A graphic covers the pixels where the promo changes under half as much as the episode."""
    here, there = (
        np.median(blur(side * side, _GRAPHIC_BLUR), axis=0) + 1e-12 for side in (ours, theirs)
    )
    shown = np.minimum(1, 2 * here / there)
    return as_rows(ours * shown), as_rows(theirs * shown)


def _motion_in_step(ours: Floats, theirs: Floats, lag: int) -> tuple[float, float]:
    """The usual correlation of two runs of changes, and that of changes at different times."""
    sizes = [np.sqrt(dots(side, side)) + 1e-6 for side in (ours, theirs)]
    table = ours @ theirs.T / np.outer(*sizes)
    correlations, mistimed = table.diagonal(), table[np.triu_indices(len(table), lag)]
    by_chance = float(np.sqrt(np.mean(mistimed**2))) if mistimed.size else _UNKNOWN_CHANCE
    # Larger changes count for more, up to a point, so that one cut cannot decide.
    weights = np.minimum(sizes[1], 2 * np.median(sizes[1]))
    median = np.quantile(correlations, 0.5, weights=weights, method="inverted_cdf")
    return float(2 * median + np.average(correlations, weights=weights)) / 3, by_chance
