"""A small grey picture and a perceptual hash of every frame, by which promos are traced."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ...core.cache import cached, check_unchanged, digest, file_identity, store
from ...core.progress import task
from ...core.spans import Floats
from ...core.timecode import to_frames
from ...media.decode import decode
from ...media.skimming import Picture
from ...media.source import Source
from ...media.thumbs import THUMB_HEIGHT, THUMB_WIDTH

_VERSION = 2
_HASHED_SIDE, _KEPT_SIDE = 32, 8
LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """A video as tracing sees it."""

    thumbs: NDArray[np.uint8]
    """Frames by 27 by 48: the whole upright picture, stretched to that shape."""
    hashes: NDArray[np.uint8]
    """Frames by 8 bytes: `imagehash.phash` of each thumb."""
    rate: Fraction
    aspect: float
    """Displayed width over height."""

    @property
    def frames(self) -> int:
        return len(self.thumbs)

    def frames_in(self, seconds: float) -> int:
        return max(1, to_frames(seconds, self.rate))


def load_fingerprints(source: Source) -> Fingerprints:
    """From the cache if the file was analysed, and otherwise by a decode that loads no model."""

    identity = file_identity(source.path)

    def compute() -> dict[str, NDArray[np.uint8]]:
        pixels = bytearray()
        with task(f"Reading {source.path.name}", source.frames) as advance:
            for item in decode(source, sound=False):
                if isinstance(item, Picture):
                    pixels += to_grey(item.thumb).data
                    advance(1)
        check_unchanged(source.path, identity)
        return _arrays(as_thumbs(pixels))

    stored = cached("fingerprints", digest(_VERSION, identity), compute)
    width, height = source.display_size
    return Fingerprints(**stored, rate=source.rate, aspect=width / height)


def store_fingerprints(identity: str, thumbs: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Keep the thumbs of the analysing pass for tracing, and return their hashes."""
    arrays = _arrays(thumbs)
    store("fingerprints", digest(_VERSION, identity), arrays)
    return arrays["hashes"]


def to_grey(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.asarray(rgb @ LUMA + 0.5).astype(np.uint8)


def as_thumbs(pixels: bytearray) -> NDArray[np.uint8]:
    return np.frombuffer(pixels, np.uint8).reshape(-1, THUMB_HEIGHT, THUMB_WIDTH)


def perceptual_hashes(thumbs: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """`imagehash.phash` of many pictures at once: its resize and DCT are two matrix products."""
    hashes = np.empty((len(thumbs), _KEPT_SIDE), np.uint8)
    rows, columns = (_low_frequencies(side) for side in thumbs.shape[1:])
    for start in range(0, len(thumbs), 4096):
        block = slice(start, start + 4096)
        spectra = (rows @ thumbs[block] @ columns.T).reshape(-1, _KEPT_SIDE**2)
        hashes[block] = np.packbits(spectra > np.median(spectra, axis=1, keepdims=True), axis=1)
    return hashes


@cache
def _low_frequencies(side: int) -> Floats:
    from PIL import Image

    identity = Image.fromarray(np.eye(side, dtype=np.float32))
    resize = np.asarray(identity.resize((side, _HASHED_SIDE), Image.Resampling.LANCZOS))
    angles = np.outer(np.arange(_KEPT_SIDE), np.arange(_HASHED_SIDE) + 0.5) * np.pi / _HASHED_SIDE
    return np.asarray(np.cos(angles) @ resize, dtype=np.float32)


def _arrays(thumbs: NDArray[np.uint8]) -> dict[str, NDArray[np.uint8]]:
    return {"thumbs": thumbs, "hashes": perceptual_hashes(thumbs)}
