"""A promo for each slot, in which each shorter one is a cut-down of the longer."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.timecode import Span
from ..assembly.selection import Contender
from ..options import Order
from .bites import Bite, gather_bites
from .outline import Outline, outline
from .timing import SOLVED_S, Slot, Spans, faults, timed

_FEWEST_CONSIDERED = 50
_FEWEST_OF_AN_EPISODE = 4


def promos(contenders: Sequence[Contender], slots: Sequence[Slot], order: Order) -> list[Spans]:
    """`slots` come longest first, and so do the promos."""
    versions: list[Spans] = [{}]
    for spans in reversed(_nested(contenders, slots, order)):
        versions.insert(0, _run_together(spans, shorter=versions[0]))
    return versions[:-1]


def _nested(contenders: Sequence[Contender], slots: Sequence[Slot], order: Order) -> list[Spans]:
    longest_s, shortest_s = slots[0].seconds, slots[-1].seconds
    bites = _considered(contenders, longest_s)
    whole = outline(bites, longest_s, order, ends_for_s=longest_s)
    downward = [timed(whole, slots[0])]
    for slot in slots[1:]:
        downward.append(timed(replace(whole, bites=list(downward[-1])), slot))
    faults_downward = _all_faults(downward, whole, slots)
    if len(slots) == 1 or not any(faults_downward):
        return downward
    # The longest holds no clips that make a sound shorter one, so build it around some that do.
    whole = outline(bites, longest_s, order, ends_for_s=shortest_s)
    upward = [timed(whole, slots[-1])]
    for slot in reversed(slots[:-1]):
        upward.insert(0, timed(whole, slot, required=upward[0]))
    return upward if _all_faults(upward, whole, slots) < faults_downward else downward


def _run_together(spans: Spans, shorter: Spans) -> Spans:
    """Bites that came to meet inside one shot are one clip, unless that loses an id in use."""
    named = {bite.lead for bite in (*shorter, *(bite for bite in spans if bite.lead.kept))}
    joined: Spans = {}
    for bite, span in spans.items():
        footage = bite.episode.footage
        if joined and footage and span.start not in footage.shots:
            earlier, (start, end) = next(reversed(joined.items()))
            both = Bite(earlier.parts + bite.parts)
            loses_an_id = {earlier.lead, bite.lead} & named - {both.lead}
            if earlier.ranking is bite.ranking and end == span.start and not loses_an_id:
                del joined[earlier]
                bite, span = both, Span(start, span.end)
        joined[bite] = span
    return joined


def _all_faults(versions: Sequence[Spans], plan: Outline, slots: Sequence[Slot]) -> list[int]:
    each = (faults(spans, plan, slot) for spans, slot in zip(versions, slots, strict=True))
    return list(map(sum, zip(*each, strict=True)))


def _considered(contenders: Sequence[Contender], slot_s: float) -> list[Bite]:
    """Enough of the best to leave a choice, with some from every episode."""
    bites: list[Bite] = []
    left_s = slot_s + 2 * min(slot_s, SOLVED_S)
    wanted = {contender.ranking: _FEWEST_OF_AN_EPISODE for contender in contenders}
    for bite in gather_bites(contenders, slot_s):
        is_short_of_choice = left_s > 0 or len(bites) < _FEWEST_CONSIDERED
        if is_short_of_choice or bite.lead.kept or wanted[bite.ranking] > 0:
            bites.append(bite)
            left_s -= bite.seconds
            wanted[bite.ranking] -= 1
        elif max(wanted.values()) <= 0:
            break
    return bites
