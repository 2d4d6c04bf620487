"""How the parts of a cut refuse values that make no sense."""

from collections.abc import Iterable
from itertools import pairwise


def require(holds: object, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def ascends(values: Iterable[float]) -> bool:
    return all(earlier < later for earlier, later in pairwise(values))
