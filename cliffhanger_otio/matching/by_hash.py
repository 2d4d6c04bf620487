"""The rule of "Find the Cliffhanger": a frame is picked if its hash is near any of the promo's."""

import numpy as np
from numpy.typing import NDArray

from ..analysis.picture.fingerprints import Fingerprints
from ..core.spans import Ints, runs
from ..core.timecode import Span
from .match import Match

THRESHOLD_BITS = 10
_HASH_BITS = 64


def nearest_hashes(wanted: NDArray[np.uint8], among: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """For each row of `wanted`, the Hamming distance to its nearest in `among`, and that row.

    For searches beside torch: on macOS, its OpenMP runtime and FAISS's cannot share a process.
    """
    ours, theirs = (np.ascontiguousarray(hashes).view(np.uint64) for hashes in (wanted, among))
    columns = np.ascontiguousarray(theirs.T)
    nearest = np.empty((2, len(ours)), np.int64)
    for row, words in enumerate(ours):
        distances = np.bitwise_count(columns ^ words[:, None]).sum(axis=0, dtype=np.uint16)
        nearest[:, row] = distances.min(), distances.argmin()
    return nearest[0], nearest[1]


def trace_by_hash(
    episode: Fingerprints, promo: Fingerprints, *, threshold: int = THRESHOLD_BITS
) -> list[Match]:
    """Each run of episode frames under `threshold` bits from the promo. Promo spans may overlap."""
    from loky import ProcessPoolExecutor

    # FAISS gets a process of its own, as the caller's may load torch before or after this.
    with ProcessPoolExecutor(1) as pool:
        distances, nearest = pool.submit(_search, _hashes(episode), _hashes(promo)).result()
    matches = [
        Match(
            span=span,
            promo_span=Span(int(nearest[span.slice].min()), int(nearest[span.slice].max()) + 1),
            similarity=1 - float(distances[span.slice].mean()) / _HASH_BITS,
        )
        for span in runs(distances < threshold)
    ]
    return sorted(matches, key=lambda match: match.promo_span)


def _hashes(video: Fingerprints) -> NDArray[np.uint8]:
    import imagehash
    from PIL import Image

    bits = [imagehash.phash(Image.fromarray(thumb)).hash.ravel() for thumb in video.thumbs]
    return np.packbits(bits, axis=1)


def _search(wanted: NDArray[np.uint8], among: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    import faiss

    index = faiss.IndexBinaryFlat(_HASH_BITS)
    index.add(among)
    distances, nearest = index.search(wanted, 1)
    return distances[:, 0].astype(np.int64), nearest[:, 0]
