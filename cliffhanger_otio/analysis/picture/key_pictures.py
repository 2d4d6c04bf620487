"""The key frames' pictures, kept so that SigLIP 2 can embed each when it is first needed."""

from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from ...core import cache
from ...core.progress import task
from ...core.spans import Floats, Ints
from ...encoders.siglip import ENCODER, WIDTH, load_picture_encoder
from ...encoders.workers import network_workers
from ...media.scaling import Rgb

_QUALITY = 97


def compressed(picture: Rgb) -> bytes:
    from PIL import Image

    file = BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=_QUALITY, subsampling="4:4:4")
    return file.getvalue()


class Embedder:
    """From key frames to their vectors. Each vector depends on its own picture alone."""

    def __init__(self, stored: cache.Arrays, key: str, device: str) -> None:
        """`stored` is what `PictureMeter` gave, and `key` is what that is cached under."""
        self._jpegs, self._edges = stored["jpegs"], stored["jpeg_edges"]
        self._picture_of_key = stored["picture_of_key"]
        self._key, self._device = cache.digest(key, ENCODER.identity), device
        self._vectors = np.zeros((len(self._edges) - 1, WIDTH), np.float16)

    def __call__(self, keys: Ints) -> NDArray[np.float16]:
        wanted = self._picture_of_key[keys]
        if self._missing(wanted) and (stored := cache.fetch("embeddings", self._key)):
            np.copyto(self._vectors, stored["vectors"], where=stored["vectors"] != 0)
        if missing := self._missing(wanted):
            try:
                self._embed(missing)
            finally:  # An interrupted search keeps what it has seen.
                cache.store("embeddings", self._key, {"vectors": self._vectors})
        return np.asarray(self._vectors[wanted])

    def _missing(self, rows: Ints) -> list[int]:
        return sorted(set(rows[~self._vectors[rows].any(axis=1)].tolist()))

    def _embed(self, rows: list[int]) -> None:
        from PIL import Image

        def vector(row: int) -> Floats:
            jpeg = self._jpegs[self._edges[row] : self._edges[row + 1]]
            return encode(np.asarray(Image.open(BytesIO(jpeg.tobytes()))))

        with (
            task("Looking at shots for the first time", len(rows)) as advance,
            network_workers() as pool,
        ):
            encode = load_picture_encoder(self._device)
            for row, found in zip(rows, pool.map(vector, rows), strict=True):
                self._vectors[row] = found
                advance(1)
