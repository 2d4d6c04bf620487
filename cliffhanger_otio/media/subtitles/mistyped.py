"""Times with a wrong hour, minute or ten seconds, put right by the lines around them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ...core.cues import Cue
from .document import Caption, clock_time, speaking_time_s

_MINUTE_S, _HOUR_S = 60, 3600
LONGEST_LINE_S = 60
_USUAL_LINE_S = 15
_BRIEFEST_LINE_S = 0.2
_TOUCHING_S = 0.1
_OVERLAP_S = 0.5
_NEARBY_S = 10
_OUT_OF_ORDER_S = 30
_LABEL_UNTIL_S = 1
"""A broadcast file may carry its label at midnight, hours before its lines."""
_DENSE_STEP_S = 30
"""Where lines usually start farther apart than this, their order and gaps prove nothing."""
_LONGEST_SILENCE_S = 600
# A last line is stranded by a silence of this length, which is this share of all before it.
_STRANDING = ((_HOUR_S - _MINUTE_S, 0.0), (_LONGEST_SILENCE_S, 0.15), (120, 1.0))
_LINES_TO_JUDGE_A_SILENCE = 8


class Repair(NamedTuple):
    typed: Caption | Cue
    mended: Caption | Cue

    def as_in_file(self, typed_start_s: float) -> "Repair":
        """For lines that have been moved since they were read."""
        by_s = typed_start_s - self.typed.start_s
        return Repair(*(Cue(c.start_s + by_s, c.end_s + by_s, c.text) for c in self))

    def __str__(self) -> str:
        typed, mended = (f"{clock_time(c.start_s)} to {clock_time(c.end_s)}" for c in self)
        return f"the subtitle timed {typed} seems mistyped, and is read as {mended}."


def mend_times(captions: Sequence[Caption]) -> tuple[list[Caption], list[Repair]]:
    """Takes captions in the file's order, and keeps it."""
    mended = list(captions)
    for index in range(len(mended)):
        mended[index] = _with_likely_length(mended[index], *_neighbours(mended, index))
    if _is_dense([caption.start_s for caption in mended]):
        strays = [index for index in range(len(mended)) if _is_stray(mended, index)]
        starts_s = sorted(caption.start_s for caption in mended)
        for index in strays:
            if _is_stray(mended, index):  # Its neighbour may have been the one at fault.
                mended[index] = _back_in_order(mended, index, starts_s[1], starts_s[-2])
    pairs = zip(captions, mended, strict=True)
    return mended, [Repair(typed, caption) for typed, caption in pairs if typed != caption]


def mend_last_line(cues: Sequence[Cue], length_s: float) -> Repair | None:
    """A last line that is typed too late is still in order, so only its distance gives it away."""
    if not _is_dense([cue.start_s for cue in cues]):
        return None
    before, last = cues[-2:]
    silence_s, story_s = last.start_s - before.start_s, before.end_s - cues[0].start_s
    rules = _STRANDING if len(cues) >= _LINES_TO_JUDGE_A_SILENCE else _STRANDING[:1]
    if math.isfinite(length_s):
        stranded = before.start_s < length_s < last.start_s - _MINUTE_S / 2
        stranded = stranded and silence_s > _MINUTE_S
    else:
        stranded = any(silence_s > max(least_s, share * story_s) for least_s, share in rules)
    if not stranded:
        return None
    room_s = last.start_s - before.end_s + _OVERLAP_S
    # The largest digit whose change brings it close: the hour, the ten minutes, or the minute.
    units = ((_HOUR_S, _LONGEST_SILENCE_S), (10 * _MINUTE_S, 2 * _MINUTE_S), (_MINUTE_S, _MINUTE_S))
    back_s = next(room_s // unit_s * unit_s for unit_s, near_s in units if room_s % unit_s < near_s)
    mended = Cue(round(last.start_s - back_s, 6), round(last.end_s - back_s, 6), last.text)
    return Repair(last, mended) if back_s > 0 and mended.start_s < length_s else None


def _neighbours(captions: Sequence[Caption], index: int) -> tuple[Caption, Caption]:
    """Beyond either end of the file stands one that is infinitely far away."""
    before = captions[index - 1] if index else Caption(-math.inf, -math.inf, "")
    after = captions[index + 1] if index + 1 < len(captions) else Caption(math.inf, math.inf, "")
    return before, after


def _is_dense(starts_s: list[float]) -> bool:
    steps_s = [later - earlier for earlier, later in pairwise(sorted(starts_s))]
    return len(steps_s) > 1 and median_low(steps_s) < _DENSE_STEP_S


def _with_likely_length(caption: Caption, before: Caption, after: Caption) -> Caption:
    """Mends one whose start or end is wrong, keeping the time that fits between its neighbours."""
    start_s, end_s, text = caption
    shown_s, needed_s = end_s - start_s, speaking_time_s(text)
    covers_another = start_s < before.start_s or end_s > after.end_s
    longest_s = _NEARBY_S + needed_s if covers_another else max(LONGEST_LINE_S, 2 * needed_s)
    waits_for_the_next = not covers_another and abs(after.start_s - end_s) <= _TOUCHING_S
    if 0 <= shown_s <= longest_s or (waits_for_the_next and 0 < shown_s < _LONGEST_SILENCE_S):
        return caption

    def misfit(option: Caption) -> tuple[bool, bool, bool]:
        in_order = max(0, before.start_s) <= option.start_s <= after.start_s
        gap_s = min(abs(option.start_s - before.end_s), abs(after.start_s - option.end_s))
        return not in_order, gap_s > _LONGEST_SILENCE_S, gap_s > _NEARBY_S

    length_s = _meant_length_s(shown_s, needed_s)
    from_start = Caption(start_s, round(start_s + length_s, 6), text)
    from_end = Caption(round(end_s - length_s, 6), end_s, text)
    return min(from_start, from_end, key=misfit) if from_end.start_s >= 0 else from_start


def _meant_length_s(shown_s: float, needed_s: float) -> float:
    """A wrong digit leaves the smaller ones right."""
    limits = (
        (_HOUR_S, LONGEST_LINE_S / 2),
        (_MINUTE_S, max(_USUAL_LINE_S, 2 * needed_s)),
        (10, 2 * needed_s),
    )
    for unit_s, longest_s in limits:
        if not 0 < shown_s < unit_s and _BRIEFEST_LINE_S < shown_s % unit_s <= longest_s:
            return shown_s % unit_s
    return needed_s


def _is_stray(captions: Sequence[Caption], index: int) -> bool:
    """Whether it alone is out of order, or is a first line that lies hours before the second."""
    start_s = captions[index].start_s
    before, after = _neighbours(captions, index)
    if index == 0:  # With no line before it, the next two must agree.
        leads_s = [caption.start_s - start_s for caption in captions[1:3]]
        is_a_label = start_s < _LABEL_UNTIL_S
        return max(leads_s) <= -_OUT_OF_ORDER_S or (min(leads_s) >= _HOUR_S and not is_a_label)
    around = [
        c.start_s for c in captions[max(0, index - 2) : index + 3] if c is not captions[index]
    ]
    in_order = before.start_s - _OUT_OF_ORDER_S < start_s < after.start_s + _OUT_OF_ORDER_S
    return not in_order and around == sorted(around)


def _back_in_order(
    captions: Sequence[Caption], index: int, opening_s: float, closing_s: float
) -> Caption:
    """Moved by whole hours or minutes, if that puts it snugly between its neighbours.

    Otherwise it was added out of turn and stays, unless it lies far outside all the others.
    """
    start_s, end_s, text = captions[index]
    before, after = _neighbours(captions, index)
    earliest_s = max(0, before.end_s - _OVERLAP_S) - start_s
    latest_s = after.start_s + _OVERLAP_S - end_s
    is_outside = not opening_s - _LONGEST_SILENCE_S < start_s < closing_s + _OUT_OF_ORDER_S

    def moved(by_s: float) -> Caption:
        return Caption(round(start_s + by_s, 6), round(end_s + by_s, 6), text)

    for unit_s, near_s in ((_HOUR_S, _LONGEST_SILENCE_S), (_MINUTE_S, _NEARBY_S)):
        if index:
            by_s = math.ceil(earliest_s / unit_s) * unit_s
        else:
            by_s = math.floor(latest_s / unit_s) * unit_s
        is_near = min(by_s - earliest_s if index else math.inf, latest_s - by_s) < near_s
        if earliest_s <= by_s <= latest_s and (is_near or (is_outside and unit_s == _MINUTE_S)):
            return moved(by_s)
    if not is_outside:
        return captions[index]
    return moved(before.end_s - start_s if index else max(-start_s, after.start_s - end_s))
