"""A promo divided into short stretches that each come from one place."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..media.spans import Floats, runs
from ..media.timecode import Span
from .match import Reel
from .texture import dots, is_flat, texture

SHORTEST_CLIP_S = 0.16
_BUSY_WINDOW_S = 0.8
_QUIET_WINDOW_S = 1.6
"""Where little moves, it takes longer to tell one take from another."""
_QUIET_CHANGE = 0.002
_BLOCK = 1024


def changes(promo: Reel, region: Span) -> Floats:
    """How unlike the frame before each frame is, from 0. The first counts as wholly new."""
    thumbs = promo.prints.thumbs[region.slice]
    change = np.ones(len(thumbs), np.float32)
    for start in range(0, len(thumbs) - 1, _BLOCK):
        block = texture(thumbs[start : start + _BLOCK + 1])
        change[start + 1 : start + _BLOCK + 1] = 1 - dots(block[1:], block[:-1])
    return change


def windows_of(promo: Reel, region: Span) -> Iterator[Span]:
    """Stretches that hold a picture, and neither a cut nor the edge of a dissolve."""
    change = changes(promo, region)
    is_cut = change > 3 * _nearby(change, 2, 0.75) + 0.01
    is_upheaval = change > 6 * _nearby(change, promo.frames_in(1), 0.6) + _QUIET_CHANGE
    is_edge = is_cut | np.diff(is_upheaval, prepend=False) & (is_upheaval | ~np.roll(is_cut, 1))
    for run in runs(~is_flat(promo.prints.thumbs[region.slice])):
        edges = run.start + np.flatnonzero(is_edge[run.slice])
        for start, end in pairwise([run.start, *edges.tolist(), run.end]):
            if end - start >= max(2, promo.frames_in(SHORTEST_CLIP_S)):
                is_quiet = np.quantile(change[start + 1 : end], 0.75) < _QUIET_CHANGE
                longest = promo.frames_in(_QUIET_WINDOW_S if is_quiet else _BUSY_WINDOW_S)
                parts = np.linspace(start, end, -((start - end) // longest) + 1).astype(int)
                yield from (Span(*pair) for pair in pairwise((parts + region.start).tolist()))


def _nearby(values: Floats, reach: int, quantile: float) -> Floats:
    around = np.lib.stride_tricks.sliding_window_view(
        np.pad(values, reach, "reflect"), 2 * reach + 1
    )
    return np.asarray(np.quantile(around, quantile, axis=1, method="lower"))
