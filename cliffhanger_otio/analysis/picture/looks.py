"""What a key picture looks like, by measures that need no network."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats
from ...media.scaling import Rgb
from .fingerprints import LUMA

_BINS = (8, 16, 16)
"""Of brightness, and of the two colour differences."""
_BLUR_BINS = 0.5
_GRID, _COLOUR_IN_LAYOUT, _LAYOUT_SHARE = 7, 3, 0.12
_USUAL_LIKENESS = 0.57
_LEAST_STRETCH, _MOST_STRETCH = 0.75, 2.5
_ONE_SCENE_PICTURES, _SEVERAL_SCENES_PICTURES = 20, 80
PLAIN = 0.45
"""The plainness from which a picture may be black, bars or a card."""
_SAME_LEVEL = 3


def look(picture: Rgb) -> Floats:
    """Of unit length: mostly its palette, which a scene keeps, and a little of its layout."""
    rgb = picture[::4, ::4].astype(np.float32) / 255
    luma = rgb @ LUMA
    pixels = np.stack([luma, rgb[..., 2] - luma, rgb[..., 0] - luma], axis=-1, dtype=np.float32)
    parts = (_palette(pixels), 1 - _LAYOUT_SHARE), (_layout(pixels), _LAYOUT_SHARE)
    return _unit(np.concatenate([_unit(part) * share**0.5 for part, share in parts]))


def spread(looks: Floats, plain: Floats) -> NDArray[np.float16]:
    """An episode's looks on one scale, be it vivid, in one grade or in black and white.

    What they share is weakened or strengthened. A short piece may truly be all one scene.
    """
    scenes = looks[plain <= max(PLAIN, plain.min())]
    mean = scenes.mean(axis=0)
    usual = float(mean @ mean)
    most = np.interp(
        len(scenes), (_ONE_SCENE_PICTURES, _SEVERAL_SCENES_PICTURES), (1, _MOST_STRETCH)
    )
    stretch = min(max((1 - _USUAL_LIKENESS) / max(1 - usual, 1e-6), _LEAST_STRETCH), float(most))
    shared = ((1 / stretch - (1 - usual)) / usual) ** 0.5
    return _unit(looks + (shared - 1) * mean).astype(np.float16)


def plainness(picture: Rgb) -> float:
    """How much of its middle is the same some way across, or some way down, as graphics are."""
    inset = len(picture) // 7
    middle, step = picture[inset:-inset:2, inset:-inset:2].astype(np.int16), inset // 2
    changes = middle[step:] - middle[:-step], middle[:, step:] - middle[:, :-step]
    return max(float((np.abs(each).max(axis=2) <= _SAME_LEVEL).mean()) for each in changes)


def _palette(pixels: Floats) -> Floats:
    """Bins are finer among dark and pale colours, where most of a programme lies."""
    luma, colour = pixels[..., :1], pixels[..., 1:]
    places = np.concatenate([luma**0.7, (1 + np.sign(colour) * np.abs(2 * colour) ** 0.6) / 2], -1)
    bins = (places.clip(0, 0.999).reshape(-1, 3) * _BINS).astype(int)
    counts = np.bincount(np.ravel_multi_index(bins.T, _BINS), minlength=np.prod(_BINS))
    blurred = counts.reshape(_BINS).astype(np.float32)
    for size in _BINS:
        blurred = np.tensordot(blurred, _blur(size), axes=(0, 0))
    return np.sqrt(blurred).ravel()


def _layout(pixels: Floats) -> Floats:
    side = len(pixels) // _GRID
    cells = pixels.reshape(_GRID, side, _GRID, side, 3).mean(axis=(1, 3), dtype=np.float64)
    weighted = (cells - cells.mean(axis=(0, 1))) * (1, _COLOUR_IN_LAYOUT, _COLOUR_IN_LAYOUT)
    return np.asarray(weighted, np.float32).ravel()


@cache
def _blur(size: int) -> Floats:
    weights = np.exp(-0.5 * (np.subtract.outer(range(size), range(size)) / _BLUR_BINS) ** 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-3))
