"""Naming what is left out, briefly."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError
from .progress import log

_MOST_NAMED = 6
_LONGEST_NAME = 60


def briefly(names: Iterable[str]) -> str:
    """The first few, each with its count if it recurs: a.mov (2), b.wav and 3 more."""
    counted = [
        name[:_LONGEST_NAME] + (f" ({count})" if count > 1 else "")
        for name, count in Counter(names).items()
    ]
    rest = len(counted) - _MOST_NAMED
    return ", ".join(counted[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


@contextmanager
def left_out_if_unusable(path: Path) -> Iterator[None]:
    """One bad file among many is named with its fault, and the others go on."""
    try:
        yield
    except InputError as error:
        log.warning("%s is left out. %s", path.name, error)
