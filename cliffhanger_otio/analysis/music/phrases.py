"""Grouping beats into bars and phrases, by where the harmony and the timbre change."""

import numpy as np

from ...core.spans import Floats
from .pulse import BARS_IN_A_PHRASE, Pulse, Seconds
from .spectra import STEP_S, Spectra

_LEAD_OF_THREE = 0.1
"""How much more its bar lines must stand out, for music to be taken as in three."""
_LEAD_OF_FIRST = 0.05
"""Most music starts on a bar, and on a phrase."""
_UNCHANGED = 0.05
_WORTH_OF_COUNT = 0.6
"""Of lying whole phrases from the other phrases' ends, against that of a change in the sound."""


def phrased(beats_s: Seconds, spectra: Spectra) -> Pulse:
    sounds = _sounds(beats_s, spectra)
    in_four, in_three = (_strongest(_change(sounds, 2) + _change(sounds, n), n) for n in (4, 3))
    is_in_three = in_three[1] > in_four[1] + _LEAD_OF_THREE
    metre, first = (3, in_three[0]) if is_in_three else (4, in_four[0])
    bars = np.arange(first, len(beats_s), metre)
    of_bars = _unit(np.add.reduceat(sounds, bars))
    if beats_s[bars[-1]] / STEP_S > len(spectra.mel_db) - 2:
        of_bars[-1] = of_bars[0]  # It stops on a bar line, so it was made to start again.
    change = _change(of_bars, 2) + _change(of_bars, BARS_IN_A_PHRASE)
    first_phrase, _ = _strongest(change, BARS_IN_A_PHRASE)
    is_counted = np.arange(len(bars)) % BARS_IN_A_PHRASE == first_phrase
    unusual = np.maximum(change - np.median(change), 0)
    phrasing = _WORTH_OF_COUNT * is_counted
    phrasing += (1 - _WORTH_OF_COUNT) * unusual / (unusual.max() + _UNCHANGED)
    return Pulse(beats_s, bars, phrasing.astype(np.float32), of_bars)


def _sounds(beats_s: Seconds, spectra: Spectra) -> Floats:
    """From each beat to the next."""
    last = len(spectra.mel_db) - 1
    starts = np.minimum(np.round(beats_s / STEP_S).astype(int), last)
    edges = np.append(starts, min(last, 2 * starts[-1] - starts[-2]))
    parts = (np.add.reduceat(rows, edges)[:-1] for rows in (spectra.chroma, spectra.mel_db))
    return _unit(np.hstack([_unit(part) for part in parts]))


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))


def _change(rows: Floats, reach: int) -> Floats:
    """How far the mean of so many rows from each one on is from that of those before it."""
    sums = np.cumulative_sum(rows, axis=0, dtype=np.float64, include_initial=True)
    at = np.arange(reach, len(rows) - reach + 1)
    distances = np.linalg.norm(sums[at + reach] - 2 * sums[at] + sums[at - reach], axis=1) / reach
    change = np.full(len(rows), np.median(distances) if len(at) else 0, np.float32)
    change[at] = distances
    return change


def _strongest(change: Floats, period: int) -> tuple[int, float]:
    """The place in each period at which most changes, and how far that stands out."""
    means = np.array([change[first::period].mean() for first in range(min(period, len(change)))])
    leads = (means - change.mean()) / (change.mean() + _UNCHANGED)
    first = int(np.argmax(leads + _LEAD_OF_FIRST * (np.arange(len(leads)) == 0)))
    return first, float(leads[first])
