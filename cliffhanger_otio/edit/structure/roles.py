"""Choosing the line that a promo ends on, and the one that it opens with."""

from collections.abc import Mapping, Sequence

import numpy as np

from .bites import Bite
from .looks import edge_shot_s
from .order import promo_order
from .wording import asks, is_unfinished, need_of_context

Worths = Mapping[Bite, float]

# All of these are logarithms of odds.
_FOR_WORTH = 2.0
_FOR_THE_PLAN = 20.0
_ENDS_WELL = {
    "threat": 1.5,
    "question": 1.2,
    "joke": 1.2,
    "warning": 1.0,
    "vow": 1.0,
    "reveal": 0.6,
}
_OPENS_WELL = {"set-up": 1.0, "reveal": 0.5, "accusation": 0.5, "question": 0.3, "comeback": -2.0}
_AGAINST_UNFINISHED, _AGAINST_CONTEXT = 2.0, 2.0
_FOR_AN_EARLY_HOOK, _FOR_A_LATE_PICTURE = 1.5, 5.0
_FOR_EACH_SECOND_HELD, _HELD_S = 1.0, 2
_AGAINST_LOSING_A_CAUSE = 2.0
_FOR_EACH_SECOND_OVER, _SNAPPY_S = -0.3, 5


def choose_button(bites: Sequence[Bite], worths: Worths) -> Bite:
    """As real previews close, and on an open question, a threat or a laugh where there is one."""
    leanings = np.array([_as_button(bite, worths[bite]) for bite in bites])
    if all(bite.lines for bite in bites):
        return bites[promo_order([bite.quote for bite in bites], leanings=leanings)[-1]]
    lateness = np.array([bite.position for bite in bites])
    return bites[int(np.argmax(leanings + _FOR_A_LATE_PICTURE * lateness))]


def choose_hook(bites: Sequence[Bite], worths: Worths) -> Bite:
    """An early one that needs no context, and that no other good one leads up to."""

    def odds(bite: Bite) -> float:
        causes = (worths[other] for other in bites if other.leads_to(bite))
        return _as_hook(bite, worths[bite]) - _AGAINST_LOSING_A_CAUSE * max(causes, default=0)

    return max(bites, key=odds)


def _as_button(bite: Bite, worth: float) -> float:
    last = bite.plan.last
    return (
        _as_either(bite, worth)
        + _FOR_THE_PLAN * bool(last and last[-1] in bite.lines)
        + max(_ENDS_WELL.get(bite.kind, 0), _ENDS_WELL["question"] * asks(bite.text))
        + _FOR_EACH_SECOND_HELD * min(_HELD_S, edge_shot_s(bite.episode, bite.span, at_end=True))
        - _AGAINST_CONTEXT / 2 * need_of_context(bite.text)
    )


def _as_hook(bite: Bite, worth: float) -> float:
    opening = bite.plan.opening
    return (
        _as_either(bite, worth)
        + _FOR_THE_PLAN * bool(opening and opening[0] in bite.lines)
        + _OPENS_WELL.get(bite.kind, 0)
        - _FOR_AN_EARLY_HOOK * bite.position
        - _AGAINST_CONTEXT * need_of_context(bite.text)
    )


def _as_either(bite: Bite, worth: float) -> float:
    over_s = max(0, bite.seconds - _SNAPPY_S)
    odds = _FOR_WORTH * np.log(worth + 1e-6) + _FOR_EACH_SECOND_OVER * over_s
    return float(odds - _AGAINST_UNFINISHED * is_unfinished(bite.text))
