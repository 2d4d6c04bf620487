"""Shot boundaries: a cheap test settles most frames, and TransNetV2 judges the rest."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.spans import Floats, Mask, runs
from ...core.timecode import Span
from ...media.thumbs import FLAT_CONTRAST, UNLIKE, UNLIKE_AMID_MOTION, ThumbRun, Thumbs

Network = Callable[[Thumbs], Floats]
"""RGB thumbs in; for each, the probability that it is the last before a new shot."""

CONTEXT = 40
"""Frames that `find_cuts` needs on each side of those it judges."""

_NEIGHBOURS = 4
_REACHES = (4, 10)
_MARGIN = 14


def find_cuts(thumbs: Thumbs, judged: Span, network: Network) -> list[int]:
    """The first frame of each shot that starts within `judged`."""
    pictures = ThumbRun(thumbs)
    sure, unsure = _jumps(pictures)
    unsure |= _blends(pictures, sure)
    unsure[: max(0, judged.start - _MARGIN)] = unsure[judged.end + _MARGIN :] = False
    starts = sure.copy()
    for window in runs(_widen(unsure, _MARGIN)):
        changing = np.concatenate([[False], network(thumbs[window.slice]) > 0.5])
        # The network is blind at the window's edges, where the cheap test's verdict stands.
        trusted = _widen(unsure[window.slice], _MARGIN // 2)
        verdict = changing[:-1] & ~changing[1:]
        starts[window.slice] = np.where(trusted, verdict, starts[window.slice])
    starts[0] = False
    return [frame for frame in np.flatnonzero(starts).tolist() if frame in range(*judged)]


def _jumps(pictures: ThumbRun) -> tuple[Mask, Mask]:
    """Frames that surely follow a hard cut, and those that may."""
    change, unlikeness = pictures.change(-1, 0), pictures.unlikeness(-1, 0)
    around = sliding_window_view(np.pad(change, _NEIGHBOURS), 2 * _NEIGHBOURS + 1)
    others = np.sort(np.delete(around, _NEIGHBOURS, axis=1), axis=1)
    lit = np.minimum(pictures.contrast, pictures.contrast[pictures.shifted(-1)]) > FLAT_CONTRAST
    sure = lit & (change > 3 * others[:, -1] + 3) & (unlikeness > 0.3)
    # The third largest neighbour stands for the motion, where frames are doubled or cuts close.
    motion = others[:, -3]
    possible = (change > 1.6 * motion + 3) & (unlikeness > UNLIKE_AMID_MOTION)
    possible |= (change > 4 * motion + 3) & (unlikeness > UNLIKE)
    possible |= change > 4 * others[:, -1] + 10  # The same pattern, or none, in other colours.
    return sure, (possible | ((change > 30) & (unlikeness > 0.5))) & ~sure


def _blends(pictures: ThumbRun, cuts: Mask) -> Mask:
    """Frames that lie between two different pictures, as in a dissolve, a fade or a wipe."""
    flat = pictures.contrast <= FLAT_CONTRAST
    found = (flat != flat[pictures.shifted(-1)]) & ~cuts
    for reach in _REACHES:
        before, after = (pictures.rows[pictures.shifted(step)] for step in (-reach, reach))
        # Motion takes pixels outside the range of their two ends. A blend does not.
        outside = np.abs(pictures.rows - before) + np.abs(pictures.rows - after)
        change = pictures.change(-reach, reach)
        detour = outside.mean(axis=1) - change
        progress = np.minimum(pictures.change(-reach, 0), pictures.change(0, reach))
        found |= (
            (pictures.unlikeness(-reach, reach) > 0.4)
            & (detour < 0.15 * change)
            & (progress > 0.3 * change + 1)
            & ~_widen(cuts, reach)
        )
    return np.asarray(found)


def _widen(mask: Mask, reach: int) -> Mask:
    return np.asarray(sliding_window_view(np.pad(mask, reach), 2 * reach + 1).any(axis=1))
