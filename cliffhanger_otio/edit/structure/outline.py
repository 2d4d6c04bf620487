"""A promo before it has lengths: a running order of all that may play, and what each is worth."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean

from ...analysis.episode import Episode
from ..assembly.selection import in_order
from ..options import Order
from .bites import Bite
from .looks import Look
from .roles import choose_button, choose_hook
from .storylines import storylines_of
from .wording import is_unfinished, need_of_context

# Claims and costs are in seconds of a front-runner, which is a bite good enough to be in the slot.
_CLAIM_OF_BUTTON, _CLAIM_OF_EPISODE, _CLAIM_OF_HOOK, _CLAIM_OF_STORYLINE = 100.0, 25.0, 15.0, 2.5
_COST_OF_EFFECT_FIRST, _COST_OF_PICTURE_OUT_OF_TURN = 8.0, 1.5
_MOST_WORTH, _FOR_THE_PLAN = 2.0, 2.0
_SHARE_OF_A_SIDE_STORY, _SHARE_OF_A_PICTURE, _SHARE_OF_A_SHOT_AGAIN = 0.8, 0.7, 0.1
_SHARE_OF_A_FRAGMENT = 0.85
_SLOT_FOR_A_STORYLINE_S, _MOST_STORYLINES = 7, 3
_CHOICE_OF_ENDS, _FEWEST_ENDS = 1.5, 8
"""The hook and the button come from the best that would fill so many slots, or from so many."""
_LONGEST_END = 0.6
"""As a share of the slot."""
_STORY_BITES = 30
_NEXT_BREATH_S = 15


@dataclass(frozen=True, kw_only=True)
class Outline:
    bites: list[Bite]
    """In playing order."""
    worths: dict[Bite, float]
    """Of each second."""
    claims: dict[Bite, float]
    """What each one's part in the whole adds to that."""
    hook: Bite | None = None
    button: Bite | None = None

    @property
    def is_spoken(self) -> bool:
        """Its story is told in words, and pictures only punctuate it."""
        return bool(self.button and self.button.text)


def outline(
    bites: Sequence[Bite],
    slot_s: float,
    order: Order,
    *,
    ends_for_s: float,
    failed_hooks: Collection[Bite] = (),
) -> Outline:
    """`bites` come best first. The hook and the button are to fit a slot of `ends_for_s`."""
    worths = _worths(bites, slot_s)
    best_first = sorted(bites, key=lambda bite: (not bite.lead.kept, -worths[bite]))
    hook, button = (
        _ends(best_first, worths, slot_s, ends_for_s, failed_hooks)
        if order == "promo"
        else (None, None)
    )
    ends = [bite for bite in (button, hook) if bite]
    claims: dict[Bite, float] = dict.fromkeys(bites, 0)
    claims.update(zip(ends, (_CLAIM_OF_BUTTON, _CLAIM_OF_HOOK), strict=False))

    stories = storylines_of(best_first[:_STORY_BITES])
    stories.sort(key=lambda story: -sum(worths[bite] ** 2 for bite in story))
    main = stories[: min(_MOST_STORYLINES, int(slot_s // _SLOT_FOR_A_STORYLINE_S))]
    in_main = {bite for story in main for bite in story}
    for bite in bites:
        is_effect_first = (hook and bite.leads_to(hook)) or (button and button.leads_to(bite))
        if is_effect_first and bite.planned is None and bite not in ends:
            claims[bite] -= _COST_OF_EFFECT_FIRST
        if (
            hook
            and button
            and not button.text
            and not hook.position <= bite.position <= button.position
        ):
            claims[bite] -= _COST_OF_PICTURE_OUT_OF_TURN * (bite not in ends)
        if not bite.text and button and button.text:
            worths[bite] *= _SHARE_OF_A_PICTURE
        elif bite.text and bite.planned is None and bite not in in_main:
            worths[bite] *= _SHARE_OF_A_SIDE_STORY
    numbers = {bite.lead.episode_number for bite in bites}
    episodes = [[b for b in best_first if b.lead.episode_number == n] for n in sorted(numbers)]
    for groups, claim in ((main, _CLAIM_OF_STORYLINE), (episodes, _CLAIM_OF_EPISODE)):
        for group in groups if len(groups) > 1 else ():
            # An end stands for its group. Otherwise the best does that leaves room for the others.
            share_s = slot_s / len(groups)
            claims[max(group, key=lambda b: (claims[b], b.seconds <= share_s))] += claim
    ordered = _ordered(bites, order)
    ordered.sort(key=lambda bite: _part_of(bite, hook, button))
    return Outline(bites=ordered, worths=worths, claims=claims, hook=hook, button=button)


def front_runners(bites: Sequence[Bite], seconds: float) -> list[Bite]:
    """The first ones, until they fill that time."""
    taken = []
    for bite in bites:
        if seconds <= 0:
            break
        taken.append(bite)
        seconds -= bite.seconds
    return taken


def _worths(bites: Sequence[Bite], slot_s: float) -> dict[Bite, float]:
    by_merit = sorted(bites, key=lambda bite: -bite.lead.merit)
    usual = fmean(bite.lead.merit for bite in front_runners(by_merit, slot_s)) or 1
    worths = {}
    shown: set[tuple[Episode, int]] = set()
    for bite in by_merit:
        worth = min(_MOST_WORTH, (bite.lead.merit / usual) ** 2)
        shots = Look.of(bite.episode, list(range(*bite.span))).shots
        seen = {(bite.episode, shot) for shot in shots}
        if not bite.text and seen & shown:
            worth *= _SHARE_OF_A_SHOT_AGAIN
        shown |= seen
        if bite.planned is not None:
            worth += _FOR_THE_PLAN
        elif bite.text:
            worth *= _SHARE_OF_A_FRAGMENT ** (need_of_context(bite.text) + is_unfinished(bite.text))
        worths[bite] = worth
    return worths


def _ends(
    bites: Sequence[Bite],
    worths: dict[Bite, float],
    slot_s: float,
    shortest_s: float,
    failed_hooks: Collection[Bite],
) -> tuple[Bite | None, Bite]:
    """The hook and the button. The button is chosen first, and the hook from what goes with it."""
    kept = [bite for bite in bites if bite.lead.kept]
    room_s = min(_LONGEST_END * shortest_s, slot_s - sum(bite.seconds for bite in kept))

    def choice(among: Sequence[Bite]) -> list[Bite]:
        count = max(_FEWEST_ENDS, len(front_runners(among, _CHOICE_OF_ENDS * slot_s)))
        return [bite for bite in among[:count] if bite.text] or list(among[:count])

    fitting = [bite for bite in bites if bite.lead.kept or bite.seconds <= room_s] or list(bites)
    last = [bite for bite in fitting if not any(map(bite.leads_to, kept))] or fitting
    button = choose_button(choice(last), worths)
    taken_s = sum(bite.seconds for bite in {*kept, button})
    room_s = min(slot_s - taken_s, shortest_s - button.seconds)
    first = [
        bite
        for bite in fitting
        if bite not in (button, *failed_hooks)
        and (bite.lead.kept or bite.seconds <= room_s)
        and not any(other.leads_to(bite) for other in (*kept, button) if bite.planned is None)
    ]
    return choose_hook(choice(first), worths) if first else None, button


def _part_of(bite: Bite, hook: Bite | None, button: Bite | None) -> int:
    """In order: the hook, what answers it, the body, what leads up to the button, and that."""
    if bite in (hook, button):
        return 0 if bite is hook else 4
    if bite.planned is None and hook and hook.leads_to(bite, _NEXT_BREATH_S):
        return 1
    return 3 if bite.planned is None and button and bite.leads_to(button, _NEXT_BREATH_S) else 2


def _ordered(bites: Sequence[Bite], order: Order) -> list[Bite]:
    if order == "promo":
        return sorted(bites, key=_promo_places(bites).__getitem__)
    by_lead = {bite.lead: bite for bite in bites}
    return [by_lead[lead] for lead in in_order(by_lead, order)]


def _promo_places(bites: Sequence[Bite]) -> dict[Bite, float]:
    """How far through its episode each is, so that episodes intercut.

    A plan's bites swap places until they are in its order, and each takes its scene along.
    """
    places = {bite: bite.position for bite in bites}
    for ranking in {bite.ranking for bite in bites}:
        own = [bite for bite in bites if bite.ranking is ranking]
        planned = [bite for bite in own if bite.planned is not None]
        planned.sort(key=lambda bite: (bite.planned, bite.span))
        moved = dict(zip(planned, sorted(bite.position for bite in planned), strict=True))
        for bite in own:
            near = (p for p in planned if p is bite or p.leads_to(bite) or bite.leads_to(p))
            if anchor := min(near, key=lambda p: abs(p.position - bite.position), default=None):
                places[bite] += moved[anchor] - anchor.position
    return places
