"""Between runs of frames and one value for each frame."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .timecode import Span

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def runs(mask: Mask) -> list[Span]:
    """Each unbroken stretch of True."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def bridged(ranges: Iterable[Sequence[float]], gap: float) -> list[list[float]]:
    """Starts and ends in order, with those joined that are less than `gap` apart."""
    joined: list[list[float]] = []
    for start, end in sorted(map(tuple, ranges)):
        if joined and start - joined[-1][1] < gap:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return joined


def hull(spans: Sequence[Span]) -> Span:
    """All that some spans cover, and the gaps. They are in order of their starts."""
    return Span(spans[0].start, max(span.end for span in spans))


def to_mask(spans: Iterable[Span], frames: int) -> Mask:
    mask = np.zeros(frames, dtype=bool)
    for span in spans:
        mask[max(0, span.start) : max(0, span.end)] = True
    return mask


def moving_mean(values: NDArray[np.generic], width: int) -> Floats:
    """The mean over a centred window, which shrinks at the two ends."""
    sums = np.cumulative_sum(values, dtype=np.float64, include_initial=True)
    centres = np.arange(len(values))
    starts = np.maximum(centres - width // 2, 0)
    ends = np.minimum(centres + width // 2 + 1, len(values))
    return np.asarray((sums[ends] - sums[starts]) / (ends - starts), dtype=np.float32)


def correlations(rows: Floats, values: Floats) -> Floats:
    """Pearson's correlation of each row with the values, and 0 where either is constant."""
    rows, values = rows - rows.mean(axis=1, keepdims=True), values - values.mean()
    scale = np.linalg.norm(rows, axis=1) * np.linalg.norm(values)
    return np.asarray(rows @ values / np.maximum(scale, 1e-12), dtype=np.float32)
