"""How well the times of subtitles agree with the times of speech, at any shift."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..media.spans import moving_mean
from .voice import Times

Curve = NDArray[np.float64]

_STEP_S = 0.1
_SCENE_STEPS = 200
_STEPS_EACH_SAMPLE = 12
_SAMPLES_EACH_LINE = 5
_PERFECT = 0.9
NEAR_S = 20
_FAR_HANDICAP = 1.2
_ONSET_REACH_S = 0.7
_CUSTOMARY_LEAD_S = 0.1


@dataclass(frozen=True)
class Match:
    shift_s: float
    evidence: float
    """Roughly, standard deviations above what unrelated lines would score at one shift."""


class Speech:
    """What is heard in an episode, against which lines are tried. Lines are in order."""

    def __init__(self, utterances: Times, length_s: float) -> None:
        self.length_s, self.talk_s = length_s, float(np.diff(utterances).sum())
        self._onsets_s = utterances[:, 0]
        self._heard = _covered(utterances, int(length_s / _STEP_S))
        self._detail = _detail(self._heard)

    def best_match(self, lines: Times) -> Match:
        """The likeliest shift. A long one has more rivals, so its evidence is marked down."""
        shifts_s, evidence = self._evidence(lines)
        evidence -= _FAR_HANDICAP * np.clip(abs(shifts_s) / NEAR_S - 1, 0, 1)
        best = int(np.argmax(evidence - 0.01 * np.minimum(abs(shifts_s), NEAR_S)))
        return Match(self._onto_onsets(lines, float(shifts_s[best])), float(evidence[best]))

    def evidence_as_given(self, lines: Times) -> float:
        return float(np.interp(0, *self._evidence(lines), left=0, right=0))

    def support(self, lines: Times) -> Curve:
        """For each line, how much more speech lies under it than around it."""
        sums = np.concatenate([[0], np.cumsum(self._detail)])
        return np.diff(sums[_steps(lines, len(self._detail))], axis=1)[:, 0]

    def agreement(self, lines: Times) -> tuple[float, float]:
        """0 by chance, and 1 at best for these amounts of talk. Then its standard error.

        Subtitles may be for a part only, so they answer for no more than their own length.
        """
        length = round(np.ptp(lines) / _STEP_S)
        first = max(0, min(round(lines.min() / _STEP_S), len(self._heard) - length))
        part = slice(first, first + length)
        heard, shown = self._heard[part], _covered(lines, len(self._heard))[part]
        if not (length and heard.std() and shown.std()):
            return 1, np.inf
        less, more = sorted([heard.mean(), shown.mean()])
        highest = np.sqrt(less * (1 - more) / (more * (1 - less)))
        error = np.sqrt(_STEPS_EACH_SAMPLE / len(heard))
        return float(np.corrcoef(heard, shown)[0, 1] / highest), float(error / highest)

    def _evidence(self, lines: Times) -> tuple[Curve, Curve]:
        """Every shift, and Fisher's z for the correlation where lines and picture then overlap."""
        origin_s = lines.min() - _SCENE_STEPS * _STEP_S / 4
        lines = lines - origin_s
        shown = _detail(_covered(lines, int(lines.max() / _STEP_S) + _SCENE_STEPS // 4))
        heard = self._detail
        lags = np.arange(1 - len(shown), len(heard))
        size = 1 << len(lags).bit_length()
        products = np.fft.irfft(np.fft.rfft(heard, size) * np.fft.rfft(shown, size).conj())[lags]
        starts, ends = np.maximum(lags, 0), np.minimum(lags + len(shown), len(heard))
        energy = _sums(heard**2, starts, ends) * _sums(shown**2, starts - lags, ends - lags)
        correlation = np.clip(products / np.sqrt(energy + 1), -_PERFECT, _PERFECT)
        line_count = _sums(_marks(lines[:, 0], len(shown)), starts - lags, ends - lags)
        onset_count = _sums(_marks(self._onsets_s, len(heard)), starts, ends)
        samples = np.minimum(
            (ends - starts) / _STEPS_EACH_SAMPLE,
            _SAMPLES_EACH_LINE * np.minimum(line_count, onset_count),
        )
        samples[(ends - starts) * 2 < min(len(shown), len(heard))] = 0
        return lags * _STEP_S - origin_s, np.arctanh(correlation) * np.sqrt(samples)

    def _onto_onsets(self, lines: Times, shift_s: float) -> float:
        """Subtitles linger after the voice stops, so their starts give the truer shift."""
        starts_s = lines[:, 0] + shift_s
        after = np.searchsorted(self._onsets_s, starts_s - _ONSET_REACH_S)
        lags_s = np.append(self._onsets_s, np.inf)[after] - starts_s
        near_s = lags_s[lags_s < _ONSET_REACH_S]
        return shift_s + float(np.median(near_s)) - _CUSTOMARY_LEAD_S if len(near_s) else shift_s


def _steps(times_s: Times, steps: int) -> NDArray[np.int64]:
    return np.clip(np.round(times_s / _STEP_S), 0, steps).astype(np.int64)


def _marks(times_s: Times, steps: int) -> NDArray[np.int64]:
    return np.bincount(_steps(times_s, steps), minlength=steps + 1)[:steps]


def _covered(spans_s: Times, steps: int) -> Curve:
    depth = np.cumsum(_marks(spans_s[:, 0], steps) - _marks(spans_s[:, 1], steps))
    return (depth > 0).astype(np.float64)


def _detail(covered: Curve) -> Curve:
    """Lines and pauses, without the scenes of talk that any two episodes may share."""
    return covered - moving_mean(covered, _SCENE_STEPS)


def _sums(values: NDArray[np.number], starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Curve:
    totals = np.concatenate([[0.0], np.cumsum(values)])
    return np.asarray(totals[ends] - totals[starts], dtype=np.float64)
