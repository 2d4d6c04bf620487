"""Listening for beats. librosa follows them, from a tempo and onsets that are prepared here.

Its own tempo is the strongest single period, which in syncopated music is often three sixteenths.
Here a tempo counts only as far as its bars and subdivisions recur too. And since it slips onto
the off-beat wherever that is louder for a while, each onset is pooled with those whole beats away.
"""

import librosa
import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d
from scipy.signal import correlate

from ...core.spans import Floats, moving_mean
from .pulse import Seconds
from .spectra import HOP, SAMPLE_RATE, STEP_S

_TEMPI_BPM = np.geomspace(55, 200, 4000)
_USUAL_BPM, _USUAL_OCTAVES = 115, 0.8
_METRES = ((1 / 2, 1, 2, 4, 8), (1 / 2, 1, 3, 6, 12), (1 / 3, 1, 2, 4, 8))
"""The periods that recur, in beats: in four, in three, and swung."""
_LEAST_RECURRENCE, _LEAST_SHARE_AT_BEAT = 0.25, 0.5
_EVEN_SHARE, _FASTEST_EVEN_BPM = 0.9, 180
"""Off-beats that are as strong as the beats are beats, up to this tempo."""
_LEAST_ONSET_DB = 0.7
"""Under this, what recurs is a throb, such as that of two close notes."""
_FEWEST_BEATS = 6
_POOLED_BEATS, _WEIGHT_OF_POOL = 32, 3
_TIGHTNESS = 400
_WEAK_SHARE = 0.3
_BLUR_STEPS, _NEAR_STEPS = 1.5, 7
_LOUDEST_QUANTILE = 0.995


def follow_beats(onsets: Floats) -> Seconds:
    """Empty where there is no steady pulse."""
    bpm, recurrence = _tempo(onsets)
    if recurrence < _LEAST_RECURRENCE:
        return np.zeros(0)
    _, steps = librosa.beat.beat_track(
        onset_envelope=onsets + _WEIGHT_OF_POOL * _pooled(onsets, _period(bpm)),
        sr=SAMPLE_RATE,
        hop_length=HOP,
        bpm=bpm,
        tightness=_TIGHTNESS,
        trim=False,
    )
    strengths = maximum_filter1d(onsets, _NEAR_STEPS)[steps]
    usual = np.quantile(strengths, 0.75) if len(steps) else 0
    struck = np.flatnonzero(strengths > _WEAK_SHARE * usual)
    if usual < _LEAST_ONSET_DB or len(struck) < _FEWEST_BEATS:
        return np.zeros(0)
    return np.asarray(steps[struck[0] : struck[-1] + 1] * STEP_S)


def grid_of(bpm: float, onsets: Floats, start_s: float) -> Seconds:
    """An exact tempo, in step with the onsets, or else with the music's first sound."""
    period, blurred = _period(bpm), gaussian_filter1d(onsets, _BLUR_STEPS)
    phases = start_s / STEP_S % period + np.arange(0, period, 0.5)
    grids = phases[:, None] + np.arange(-1, len(onsets) / period) * period
    heard = np.interp(grids, np.arange(len(onsets)), blurred, left=0, right=0).sum(axis=1)
    return np.asarray(grids[np.argmax(heard)] * STEP_S)


def _period(bpm: float) -> float:
    return 60 / bpm / STEP_S


def _tempo(onsets: Floats) -> tuple[float, float]:
    """Beats a minute, and the mean autocorrelation at the periods of its metre."""
    blurred = gaussian_filter1d(onsets, _BLUR_STEPS)
    blurred = np.minimum(blurred, np.quantile(blurred, _LOUDEST_QUANTILE))
    accents = blurred - moving_mean(blurred, round(1 / STEP_S))
    recurs = correlate(accents, accents)[len(accents) - 1 :]
    recurs /= max(recurs[0], 1e-9)
    lags = np.multiply.outer(_METRES, 60 / _TEMPI_BPM / STEP_S)
    at_lags = np.interp(lags, np.arange(len(recurs)), recurs, right=0)
    at_half, at_beat = at_lags[0, :2]
    # Bars alone would also vouch for three beats in the time of two.
    recurrence = np.minimum(at_lags.mean(axis=1).max(axis=0), at_beat / _LEAST_SHARE_AT_BEAT)
    prior = np.exp(-0.5 * (np.log2(_TEMPI_BPM / _USUAL_BPM) / _USUAL_OCTAVES) ** 2)
    best = np.argmax(recurrence * prior)
    bpm, is_even = float(_TEMPI_BPM[best]), at_half[best] > _EVEN_SHARE * at_beat[best]
    return 2 * bpm if is_even and 2 * bpm <= _FASTEST_EVEN_BPM else bpm, float(recurrence[best])


def _pooled(onsets: Floats, period: float) -> Floats:
    """The mean of the onsets that lie whole beats away, the nearer counting for more."""
    steps, away = np.arange(len(onsets)), np.arange(-_POOLED_BEATS, _POOLED_BEATS + 1)
    weights = np.hanning(len(away) + 2)[1:-1]
    shifted = (np.interp(steps + n * period, steps, onsets, left=0, right=0) for n in away)
    total = sum(weight * each for weight, each in zip(weights, shifted, strict=True))
    return np.asarray(total / weights.sum(), np.float32)
