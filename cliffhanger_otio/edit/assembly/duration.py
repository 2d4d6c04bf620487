"""Meeting a slot to the frame, by choosing clips and moving their edges within their room."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...core.timecode import Span, frames_at
from ..candidates.edges import Room
from .selection import Pick

_SOLVED_S = 90
_FEWEST_CONSIDERED = 60
_COST_OF_STRAIN = 0.25


def fit(picks: Sequence[Pick], frames: int, rate: Fraction) -> list[Pick]:
    """The set of most merit that fills `frames` at `rate`, or else comes closest from below.

    Empty if the kept picks cannot fit, or if nothing does.
    """
    lengths = np.cumsum([_on_timeline(pick, pick.span.frames, rate) for pick in picks])
    # Of a long cut, only the last minute and a half need be searched for.
    settled = int(np.searchsorted(lengths, frames - int(_SOLVED_S * rate)))
    left = frames - (int(lengths[settled - 1]) if settled else 0)
    enough = int(np.searchsorted(lengths, frames + 2 * left)) + 1
    kept = sum(pick.kept for pick in picks)
    pool = picks[: max(enough, settled + _FEWEST_CONSIDERED, kept)]
    rooms = _rooms(pool)

    best = np.full(left + 1, -np.inf)
    best[0] = 0
    steps = []
    for pick, room in zip(pool[settled:], rooms[settled:], strict=True):
        choices = _choices(pick, room, rate)
        after = np.full(left + 1, -np.inf) if pick.kept else best.copy()
        taken = np.zeros(left + 1, np.int32)
        for length, (gain, _) in choices.items():
            if length <= left:
                totals = best[: left + 1 - length] + gain
                better = totals > after[length:]
                after[length:][better], taken[length:][better] = totals[better], length
        best = after
        steps.append((pick, choices, taken))
    if not np.isfinite(best).any():
        return []

    chosen, filled = [], int(np.flatnonzero(np.isfinite(best))[-1])
    for pick, choices, taken in reversed(steps):
        if length := int(taken[filled]):
            chosen.append(replace(pick, span=choices[length][1]))
            filled -= length
    return [*pool[:settled], *reversed(chosen)]


def _rooms(pool: Sequence[Pick]) -> list[Room]:
    """Each pick's room, less its neighbours' halves of the gaps, and what is ruled out."""
    rooms = {}
    story = sorted(pool, key=lambda pick: (pick.episode_number, pick.span))
    for earlier, pick, later in zip([None, *story], story, [*story[1:], None], strict=False):
        start, end = pick.bounds
        if earlier and earlier.ranking is pick.ranking:
            start = max(start, (earlier.span.end + pick.span.start) // 2)
        if later and later.ranking is pick.ranking:
            end = min(end, (pick.span.end + later.span.start) // 2)
        rooms[pick] = pick.candidate.room.within(Span(start, end))
    return [rooms[pick] for pick in pool]


def _choices(pick: Pick, room: Room, rate: Fraction) -> dict[int, tuple[float, Span]]:
    """For each length that a pick can take on the timeline, what that is worth, and its span."""
    lengths, starts, strain = room.options()
    easiest_first = np.argsort(strain, kind="stable")
    _, firsts = np.unique(lengths[easiest_first], return_index=True)
    choices = {}
    for row in easiest_first[np.sort(firsts)[::-1]].tolist():
        length = _on_timeline(pick, int(lengths[row]), rate)
        earning = min(length, _on_timeline(pick, pick.span.frames, rate))
        gain = pick.merit**3 * (earning - _COST_OF_STRAIN * float(strain[row] - strain.min()))
        choices[length] = gain, Span(int(starts[row]), int(starts[row] + lengths[row]))
    return choices


def _on_timeline(pick: Pick, frames: int, rate: Fraction) -> int:
    return frames_at(frames, pick.ranking.episode.rate, rate)
