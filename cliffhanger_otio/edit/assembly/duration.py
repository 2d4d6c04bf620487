"""Meeting a slot to the frame, by choosing clips and moving their edges within their leeway."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...core.timecode import Span, frames_at
from ..candidates.edges import Leeway
from .selection import Contender

_SOLVED_S = 90
_FEWEST_CONSIDERED = 60
_COST_OF_STRAIN = 0.25


def fit(contenders: Sequence[Contender], frames: int, rate: Fraction) -> list[Contender]:
    """The set of most merit that fills `frames` at `rate`, or else comes closest from below.

    Empty if the kept ones cannot fit, or if nothing does.
    """
    lengths = np.cumsum([each.length_at(rate) for each in contenders])
    # Of a long cut, only the last minute and a half need be searched for.
    settled = int(np.searchsorted(lengths, frames - int(_SOLVED_S * rate)))
    left = frames - (int(lengths[settled - 1]) if settled else 0)
    enough = int(np.searchsorted(lengths, frames + 2 * left)) + 1
    kept = sum(each.kept for each in contenders)
    pool = contenders[: max(enough, settled + _FEWEST_CONSIDERED, kept)]
    leeways = _leeways(pool)

    best = np.full(left + 1, -np.inf)
    best[0] = 0
    steps = []
    for each, leeway in zip(pool[settled:], leeways[settled:], strict=True):
        choices = _choices(each, leeway, rate)
        after = np.full(left + 1, -np.inf) if each.kept else best.copy()
        taken = np.zeros(left + 1, np.int32)
        for length, (gain, _) in choices.items():
            if length <= left:
                totals = best[: left + 1 - length] + gain
                better = totals > after[length:]
                after[length:][better], taken[length:][better] = totals[better], length
        best = after
        steps.append((each, choices, taken))
    if not np.isfinite(best).any():
        return []

    chosen, filled = [], int(np.flatnonzero(np.isfinite(best))[-1])
    for each, choices, taken in reversed(steps):
        if length := int(taken[filled]):
            chosen.append(replace(each, span=choices[length][1]))
            filled -= length
    return [*pool[:settled], *reversed(chosen)]


def _leeways(pool: Sequence[Contender]) -> list[Leeway]:
    """Each one's leeway, less its neighbours' halves of the gaps, and what is ruled out."""
    leeways = {}
    story = sorted(pool, key=Contender.story_order)
    for earlier, each, later in zip([None, *story], story, [*story[1:], None], strict=False):
        start, end = each.bounds
        if earlier and earlier.ranking is each.ranking:
            start = max(start, (earlier.span.end + each.span.start) // 2)
        if later and later.ranking is each.ranking:
            end = min(end, (each.span.end + later.span.start) // 2)
        leeways[each] = each.ranking.leeways[each.segment.id].within(Span(start, end))
    return [leeways[each] for each in pool]


def _choices(contender: Contender, leeway: Leeway, rate: Fraction) -> dict[int, tuple[float, Span]]:
    """For each length that it can take on the timeline, what that is worth, and its span."""
    lengths, starts, strain = leeway.options()
    easiest_first = np.argsort(strain, kind="stable")
    _, firsts = np.unique(lengths[easiest_first], return_index=True)
    choices = {}
    for row in easiest_first[np.sort(firsts)[::-1]].tolist():
        length = frames_at(int(lengths[row]), contender.ranking.episode.rate, rate)
        earning = min(length, contender.length_at(rate))
        gain = contender.merit**3 * (earning - _COST_OF_STRAIN * float(strain[row] - strain.min()))
        choices[length] = gain, Span(int(starts[row]), int(starts[row] + lengths[row]))
    return choices
