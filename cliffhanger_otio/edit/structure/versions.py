"""A promo for each slot, in which each shorter one is a cut-down of the longer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...core.timecode import Span
from ..assembly.selection import Contender
from ..options import Order
from .bites import Bite, gather_bites
from .outline import Outline, outline
from .timing import SOLVED_S, Faults, Slot, Spans, faults, timed

_FEWEST_CONSIDERED = 50
_FEWEST_OF_AN_EPISODE = 4
_HOOKS_TRIED = 4


def promos(contenders: Sequence[Contender], slots: Sequence[Slot], order: Order) -> list[Spans]:
    """`slots` come longest first, and so do the promos."""
    versions: list[Spans] = [{}]
    for spans in reversed(_nested(contenders, slots, order)):
        versions.insert(0, _run_together(spans, shorter=versions[0]))
    return versions[:-1]


def _nested(contenders: Sequence[Contender], slots: Sequence[Slot], order: Order) -> list[Spans]:
    """The longest is best made for itself. Failing that, its ends are chosen to suit them all."""
    longest_s, shortest_s = slots[0].seconds, slots[-1].seconds
    outlined = partial(outline, _considered(contenders, longest_s), longest_s, order)
    attempts: dict[Faults, list[Spans]] = {}
    tried = set()

    def succeeds(plan: Outline, first: int) -> bool:
        if (way := (plan.hook, plan.button, first)) not in tried:
            tried.add(way)
            versions = _outward(plan, slots, first)
            each = (faults(spans, plan, slot) for spans, slot in zip(versions, slots, strict=True))
            attempts.setdefault(Faults._make(map(sum, zip(*each, strict=True))), versions)
        return not any(min(attempts))

    failed_hooks: list[Bite] = []
    is_done = succeeds(outlined(ends_for_s=longest_s), 0)
    while not is_done and len(failed_hooks) < _HOOKS_TRIED:
        plan = outlined(ends_for_s=shortest_s, failed_hooks=failed_hooks)
        if failed_hooks and not plan.hook:
            break
        is_done = any(succeeds(plan, first) for first in range(len(slots)))
        # Where the pictures are all alike, only a hook that runs on into the button would do.
        best = min(attempts)
        if not plan.hook or best.jumps or not (best.lost_hooks or best.beats_owed):
            break
        failed_hooks.append(plan.hook)
    return attempts[min(attempts)]


def _outward(plan: Outline, slots: Sequence[Slot], first: int) -> list[Spans]:
    """The shorter ones are cut down from the first, and the longer ones built around it."""
    versions = [timed(plan, slots[first])]
    for slot in slots[first + 1 :]:
        versions.append(timed(replace(plan, bites=list(versions[-1])), slot))
    for slot in reversed(slots[:first]):
        versions.insert(0, timed(plan, slot, required=versions[0]))
    return versions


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
