"""Shot boundaries: a cheap test settles most frames, and TransNetV2 judges the rest."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...core.spans import Floats, Mask, runs
from ...core.timecode import Span

Thumbs = NDArray[np.uint8]
Network = Callable[[Thumbs], Floats]
"""RGB thumbs in; for each, the probability that it is the last before a new shot."""

CONTEXT = 40
"""Frames that `find_cuts` needs on each side of those it judges."""

_NEIGHBOURS = 4
_REACHES = (4, 10)
_MARGIN = 14
_FLAT = 2.0


def find_cuts(thumbs: Thumbs, judged: Span, network: Network) -> list[int]:
    """The first frame of each shot that starts within `judged`."""
    pictures = _Pictures(thumbs)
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


class _Pictures:
    """Thumbs at half size, as rows."""

    def __init__(self, thumbs: Thumbs) -> None:
        quads = (thumbs[:, y:26:2, x::2] for y in (0, 1) for x in (0, 1))
        halved = sum(quads, start=np.zeros((1, 1, 1, 1), np.float32)) / 4
        self.rows = halved.reshape(len(thumbs), -1)
        centred = (halved - halved.mean(axis=(1, 2), keepdims=True)).reshape(len(thumbs), -1)
        self.contrast = centred.std(axis=1)
        self._patterns = centred / np.maximum(self.contrast, _FLAT)[:, None]

    def shifted(self, offset: int) -> NDArray[np.intp]:
        return np.clip(np.arange(len(self.rows)) + offset, 0, len(self.rows) - 1)

    def change(self, first: int, second: int) -> Floats:
        """The mean difference between the frames at two offsets from each frame."""
        difference = self.rows[self.shifted(first)] - self.rows[self.shifted(second)]
        return np.asarray(np.abs(difference).mean(axis=1))

    def unlikeness(self, first: int, second: int) -> Floats:
        """The same, whatever the exposure: 0 for one pattern, about 1 for unrelated ones."""
        difference = self._patterns[self.shifted(first)] - self._patterns[self.shifted(second)]
        return np.asarray(np.square(difference).mean(axis=1) / 2)


def _jumps(pictures: _Pictures) -> tuple[Mask, Mask]:
    """Frames that surely follow a hard cut, and those that may."""
    change, unlikeness = pictures.change(-1, 0), pictures.unlikeness(-1, 0)
    around = sliding_window_view(np.pad(change, _NEIGHBOURS), 2 * _NEIGHBOURS + 1)
    others = np.sort(np.delete(around, _NEIGHBOURS, axis=1), axis=1)
    lit = np.minimum(pictures.contrast, pictures.contrast[pictures.shifted(-1)]) > _FLAT
    sure = lit & (change > 3 * others[:, -1] + 3) & (unlikeness > 0.3)
    # The third largest neighbour stands for the motion, where frames are doubled or cuts close.
    possible = (change > 1.6 * others[:, -3] + 3) & (unlikeness > 0.12)
    possible |= change > 4 * others[:, -1] + 10  # The same pattern, or none, in other colours.
    return sure, (possible | ((change > 30) & (unlikeness > 0.5))) & ~sure


def _blends(pictures: _Pictures, cuts: Mask) -> Mask:
    """Frames that lie between two different pictures, as in a dissolve, a fade or a wipe."""
    flat = pictures.contrast <= _FLAT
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
