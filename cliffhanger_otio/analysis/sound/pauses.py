"""The places where speech can be cut: silences, and dips between words."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.spans import Floats, Ints, Mask, moving_mean, runs, to_mask
from ...core.timecode import Span, to_frames
from ..episode import Sound

_LIKELY, _CERTAIN = 0.3, 0.5
_SILENCE_S = 0.2
"""The detector bridges anything shorter, and the closure before a p or a t is nearly as long."""
_LONG_SILENCE_S, _WORTH_OF_LENGTH = 1, 0.6
_SOFT_START_S, _SOFT_END_S, _OVER_FLOOR_DB = 0.24, 0.2, 12
_DETECTOR_EARLY_S, _DETECTOR_LATE_S = 0.06, 0.12
"""It hears a voice start a little late, and stop later still."""
_SYLLABLE_S, _WORD_S, _DEEP_DB = 0.12, 0.3, 25
_ONTO_A_CUT_S, _FAINT_DB, _UNDER_A_WORD_DB = 0.2, 15, 4


@dataclass(frozen=True, eq=False)
class Pauses:
    """In order and apart. A dip has no length, and there is one pause at each end of the file."""

    starts: Ints
    ends: Ints
    clarity: Floats
    """Up to 1 for a dip, by its depth, and more for a silence, by its length."""


def voiced_frames(sound: Sound) -> Mask:
    likely = runs(sound.speech > _LIKELY)
    certain = np.cumulative_sum(sound.speech > _CERTAIN, include_initial=True)
    return to_mask((s for s in likely if certain[s.end] > certain[s.start]), len(sound.speech))


def find_pauses(
    voiced: Mask, loudness_db: Floats, rate: Fraction, *, cuts: Ints, breaks: Iterable[int]
) -> Pauses:
    """A silence reaches to one of the picture's `cuts` if only a faint sound lies between.

    `breaks` are frames at which one recording gives way to another.
    """
    frames, count = partial(to_frames, rate=rate), len(voiced)
    level = moving_mean(loudness_db, frames(0.04))
    silences = [s for s in runs(~voiced) if s.frames >= frames(_SILENCE_S)]
    # One value for each place between two frames.
    silent = np.zeros(count + 1, dtype=bool)
    for silence in silences:
        start, end = _without_soft_sounds(silence, level, rate)
        silent[start : end + 1] = True
    silent[[0, count]] = True
    reach = frames(_ONTO_A_CUT_S)
    loudest = _highest(level, frames(2 * _WORD_S), frames(2 * _WORD_S))
    breaks = set(breaks)
    for cut in sorted({*cuts.tolist(), *breaks}):
        first = max(0, cut - reach)
        for near in (first + np.flatnonzero(silent[first : cut + reach + 1])).tolist():
            low, high = sorted((near, cut))
            if cut in breaks or (level[low:high] < loudest[cut] - _FAINT_DB).all():
                silent[low : high + 1] = True
        silent[cut] |= cut in breaks
    depth = _dips(voiced, level, rate)
    depth[_highest(silent, frames(_SYLLABLE_S), frames(_SYLLABLE_S)) > 0] = 0
    _move_onto_cuts(depth, cuts, level, frames(_SYLLABLE_S))
    dips = np.flatnonzero(depth * ~silent)
    starts, ends = np.array(runs(silent)).T - [[0], [1]]
    lengths = np.minimum((ends - starts) / float(_LONG_SILENCE_S * rate), 1)
    order = np.argsort(np.append(starts, dips))
    return Pauses(
        starts=np.append(starts, dips)[order],
        ends=np.append(ends, dips)[order],
        clarity=np.append(1 + _WORTH_OF_LENGTH * lengths, depth[dips])[order].astype(np.float32),
    )


def _without_soft_sounds(silence: Span, level: Floats, rate: Fraction) -> Span:
    """Less the breathy start or end of a word, which the detector misses."""
    inside = level[silence.slice]
    is_loud = np.append(inside > np.sort(inside)[len(inside) // 5] + _OVER_FLOOR_DB, False)
    tail = min(int(is_loud.argmin()), to_frames(_SOFT_END_S, rate))
    head = int(np.append(is_loud[-2::-1], False).argmin())
    head = min(max(head, to_frames(_DETECTOR_EARLY_S, rate)), to_frames(_SOFT_START_S, rate))
    start = silence.start + tail * (silence.start > 0)
    end = silence.end - head * (silence.end < len(level))
    quietest = silence.start + int(inside.argmin())
    return Span(start, end) if start <= end else Span(quietest, quietest)


def _dips(voiced: Mask, level: Floats, rate: Fraction) -> Floats:
    """For each place between two frames: 0, or at the foot of a dip, how clear that is."""
    frames = partial(to_frames, rate=rate)
    padded = np.pad(level, 1, mode="edge")
    between = (padded[:-1] + padded[1:]) / 2
    near, word = max(1, frames(_SYLLABLE_S)), max(1, frames(_WORD_S))
    is_foot = -between >= _highest(-between, near, near)
    depth_db = np.minimum(_highest(between, word, 0), _highest(between, 0, word)) - between
    falters = _highest(np.append(~voiced, False), 0, frames(_DETECTOR_LATE_S))
    clarity = 0.7 * np.minimum(depth_db / _DEEP_DB, 1) + 0.3 * falters
    return np.where(is_foot & (depth_db > 0), clarity, 0).astype(np.float32)


def _move_onto_cuts(depth: Floats, cuts: Ints, level: Floats, reach: int) -> None:
    """A dip beside a cut belongs on it, unless the voice is up again by then."""
    for cut in cuts.tolist():
        first = max(0, cut - reach)
        dip = first + int(depth[first : cut + reach + 1].argmax())
        if depth[dip] and dip != cut:
            low, high = sorted((dip, cut))
            peak = level[max(0, low - 2 * reach) : high + 2 * reach].max()
            if level[low:high].max() < peak - _UNDER_A_WORD_DB:
                depth[cut], depth[dip] = depth[dip], 0


def _highest(values: Floats | Mask, before: int, after: int) -> Floats:
    padded = np.pad(values.astype(np.float32), (before, after), mode="edge")
    return np.asarray(sliding_window_view(padded, len(values)).max(axis=0))
