"""Leaving out clips that show what a better one does."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...analysis.episode import Episode
from ...core.spans import Mask
from ..usable.repeats import hash_distances
from .segment import Segment

_SAME_BITS, _SAME_BRIGHTNESS = 2, 0.002
_FRAMES_COMPARED, _BEST_COMPARED = 9, 200


def without_replays(candidates: Iterable[Segment], episode: Episode) -> Iterator[Segment]:
    """Leave out each wordless one whose very frames a better one shows, from another shot."""
    footage = episode.footage
    if footage is None:
        yield from candidates
        return
    taken: Mask = np.zeros(footage.frames, dtype=bool)
    for index, candidate in enumerate(candidates):
        if not candidate.text and index < _BEST_COMPARED:
            ours = np.linspace(*candidate.span, _FRAMES_COMPARED, endpoint=False, dtype=int)
            shown = np.flatnonzero(taken)
            same = hash_distances(footage, ours, shown) <= _SAME_BITS
            rows, columns = np.nonzero(same)
            here, there = ours[rows], shown[columns]
            is_replay = (footage.shot_of_frame[here] != footage.shot_of_frame[there]) & (
                np.abs(footage.brightness[here] - footage.brightness[there]) < _SAME_BRIGHTNESS
            )
            if len(np.unique(rows[is_replay])) > _FRAMES_COMPARED / 3:
                continue
        taken[candidate.span.slice] = True
        yield candidate
