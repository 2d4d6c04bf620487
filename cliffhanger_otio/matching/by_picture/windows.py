"""A promo divided into short stretches that each come from one place."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...analysis.picture.fingerprints import Fingerprints
from ...core.spans import Floats, Mask, runs
from ...core.timecode import Span
from .texture import dots, is_flat, texture

SHORTEST_CLIP_S = 0.16
_BUSY_WINDOW_S = 0.8
_QUIET_WINDOW_S = 1.6
"""Where little moves, it takes longer to tell one take from another."""
_QUIET_CHANGE = 0.002
_FAINTEST_CUT = 4e-4
_BLOCK = 1024


class Seams(NamedTuple):
    """For each frame of a region, whether the source could change just before it."""

    is_cut: Mask
    is_edge: Mask
    """A cut, or the start or end of a dissolve or any other upheaval."""
    is_quiet: Mask
    """Hardly different from the frame before."""

    @classmethod
    def of(cls, promo: Fingerprints, region: Span) -> "Seams":
        change = _changes(promo, region)
        is_cut = change > 4 * _nearby(change, 3, 0.7) + _FAINTEST_CUT
        is_upheaval = change > 6 * _nearby(change, promo.frames_in(1), 0.6) + _QUIET_CHANGE
        turns = np.diff(is_upheaval, prepend=False) & (is_upheaval | ~np.roll(is_cut, 1))
        return cls(is_cut, is_cut | turns, change < _QUIET_CHANGE)


def _changes(promo: Fingerprints, region: Span) -> Floats:
    """How unlike the frame before each frame is, from 0. The first counts as wholly new."""
    thumbs = promo.thumbs[region.slice]
    change = np.ones(len(thumbs), np.float32)
    for start in range(0, len(thumbs) - 1, _BLOCK):
        block = texture(thumbs[start : start + _BLOCK + 1])
        change[start + 1 : start + _BLOCK + 1] = 1 - dots(block[1:], block[:-1])
    return change


def windows_of(promo: Fingerprints, region: Span) -> Iterator[Span]:
    """Stretches that hold a picture, and neither a cut nor the edge of a dissolve."""
    seams = Seams.of(promo, region)
    for run in runs(~is_flat(promo.thumbs[region.slice])):
        edges = run.start + np.flatnonzero(seams.is_edge[run.slice])
        for start, end in pairwise([run.start, *edges.tolist(), run.end]):
            if end - start >= max(2, promo.frames_in(SHORTEST_CLIP_S)):
                is_quiet = seams.is_quiet[start:end].mean() > 0.7
                longest = promo.frames_in(_QUIET_WINDOW_S if is_quiet else _BUSY_WINDOW_S)
                parts = np.linspace(start, end, -((start - end) // longest) + 1).astype(int)
                yield from (Span(*pair) for pair in pairwise((parts + region.start).tolist()))


def _nearby(values: Floats, reach: int, quantile: float) -> Floats:
    around = sliding_window_view(np.pad(values, reach, "reflect"), 2 * reach + 1)
    return np.asarray(np.quantile(around, quantile, axis=1, method="lower"))
