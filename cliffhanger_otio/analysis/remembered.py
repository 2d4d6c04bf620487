"""Quick results that several steps ask for, worked out once for each episode."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from .episode import Episode

Result = TypeVar("Result")


def remembered(work: Callable[[Episode], Result]) -> Callable[[Episode], Result]:
    """The result lasts as long as the episode, and is shared, so nobody may change it."""
    results: WeakKeyDictionary[Episode, Result] = WeakKeyDictionary()

    @wraps(work)
    def recall(episode: Episode) -> Result:
        if episode not in results:
            results[episode] = work(episode)
        return results[episode]

    return recall
