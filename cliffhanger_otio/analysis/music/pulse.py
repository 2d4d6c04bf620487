"""The beats of a piece of music, and how they group."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats, Ints

Seconds = NDArray[np.float64]

BARS_IN_A_PHRASE = 4


class Pulse(NamedTuple):
    """All are empty for music with no pulse."""

    beats_s: Seconds
    bars: Ints
    """The beats that start a bar, as places in `beats_s`."""
    phrasing: Floats
    """For each bar, in 0..1: how surely a phrase ends as it starts."""
    sounds: Floats
    """For each bar, its harmony and timbre as a vector of unit length."""


NO_PULSE = Pulse(
    np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
)
