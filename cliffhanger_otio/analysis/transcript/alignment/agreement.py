"""How well the times of subtitles agree with the times of speech, at any shift."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....core.spans import Ints, moving_mean
from ...sound.utterances import Times

Curve = NDArray[np.float64]

STEP_S = 0.1
TOLERATED_S = 0.5
"""Lines that are this close to the speech are right."""
NEAR_S = 20
"""Shifts up to this are the usual ones."""

_SCENE_STEPS = 200
# Neighbouring steps are alike, so they count as fewer independent samples.
_STEPS_EACH_SAMPLE, _SAMPLES_EACH_LINE = 12, 5
_HIGHEST_CORRELATION = 0.9
_FAR_HANDICAP = 1.2
_HANDICAP_EACH_SECOND = 0.01
_ONSET_REACH_S = 0.7
_CUSTOMARY_LEAD_S = 0.1


@dataclass(frozen=True)
class BestShift:
    shift_s: float
    evidence: float
    """Roughly, standard deviations above what unrelated lines would score at one shift."""


class Agreement(NamedTuple):
    share: float
    """0 by chance, and 1 at best for these amounts of talk."""
    error: float
    """Its standard error."""


class HeardSpeech:
    """What is heard in an episode, against which lines are tried. Lines are in order."""

    def __init__(self, utterances: Times, length_s: float) -> None:
        self.length_s, self.talk_s = length_s, float(np.diff(utterances).sum())
        self.utterances, self._onsets_s = utterances, utterances[:, 0]
        self.heard = _covered(utterances, int(length_s / STEP_S))
        self._detail = _detail(self.heard)

    def best_shift(self, lines: Times) -> BestShift:
        """The likeliest shift. A long one has more rivals, so its evidence is marked down."""
        shifts_s, evidence = self._evidence(lines)
        evidence -= _FAR_HANDICAP * np.clip(abs(shifts_s) / NEAR_S - 1, 0, 1)
        best = int(np.argmax(evidence - _HANDICAP_EACH_SECOND * np.minimum(abs(shifts_s), NEAR_S)))
        return BestShift(self._onto_onsets(lines, float(shifts_s[best])), float(evidence[best]))

    def evidence_as_given(self, lines: Times) -> float:
        return float(np.interp(0, *self._evidence(lines), left=0, right=0))

    def agreement(self, lines: Times) -> Agreement:
        """Subtitles may be for a part only, so they answer for no more than their own length."""
        length = round(np.ptp(lines) / STEP_S)
        first = max(0, min(round(lines.min() / STEP_S), len(self.heard) - length))
        part = slice(first, first + length)
        heard, shown = self.heard[part], _covered(lines, len(self.heard))[part]
        if not (length and heard.std() and shown.std()):
            return Agreement(1, np.inf)
        less, more = sorted([heard.mean(), shown.mean()])
        highest = np.sqrt(less * (1 - more) / (more * (1 - less)))
        error = np.sqrt(_STEPS_EACH_SAMPLE / len(heard))
        return Agreement(float(np.corrcoef(heard, shown)[0, 1] / highest), float(error / highest))

    def _evidence(self, lines: Times) -> tuple[Curve, Curve]:
        """Every shift, and Fisher's z for the correlation where lines and picture then overlap."""
        origin_s = lines.min() - _SCENE_STEPS * STEP_S / 4
        lines = lines - origin_s
        shown = _detail(_covered(lines, int(lines.max() / STEP_S) + _SCENE_STEPS // 4))
        lags = np.arange(1 - len(shown), len(self._detail))
        correlation = _correlation(self._detail, shown, lags)
        samples = self._independent_samples(_marks(lines[:, 0], len(shown)), lags)
        return lags * STEP_S - origin_s, np.arctanh(correlation) * np.sqrt(samples)

    def _independent_samples(self, line_marks: Ints, lags: Ints) -> Curve:
        """At each lag. None where less than half of the lines, or of the picture, overlaps."""
        shown_steps, heard_steps = len(line_marks), len(self.heard)
        starts, ends = _overlaps(heard_steps, shown_steps, lags)
        line_count = _sums(line_marks, starts - lags, ends - lags)
        onset_count = _sums(_marks(self._onsets_s, heard_steps), starts, ends)
        samples: Curve = np.minimum(
            (ends - starts) / _STEPS_EACH_SAMPLE,
            _SAMPLES_EACH_LINE * np.minimum(line_count, onset_count),
        )
        samples[(ends - starts) * 2 < min(shown_steps, heard_steps)] = 0
        return samples

    def _onto_onsets(self, lines: Times, shift_s: float) -> float:
        """Subtitles linger after the voice stops, so their starts give the truer shift."""
        starts_s = lines[:, 0] + shift_s
        after = np.searchsorted(self._onsets_s, starts_s - _ONSET_REACH_S)
        lags_s = np.append(self._onsets_s, np.inf)[after] - starts_s
        near_s = lags_s[lags_s < _ONSET_REACH_S]
        return shift_s + float(np.median(near_s)) - _CUSTOMARY_LEAD_S if len(near_s) else shift_s


def to_steps(times_s: Times, steps: int) -> Ints:
    return np.clip(np.round(times_s / STEP_S), 0, steps).astype(np.int64)


def _overlaps(heard_steps: int, shown_steps: int, lags: Ints) -> tuple[Ints, Ints]:
    return np.maximum(lags, 0), np.minimum(lags + shown_steps, heard_steps)


def _correlation(heard: Curve, shown: Curve, lags: Ints) -> Curve:
    size = 1 << len(lags).bit_length()
    products = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(shown, size).conj())[lags]
    starts, ends = _overlaps(len(heard), len(shown), lags)
    energy = _sums(heard**2, starts, ends) * _sums(shown**2, starts - lags, ends - lags)
    correlation = products / np.sqrt(energy + 1)
    return np.asarray(np.clip(correlation, -_HIGHEST_CORRELATION, _HIGHEST_CORRELATION))


def _marks(times_s: Times, steps: int) -> Ints:
    return np.bincount(to_steps(times_s, steps), minlength=steps + 1)[:steps]


def _covered(spans_s: Times, steps: int) -> Curve:
    depth = np.cumsum(_marks(spans_s[:, 0], steps) - _marks(spans_s[:, 1], steps))
    return (depth > 0).astype(np.float64)


def _detail(covered: Curve) -> Curve:
    """Lines and pauses, without the scenes of talk that any two episodes may share."""
    return covered - moving_mean(covered, _SCENE_STEPS)


def _sums(values: NDArray[np.number], starts: Ints, ends: Ints) -> Curve:
    totals = np.cumulative_sum(values, include_initial=True)
    return np.asarray(totals[ends] - totals[starts], dtype=np.float64)
