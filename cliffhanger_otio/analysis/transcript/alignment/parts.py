"""Subtitles whose parts need different shifts, as when breaks were put in or taken out."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....core.spans import Mask
from ...sound.utterances import Times
from .agreement import STEP_S, TOLERATED_S, Curve, HeardSpeech
from .line_odds import LineOdds

_LONGEST_BREAK_S = 420
_SILENT_BREAK_S = 10
_MOST_SHIFTS = 48
_LINES_AT_ONCE = 32
_SAME_SHIFT_S = 2 * TOLERATED_S
_USUAL_PAUSE_S, _PAUSE_RANGE_S = 2.0, (0.3, 20.0)

# Log odds, as `LineOdds` counts them. Chance reaches x about once in exp(x) tries.
_BREAK_COST = 5.0
_NEW_SHIFT_COST = 6.0
"""Any of thousands of shifts might fit by chance. Those that are known already are few."""
_ENOUGH_TO_MOVE = 9.0
_BENEFIT_OF_THE_DOUBT = 2.5


class Part(NamedTuple):
    lines: slice
    shift_s: float


def shifts_by_part(speech: HeardSpeech, lines: Times, sure: Mask, first_guess_s: Curve) -> Curve:
    """Each line's shift. The `sure` lines are in place at the first guess, and teach the odds."""
    known_s = np.unique([0, *first_guess_s])
    odds = LineOdds(speech, (lines + first_guess_s[:, None])[sure])
    options_s = _likely_shifts_s(odds, lines, known_s)
    is_new = abs(options_s[:, None] - known_s).min(axis=1) > TOLERATED_S
    for _ in range(2):  # The first round puts right any sure lines from across a break.
        path = _best_path(odds.at(lines, options_s), options_s, _NEW_SHIFT_COST * is_new, lines)
        odds = LineOdds(speech, (lines + options_s[path, None])[sure])
    shifts_s = _without_small_steps(options_s[path])
    shifts_s = _without_weak_parts(odds, lines, shifts_s, known_s)
    return _clear_of_silent_breaks(speech, lines, _sparing_lines_as_given(odds, lines, shifts_s))


def split_into_parts(shifts_s: Curve) -> list[Part]:
    edges = [0, *(np.flatnonzero(np.diff(shifts_s)) + 1).tolist(), len(shifts_s)]
    return [Part(slice(first, end), float(shifts_s[first])) for first, end in pairwise(edges)]


def _likely_shifts_s(odds: LineOdds, lines: Times, known_s: Curve) -> Curve:
    """In order: no shift, the known ones, and those at which some run of lines fits best."""
    tried_s = np.arange(min(known_s) - _LONGEST_BREAK_S, max(known_s) + _LONGEST_BREAK_S, STEP_S)
    running, best = np.zeros(len(tried_s)), np.zeros(len(tried_s))
    for first in range(0, len(lines), _LINES_AT_ONCE):
        for row in odds.at(lines[first : first + _LINES_AT_ONCE], tried_s):
            running = np.maximum(running + row, 0)
            np.maximum(best, running, out=best)
    found_s = [0.0]
    for shift_s in known_s.tolist():
        if abs(np.array(found_s) - shift_s).min() > STEP_S:
            found_s.append(shift_s)
    for shift_s in found_s:
        best[abs(tried_s - shift_s) <= _SAME_SHIFT_S] = 0
    for _ in range(_MOST_SHIFTS):
        if best.max() >= _ENOUGH_TO_MOVE / 2:
            found_s.append(float(tried_s[best.argmax()]))
            best[abs(tried_s - found_s[-1]) <= _SAME_SHIFT_S] = 0
    return np.sort(found_s)


def _best_path(odds: Curve, options_s: Curve, entry_costs: Curve, lines: Times) -> list[int]:
    """Viterbi's algorithm: an option for each line. Breaks are costly, and keep lines in order."""
    pauses_s = lines[1:, 0] - lines[:-1, 1]
    break_costs = _BREAK_COST - np.log(np.clip(pauses_s, *_PAUSE_RANGE_S) / _USUAL_PAUSE_S)
    back_s = options_s[:, None] - options_s  # From a row's option to a column's.
    totals, origins = odds[0] - entry_costs, []
    for row, pause_s, break_cost in zip(odds[1:], pauses_s, break_costs, strict=True):
        costs = np.where(back_s > max(pause_s, 0) + _SAME_SHIFT_S, np.inf, break_cost + entry_costs)
        np.fill_diagonal(costs, 0)
        ways = totals[:, None] - costs
        origins.append(ways.argmax(axis=0))
        totals = ways.max(axis=0) + row
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return path[::-1]


def _without_small_steps(shifts_s: Curve) -> Curve:
    """Parts that differ by no more than loose timing take the shift of the longest of them."""
    values_s, counts = np.unique(shifts_s, return_counts=True)
    merged_s = shifts_s.copy()
    for value_s in values_s[np.argsort(counts)]:
        merged_s[abs(shifts_s - value_s) <= _SAME_SHIFT_S] = value_s
    return merged_s


def _without_weak_parts(odds: LineOdds, lines: Times, shifts_s: Curve, known_s: Curve) -> Curve:
    """To be moved on its own, a part must fit well there, and not merely badly where it was."""
    parts = split_into_parts(shifts_s)

    def strength(part: Part) -> float:
        return float(odds.in_place(lines[part.lines] + part.shift_s).sum())

    def is_strong(part: Part) -> bool:
        is_new = abs(known_s - part.shift_s).min() > TOLERATED_S
        return strength(part) >= (_ENOUGH_TO_MOVE if is_new else 0)

    kept = list(filter(is_strong, parts)) or [max(parts, key=strength)]
    mended_s = np.full(len(lines), kept[0].shift_s)
    for part in kept[1:]:
        mended_s[part.lines.start :] = part.shift_s
    return mended_s


def _sparing_lines_as_given(odds: LineOdds, lines: Times, shifts_s: Curve) -> Curve:
    """Where it is unclear on which side of a break a line lies, it is not moved."""
    spared_s = shifts_s.copy()
    for earlier, later in pairwise(split_into_parts(shifts_s)):
        is_added_time = later.shift_s > earlier.shift_s  # Otherwise a long pause marks the break.
        for still, moved, step in ((earlier, later, 1), (later, earlier, -1)):
            if is_added_time and abs(still.shift_s) <= TOLERATED_S:
                outwards = np.arange(len(lines))[moved.lines][::step]
                both = odds.at(lines[outwards], np.array([still.shift_s, moved.shift_s]))
                losses = np.cumsum(both[:, 1] - both[:, 0])
                unclear = np.maximum.accumulate(losses) < _BENEFIT_OF_THE_DOUBT
                spared_s[outwards[unclear]] = still.shift_s
    return spared_s


def _clear_of_silent_breaks(speech: HeardSpeech, lines: Times, shifts_s: Curve) -> Curve:
    """Where the added time is silence, a line that lies in it belongs on its other side."""
    cleared_s = shifts_s.copy()
    silences = speech.utterances.ravel()[1:-1].reshape(-1, 2)
    for earlier, later in pairwise(split_into_parts(shifts_s)):
        added_s = later.shift_s - earlier.shift_s
        if added_s < _SILENT_BREAK_S:
            continue
        before, after = lines[earlier.lines] + earlier.shift_s, lines[later.lines] + later.shift_s
        for start_s, end_s in silences[np.diff(silences)[:, 0] >= added_s - TOLERATED_S]:
            if start_s < before[-1, 0] < end_s or start_s < after[0, 1] < end_s:
                reaches_speech = before[:, 1] + added_s > end_s + TOLERATED_S
                too_early = (before[:, 0] > start_s) & reaches_speech
                too_late = (after[:, 1] < end_s) & (after[:, 0] - added_s < start_s - TOLERATED_S)
                cleared_s[earlier.lines][too_early] = later.shift_s
                cleared_s[later.lines][too_late] = earlier.shift_s
    return cleared_s
