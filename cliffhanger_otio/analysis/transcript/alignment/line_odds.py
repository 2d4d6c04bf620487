"""How strongly the speech under one subtitle says that it is in the right place."""

import numpy as np

from ....core.spans import Ints
from ...sound.utterances import Times
from .agreement import STEP_S, Curve, HeardSpeech, to_steps

# A line is known by how near its start and end are to those of speech, and how much lies under it.
_START_BANDS_S, _END_BANDS_S, _COVER_BANDS = (0.25, 0.55), (0.45,), (0.15, 0.5, 0.8)
_KINDS = (len(_START_BANDS_S) + 1) * (len(_END_BANDS_S) + 1) * (len(_COVER_BANDS) + 1)
_OFF_THE_PICTURE = _KINDS
_WRONG_SHIFTS_S = np.concatenate([np.arange(-20, -3, 0.7), np.arange(3.5, 20, 0.7)])
_DOUBT_IN_LINES = 10
"""What is learnt is diluted by this many lines that fit only by chance."""
_MOST_ODDS, _ODDS_OFF_THE_PICTURE = 3.0, -0.5


class LineOdds:
    """Log odds of right against chance, learnt from lines of this episode that are in place.

    So tight subtitles are placed by a few lines, and loose ones need many.
    """

    def __init__(self, speech: HeardSpeech, placed: Times) -> None:
        self._steps = len(speech.heard)
        self._heard_before = np.cumulative_sum(speech.heard, include_initial=True)
        times_s = np.arange(self._steps + 1) * STEP_S
        starts_s, ends_s = speech.utterances.T
        lead_s, lag_s = (_usual_lag_s(placed[:, n], speech.utterances[:, n]) for n in (0, 1))
        self._start_band = np.digitize(abs(_lags_s(times_s + lead_s, starts_s)), _START_BANDS_S)
        self._end_band = np.digitize(abs(_lags_s(times_s + lag_s, ends_s)), _END_BANDS_S)
        by_chance = self._count(placed, _WRONG_SHIFTS_S) + 1
        by_chance /= by_chance.sum()
        when_right = self._count(placed, np.zeros(1)) + _DOUBT_IN_LINES * by_chance
        when_right /= when_right.sum()
        odds = np.clip(np.log(when_right / by_chance), -_MOST_ODDS, _MOST_ODDS)
        self._odds = np.append(odds, _ODDS_OFF_THE_PICTURE)

    def at(self, lines: Times, shifts_s: Curve) -> Curve:
        """A row for each line, and a column for each shift."""
        return np.asarray(self._odds[self._kinds(lines, shifts_s)])

    def in_place(self, lines: Times) -> Curve:
        return self.at(lines, np.zeros(1))[:, 0]

    def _count(self, lines: Times, shifts_s: Curve) -> Curve:
        kinds = self._kinds(lines, shifts_s).ravel()
        return np.bincount(kinds, minlength=_KINDS + 1)[:_KINDS].astype(np.float64)

    def _kinds(self, lines: Times, shifts_s: Curve) -> Ints:
        starts, ends = (to_steps(lines[:, [n]] + shifts_s, self._steps) for n in (0, 1))
        heard = self._heard_before[ends] - self._heard_before[starts]
        cover = heard / np.maximum(ends - starts, 1)
        kinds = self._start_band[starts] * (len(_END_BANDS_S) + 1) + self._end_band[ends]
        kinds = kinds * (len(_COVER_BANDS) + 1) + np.digitize(cover, _COVER_BANDS)
        return np.where(ends > starts, kinds, _OFF_THE_PICTURE)


def _lags_s(times_s: Curve, marks_s: Curve) -> Curve:
    """From each time to the nearest mark."""
    return np.asarray(marks_s[np.searchsorted((marks_s[1:] + marks_s[:-1]) / 2, times_s)] - times_s)


def _usual_lag_s(times_s: Curve, marks_s: Curve) -> float:
    return float(np.median(_lags_s(times_s, marks_s)))
