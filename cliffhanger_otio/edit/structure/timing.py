"""Giving an outline its lengths, so that it meets a slot with cuts that can be watched."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from ...core.timecode import Span, frames_at, to_frames, to_seconds
from ..assembly.slot import Berth, fill, kept_apart, takes_of
from ..candidates.edges import Leeway
from .bites import LONGEST_BITE_S, Bite
from .looks import ALIKE, Look, jumps, shot_at
from .outline import Outline, front_runners
from .wording import need_of_context

Spans = dict[Bite, Span]
"""In playing order."""

# Costs are in seconds of a front-runner, as an outline's claims are.
_COST_OF_JUMP, _COST_OF_LIKENESS, _COST_OF_ONE_EPISODE = 40.0, 30.0, 1.5
_COST_OF_A_POOR_OPENING, _COST_OF_A_LONG_LULL = 3.0, 1.5
_COSTS_OF_A_BITE = (0.4, 1.2, 2.5)
"""Tried in turn, until the bites are as few as a real preview's."""
_SLOT_FOR_A_BITE_S = 30 / 7
_SHARE_BEYOND_LONGEST = 0.5
_COST_OF_HALF_AN_EXCHANGE = 10.0
_WAYS, _WAYS_WITH_BEATS = [(True, 1), (False, 1)], [(True, 1), (True, 4), (False, 4), (False, 16)]
"""Tried in turn: whether clips keep to their own shots, and how much a beat counts."""
_HOLD_ON_BUTTON_S = 0.3
_FIRST_SHOT_S, _QUICKEST_SHOT_S, _LAST_SHOT_S = 3.0, 1.5, 3.5
_COST_OF_LINGERING, _COST_OF_HURRYING = 0.3, 0.4
SOLVED_S = 90
"""Of a longer slot, all but this much is simply given to the best bites."""


class Slot(NamedTuple):
    """The part of a timeline that clips fill."""

    frames: int
    rate: Fraction
    beats: Sequence[int] = ()

    @property
    def seconds(self) -> float:
        return to_seconds(self.frames, self.rate)

    def lengths(self, spans: Spans) -> list[int]:
        return [frames_at(s.frames, bite.episode.rate, self.rate) for bite, s in spans.items()]

    def shortfall(self, spans: Spans) -> int:
        return self.frames - sum(self.lengths(spans))


class Faults(NamedTuple):
    """The worst first."""

    frames_off: int
    lost_buttons: int
    jumps: int
    lost_hooks: int
    beats_owed: int


def timed(plan: Outline, slot: Slot, required: Collection[Bite] = ()) -> Spans:
    """A clip shows no more shots than its ranked segment does, unless the slot needs that."""
    attempts: dict[Faults, Spans] = {}
    for is_tidy, beat_weight in _WAYS_WITH_BEATS if slot.beats else _WAYS:
        spans = _timed(plan, slot, required, is_tidy=is_tidy, beat_weight=beat_weight)
        found = faults(spans, plan, slot)
        if not any(found):
            return spans
        attempts.setdefault(found, spans)
    return attempts[min(attempts)]


def faults(spans: Spans, plan: Outline, slot: Slot) -> Faults:
    pieces = [(bite.episode, span) for bite, span in spans.items()]
    return Faults(
        frames_off=abs(slot.shortfall(spans)),
        lost_buttons=plan.button is not None and plan.button not in spans,
        jumps=sum(map(jumps, pieces, pieces[1:])),
        lost_hooks=plan.button is not None and plan.hook not in spans,
        beats_owed=_beats_owed(spans, slot),
    )


def _beats_owed(spans: Spans, slot: Slot) -> int:
    """How many more cuts are to land on a beat: half of those out of a line, and all the rest."""
    if not slot.beats:
        return 0
    is_off = ~np.isin(np.cumsum(slot.lengths(spans))[:-1], slot.beats)
    is_spoken = np.array([bool(bite.text) for bite in spans], bool)[:-1]
    return int(is_off[~is_spoken].sum() + max(0, is_off[is_spoken].sum() - is_spoken.sum() // 2))


def _timed(
    plan: Outline, slot: Slot, required: Collection[Bite], *, is_tidy: bool, beat_weight: float
) -> Spans:
    bites = plan.bites
    leeways = [_within_its_shots(bite) if is_tidy else bite.leeway for bite in bites]
    leeways = kept_apart([b.span for b in bites], [b.ranking for b in bites], leeways)
    clash = cache(_Clashes(plan, leeways))
    fixed = {*required, *(bite for bite in bites if bite.lead.kept)}
    fixed |= _settled(plan, slot, clash)
    berths = [
        _berth(bite, leeway, aim_s, plan, slot.rate, is_required=bite in fixed)
        for bite, leeway, aim_s in zip(bites, leeways, _aims_s(plan), strict=True)
    ]
    for cost in _COSTS_OF_A_BITE:
        priced = [berth if berth.is_wordless else berth.costing(cost) for berth in berths]
        filled = fill(priced, slot.frames, slot.beats, clash, beat_weight)
        spans = {bites[place]: span for place, span in filled.items()}
        is_few = sum(bool(bite.text) for bite in spans) <= ceil(slot.seconds / _SLOT_FOR_A_BITE_S)
        if is_few or slot.seconds > SOLVED_S:
            break
    return spans


def _within_its_shots(bite: Bite) -> Leeway:
    footage, leeway = bite.episode.footage, bite.leeway
    if footage is None:
        return leeway
    first, last = shot_at(footage, bite.span.start), shot_at(footage, bite.span.end - 1)
    return leeway.within(Span(first.start, last.end))


class _Clashes:
    """The cost of one bite following another, wherever their edges fall."""

    def __init__(self, plan: Outline, leeways: Sequence[Leeway]) -> None:
        self._plan, bites = plan, plan.bites
        pairs = list(zip((bite.episode for bite in bites), leeways, strict=True))
        self._heads = [Look.of(episode, leeway.starts) for episode, leeway in pairs]
        self._tails = [Look.of(episode, leeway.ends - 1) for episode, leeway in pairs]
        self._middles = [Look.of(bite.episode, [sum(bite.span) // 2]) for bite in bites]
        self._has_episodes = len({bite.episode for bite in bites}) > 1
        planned = [place for place, bite in enumerate(bites) if bite.planned is not None]
        self._replies = {a: b for a, b in pairwise(planned) if bites[a].is_planned_with(bites[b])}

    def __call__(self, earlier: int, later: int) -> float:
        halves = (earlier in self._replies) + (later in self._replies.values())
        is_parted = self._replies.get(earlier) != later
        return self._of_pair(earlier, later) + _COST_OF_HALF_AN_EXCHANGE * halves * is_parted

    def _of_pair(self, earlier: int, later: int) -> float:
        plan, bite = self._plan, self._plan.bites[later]
        is_a_lull = plan.is_spoken and not bite.text
        if earlier < 0:
            need = need_of_context(bite.text) if bite.text and bite is not plan.hook else 0
            return _COST_OF_A_POOR_OPENING * (need + is_a_lull)
        tail, head = self._tails[earlier], self._heads[later]
        if tail.shares_a_shot(head):
            return _COST_OF_JUMP
        if max(tail.likeness(head), self._middles[earlier].likeness(self._middles[later])) >= ALIKE:
            return _COST_OF_LIKENESS
        is_one_episode = self._has_episodes and tail.episode is head.episode
        is_a_long_lull = is_a_lull and not plan.bites[earlier].text
        return _COST_OF_ONE_EPISODE * is_one_episode + _COST_OF_A_LONG_LULL * is_a_long_lull


def _settled(plan: Outline, slot: Slot, clash: Callable[[int, int], float]) -> set[Bite]:
    best_first = sorted(plan.bites, key=lambda bite: (not bite.lead.kept, -plan.worths[bite]))
    best = set(front_runners(best_first, slot.seconds - SOLVED_S))
    places: list[int] = []
    for place, bite in enumerate(plan.bites):
        if bite in best and not (places and clash(places[-1], place) >= _COST_OF_LIKENESS):
            places.append(place)
    return {plan.bites[place] for place in places}


def _aims_s(plan: Outline) -> list[float]:
    """A line takes its time. Wordless shots quicken toward the last one, which is held."""
    paces_s = np.linspace(_FIRST_SHOT_S, _QUICKEST_SHOT_S, len(plan.bites)).tolist()
    aims_s = []
    for bite, pace_s in zip(plan.bites, paces_s, strict=True):
        if bite.text:
            aims_s.append(bite.seconds + _HOLD_ON_BUTTON_S * (bite is plan.button))
        else:
            aims_s.append(_LAST_SHOT_S if bite is plan.button else pace_s)
    return aims_s


def _berth(
    bite: Bite, leeway: Leeway, aim_s: float, plan: Outline, rate: Fraction, *, is_required: bool
) -> Berth:
    def worth(seconds: float) -> float:
        wanted_s = min(seconds, aim_s)
        earning_s = wanted_s - (1 - _SHARE_BEYOND_LONGEST) * max(0, wanted_s - LONGEST_BITE_S)
        lingering = _COST_OF_LINGERING * (seconds - wanted_s)
        hurrying = 0 if bite.text else _COST_OF_HURRYING * (aim_s - wanted_s)
        return plan.claims[bite] + plan.worths[bite] * earning_s - lingering - hurrying

    own_rate = bite.episode.rate
    if not bite.text:
        leeway = replace(leeway, ideal=_best_part(bite, to_frames(aim_s, own_rate)))
    return Berth(
        takes=takes_of(leeway, own_rate, rate, worth),
        natural=frames_at(bite.span.frames, own_rate, rate),
        is_required=is_required,
        is_wordless=not bite.text,
    )


def _best_part(bite: Bite, frames: int) -> Span:
    """So many of its frames, where they score most."""
    frames = min(frames, bite.span.frames)
    totals = np.convolve(bite.ranking.curve[bite.span.slice], np.ones(frames), mode="valid")
    start = bite.span.start + int(totals.argmax())
    return Span(start, start + frames)
