"""The cheapest way through a series of choices."""

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Ints

Values = NDArray[np.floating]


def cheapest_path(costs: Values, changes: Values) -> Ints:
    """Viterbi's. `costs` is steps by choices, and `changes` is choices by choices."""
    total, came_from = costs[0], []
    for step in costs[1:]:
        ways = total[:, None] + changes
        came_from.append(ways.argmin(axis=0))
        total = ways.min(axis=0) + step
    path = [int(total.argmin())]
    for earlier in reversed(came_from):
        path.append(int(earlier[path[-1]]))
    return np.array(path[::-1])
