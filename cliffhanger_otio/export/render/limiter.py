"""A look-ahead limiter, as a gain for each millisecond, so that stems can share it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from ...core.spans import Floats
from ...media.seek import PLAYBACK_SAMPLE_RATE

STEP_SAMPLES = PLAYBACK_SAMPLE_RATE // 1000

_OVERSAMPLING = 4
_CHUNK_SAMPLES, _MARGIN_SAMPLES = 10 * PLAYBACK_SAMPLE_RATE, STEP_SAMPLES
_ATTACK_STEPS = 5
_NOTHING = 1e-9


def peaks_db(sound: Floats, *, true: bool) -> Floats:
    """The highest in each step, of channels by samples. A true peak may lie between samples."""
    peaks, times = [], _OVERSAMPLING if true else 1
    for start in range(0, sound.shape[1], _CHUNK_SAMPLES):
        before = min(start, _MARGIN_SAMPLES)
        length = min(_CHUNK_SAMPLES, sound.shape[1] - start)
        wide = sound[:, start - before : start + length + _MARGIN_SAMPLES]
        if true:
            from scipy.signal import resample_poly

            wide = resample_poly(wide, times, 1, 1)
        heights = np.abs(wide[:, before * times : (before + length) * times]).max(axis=0)
        peaks.append(np.maximum.reduceat(heights, range(0, len(heights), STEP_SAMPLES * times)))
    return np.asarray(20 * np.log10(np.maximum(np.concatenate(peaks), _NOTHING)), np.float32)


def reduction_db(excess_db: Floats, release_db_a_second: float) -> Floats:
    """A smooth curve that takes off at least the excess, in each step and beside it."""
    needed = _around(np.maximum(excess_db, 0), _ATTACK_STEPS + 2).max(axis=0)
    recovered = np.arange(len(needed)) * release_db_a_second * STEP_SAMPLES / PLAYBACK_SAMPLE_RATE
    released = np.maximum.accumulate(needed + recovered) - recovered
    return np.asarray(_around(released, _ATTACK_STEPS).mean(axis=0), np.float32)


def _around(curve: ArrayLike, steps: int) -> NDArray[np.floating]:
    """A column for each step, of an odd number of steps centred on it."""
    return sliding_window_view(np.pad(curve, steps // 2, "edge"), np.size(curve))


def gains_between(curve_db: Floats, start: int, end: int) -> Floats:
    """The factor for each of those samples."""
    first, last = max(0, start // STEP_SAMPLES - 1), min(len(curve_db), end // STEP_SAMPLES + 2)
    middles = (np.arange(first, last) + 0.5) * STEP_SAMPLES
    factors = 10 ** (curve_db[first:last] / 20)
    return np.asarray(np.interp(np.arange(start, end), middles, factors), np.float32)
