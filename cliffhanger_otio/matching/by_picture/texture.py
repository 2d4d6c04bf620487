"""What is left of a picture once its grade, its fade and its lighting are taken out."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats, Mask

Pictures = NDArray[np.uint8] | Floats

_FLAT_DEVIATION = 1.0
_CARD_GROUND = 0.75


def blur(pictures: Pictures, sigma: float) -> Floats:
    height, width = pictures.shape[-2:]
    across = (pictures.reshape(-1, width) @ _gaussian(width, sigma).T).reshape(pictures.shape)
    return np.asarray(_gaussian(height, sigma) @ across, dtype=np.float32)


def texture(pictures: Pictures, *, softness: float = 0.7) -> Floats:
    """Detail at even strength all over, so that a logo or caption counts only for its area.

    Each picture has unit length: the dot product of two is their correlation.
    """
    detail = blur(pictures, softness) - blur(pictures, 2 + softness)
    return _levelled(detail, blur(detail * detail, 3.0))


def masked_texture(pictures: Floats, known: Floats) -> Floats:
    """The texture of very small pictures, of which only the pixels where `known` is 1 count."""
    weight = blur(known, 1.5) + 1e-6
    detail = (pictures - blur(pictures * known, 1.5) / weight) * known
    return _levelled(detail, blur(detail * detail, 1.5) / weight)


def as_rows(pictures: Floats) -> Floats:
    return pictures.reshape(len(pictures), -1)


def dots(first: Floats, second: Floats) -> Floats:
    """The dot product of each row with its counterpart."""
    return np.asarray(np.einsum("ij,ij->i", as_rows(first), as_rows(second)))


def is_flat(pictures: Pictures) -> Mask:
    """Black, white or any other single shade."""
    blocks = np.array_split(pictures, len(pictures) // 4096 + 1)
    deviations = [block.std(axis=(1, 2), dtype=np.float32) for block in blocks]
    return np.asarray(np.concatenate(deviations) < _FLAT_DEVIATION)


def is_card(picture: NDArray[np.uint8]) -> bool:
    """Whether a picture is nearly all one shade, as words on a plain ground are."""
    return bool(np.mean(np.abs(picture - np.median(picture)) <= 1) > _CARD_GROUND)


def _levelled(detail: Floats, energy: Floats) -> Floats:
    # The floor keeps the noise of plain areas from being raised to the strength of real detail.
    energy += 0.1 * energy.mean(axis=(-2, -1), keepdims=True) + 0.02
    detail /= np.sqrt(energy, out=energy)
    detail /= np.sqrt(dots(detail, detail) + 1e-3)[:, None, None]
    return detail


@cache
def _gaussian(size: int, sigma: float) -> Floats:
    distances = np.subtract.outer(np.arange(size), np.arange(size)) / sigma
    weights = np.exp(-0.5 * distances**2) * (np.abs(distances) < 4)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)
