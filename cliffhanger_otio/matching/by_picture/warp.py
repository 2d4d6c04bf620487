"""Where a promo's picture lies on the episode's: bars, another shape, a punch-in."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats
from ...core.timecode import Span
from ...media.thumbs import THUMB_HEIGHT, THUMB_WIDTH
from .texture import blur, dots, texture

_CENTRED_ZOOMS = (1.0, 1.1, 1.2, 1.32, 1.45, 1.6, 1.8, 2.0, 0.9, 0.8, 0.7)
_MOVED_ZOOMS = _CENTRED_ZOOMS[:6]
_SHIFT_STEPS = (0.1, 0.065)
"""Down and across, as shares of the picture: near enough for `refine` to do the rest."""
_REFINEMENTS = ((1.5, 0.3), (1.3, 0.5), (0.9, 0.5), (0.7, 0.0))
"""For each step, the blur of the pictures, and the correlation under which to give up."""
_FURTHEST_REFINEMENT = 0.12
_BRIGHTEST_BAR = 64
_SMALLEST_SIDE = 8
_KERNEL_AT = np.linspace(0, 2, 65)
_LANCZOS = np.sinc(_KERNEL_AT) * np.sinc(_KERNEL_AT / 2)


class Box(NamedTuple):
    """Some of the rows and columns of a thumb."""

    rows: Span
    columns: Span

    def crop(self, thumbs: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return thumbs[..., self.rows.slice, self.columns.slice]

    def above_captions(self) -> "Box":
        """Without the lower third of the frame."""
        end = max(self.rows.start + _SMALLEST_SIDE + 2, THUMB_HEIGHT * 7 // 10)
        return Box(Span(self.rows.start, min(end, self.rows.end)), self.columns)


class Axis(NamedTuple):
    """Place on the episode = `scale` × place on the promo + `shift`. Edges are at ±0.5."""

    scale: float = 1.0
    shift: float = 0.0

    def on_promo(self, pixels: Floats, size: int) -> Floats:
        """Pixel positions on the episode's thumb as positions on the promo's."""
        return np.asarray((pixels - size * (0.5 + self.shift)) / self.scale + size / 2)


class Warp(NamedTuple):
    """How the promo has scaled and moved the episode's picture."""

    down: Axis = Axis()
    across: Axis = Axis()

    def distance(self, other: "Warp") -> float:
        """About how far a corner moves between the two, as a share of the picture."""
        return float((np.abs(np.subtract(self, other)) @ (0.5, 1)).max())


class SharedPixels(NamedTuple):
    """Brings a promo's thumbs and an episode's to the same pixels."""

    box: Box
    """The part of the episode's thumb that the promo shows."""
    down: Floats
    across: Floats

    @classmethod
    def of(cls, warp: Warp, promo_box: Box, episode_box: Box) -> "SharedPixels | None":
        """None where the two share too little of the picture."""
        spans, matrices = [], []
        for axis, shown, wanted, size in zip(warp, promo_box, episode_box, SHAPE, strict=True):
            matrix, known = sampler(axis, shown, wanted, wanted.frames, size)
            inside = np.flatnonzero(known)
            if len(inside) < _SMALLEST_SIDE or not 0.2 < axis.scale < 3:
                return None
            spans.append(Span(wanted.start + int(inside[0]), wanted.start + int(inside[-1]) + 1))
            matrices.append(matrix[inside])
        return cls(Box(*spans), *matrices)

    def promo(self, thumbs: NDArray[np.uint8]) -> Floats:
        return np.asarray(self.down @ (thumbs @ self.across.T))

    def episode(self, thumbs: NDArray[np.uint8]) -> Floats:
        return self.box.crop(thumbs).astype(np.float32)


SHAPE = (THUMB_HEIGHT, THUMB_WIDTH)


def sampler(axis: Axis, shown: Span, wanted: Span, count: int, size: int) -> tuple[Floats, Floats]:
    """A matrix that takes `count` samples of the episode's `wanted` pixels from a promo's line.

    Also 1 for each sample that falls within the promo's `shown` pixels, and 0 for the rest.
    """
    step = wanted.frames / count
    centres = axis.on_promo(wanted.start + (np.arange(count, dtype=np.float32) + 0.5) * step, size)
    reach = max(1.0, step / abs(axis.scale))
    far = np.abs(np.subtract.outer(centres, np.arange(size, dtype=np.float32) + 0.5)) / reach
    weights = np.interp(far, _KERNEL_AT, _LANCZOS)
    weights[:, : shown.start] = weights[:, shown.end :] = 0
    known = (centres > shown.start + 0.3 * reach) & (centres < shown.end - 0.3 * reach)
    weights *= (known / np.maximum(weights.sum(axis=1), 1e-3))[:, None]
    return weights.astype(np.float32), known.astype(np.float32)


def picture_box(thumbs: NDArray[np.uint8]) -> Box:
    """The picture inside any letterbox or pillarbox, less the line that mixes the two."""
    sample = thumbs[:: len(thumbs) // 200 + 1].astype(np.int16)
    return Box(_between_bars(sample), _between_bars(sample.transpose(0, 2, 1)))


def _between_bars(pictures: NDArray[np.int16]) -> Span:
    size = pictures.shape[1]
    shade = np.median(pictures[:, [0, -1]], axis=(1, 2), keepdims=True)
    plain = (np.abs(pictures - shade) <= 2) & (shade < _BRIGHTEST_BAR)
    share = plain.mean(axis=(0, 2))
    # A caption or logo may lie on one of the bars, but bars come in pairs.
    bar = int(np.argmin(np.maximum(share, share[::-1]) > 0.8))
    if bar == 0 or min(share[0], share[-1]) < 0.3 or size - 2 * bar - 2 < _SMALLEST_SIDE + 2:
        return Span(0, size)
    return Span(bar + 1, size - bar - 1)


def likely_warps(promo_box: Box, episode_box: Box, wider: float, *, off_centre: bool) -> list[Warp]:
    """A grid of warps, plainest first. `wider` is the promo's aspect over the episode's."""
    promo_size, episode_size = _extent(promo_box), _extent(episode_box)
    fits = [(1 / wider, 1.0), (1.0, wider), (1.0, 1.0), tuple(episode_size / promo_size)]
    found: dict[tuple[float, ...], Warp] = {}
    for zoom, fit in product(_CENTRED_ZOOMS, fits):
        scales = np.divide(fit, zoom)
        room = np.maximum(1 - scales * promo_size, 0) / 2 * (zoom > 1 or episode_size > 0.9)
        steps = np.round(room / _SHIFT_STEPS) * (off_centre and zoom in _MOVED_ZOOMS)
        shifts = [np.arange(-n, n + 1) * r / max(n, 1) for n, r in zip(steps, room, strict=True)]
        for shift in product(*shifts):
            cell = (*np.round(np.log(scales) / 0.08), *np.round(np.divide(shift, _SHIFT_STEPS)))
            axes = (Axis(float(a), float(b)) for a, b in zip(scales, shift, strict=True))
            found.setdefault(cell, Warp(*axes))
    return list(found.values())


def _extent(box: Box) -> NDArray[np.float64]:
    return np.array(
        [min((span.frames + 1) / size, 1) for span, size in zip(box, SHAPE, strict=True)]
    )


def refine(
    warp: Warp,
    promo: NDArray[np.uint8],
    episode: NDArray[np.uint8],
    boxes: tuple[Box, Box],
) -> tuple[Warp, float]:
    """The nearby warp under which pairs of thumbs agree best, and their correlation."""
    correlation, first = 0.0, warp
    for softness, least in _REFINEMENTS:
        pixels = SharedPixels.of(warp, *boxes)
        if pixels is None or warp.distance(first) > _FURTHEST_REFINEMENT:
            return first, 0.0
        both = np.concatenate([pixels.promo(promo), pixels.episode(episode)])
        moved, fixed = np.split(texture(both, softness=softness), 2)
        correlation = float(dots(moved, fixed).mean())
        if correlation < least:
            return first, 0.0
        warp = _step(warp, moved, fixed, pixels.box)
    return warp, correlation


@cache
def _derivative(size: int) -> Floats:
    return np.asarray(np.gradient(np.eye(size, dtype=np.float32), axis=0))


def _step(warp: Warp, moved: Floats, fixed: Floats, box: Box) -> Warp:
    """One Gauss-Newton step, which pays little heed to areas that disagree."""
    error = moved - fixed
    local = blur(error * error, 1.5)
    weights = 1 / (local + 0.5 * local.mean() + 1e-9)
    both = (moved + fixed) / 2
    slopes = _derivative(box.rows.frames) @ both, both @ _derivative(box.columns.frames).T
    places = np.ix_(
        *((np.arange(*span) + 0.5) / n - 0.5 for span, n in zip(box, SHAPE, strict=True))
    )
    terms: list[Floats] = []
    for slope, place, size in zip(slopes, places, SHAPE, strict=True):
        terms += [np.multiply(slope, place * size), slope * size]
    jacobian = np.stack(terms).reshape(4, -1)
    weighted = jacobian * weights.ravel()
    normal = weighted @ jacobian.T
    damping = np.eye(4) * (1e-3 * np.trace(normal) + 1e-9)
    changes = np.linalg.solve(normal + damping, weighted @ error.ravel()).clip(-0.1, 0.1)
    return Warp(
        *(
            Axis(axis.scale * (1 + grow), axis.shift * (1 + grow) + move)
            for axis, (grow, move) in zip(warp, changes.reshape(2, 2).tolist(), strict=True)
        )
    )
