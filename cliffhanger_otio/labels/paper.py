"""The rule of "Find the Cliffhanger": a frame is picked if its hash is near any of the promo's."""

import numpy as np
from numpy.typing import NDArray

from ..media.spans import Ints, runs
from ..media.timecode import Span
from .match import Match, Reel

THRESHOLD_BITS = 10
_HASH_BITS = 64


def nearest_hashes(
    wanted: NDArray[np.uint8], among: NDArray[np.uint8], count: int = 1
) -> tuple[Ints, Ints]:
    """For each row of `wanted`, the Hamming distances and rows of its nearest in `among`."""
    import faiss

    index = faiss.IndexBinaryFlat(among.shape[1] * 8)
    index.add(np.ascontiguousarray(among))
    distances, rows = index.search(np.ascontiguousarray(wanted), min(count, len(among)))
    return distances.astype(np.int64), rows


def trace_by_hash(episode: Reel, promo: Reel, *, threshold: int = THRESHOLD_BITS) -> list[Match]:
    """Each run of episode frames under `threshold` bits from the promo. Promo spans may overlap."""
    distances, nearest = nearest_hashes(episode.prints.hashes, promo.prints.hashes)
    matches = [
        Match(
            span=span,
            promo_span=Span(int(nearest[span.slice].min()), int(nearest[span.slice].max()) + 1),
            similarity=1 - float(distances[span.slice].mean()) / _HASH_BITS,
        )
        for span in runs(distances[:, 0] < threshold)
    ]
    return sorted(matches, key=lambda match: match.promo_span)
