"""An episode's recap, preview and repeated titles."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from ..analysis.episode import Episode
from ..core.cache import Arrays, cached, digest
from ..core.timecode import Span
from .neighbours import on_either_side
from .zones import VERSION, Insert, Kind

_KINDS = get_args(Kind)


def find_inserts(episode: Episode, neighbours: Sequence[Episode]) -> list[Insert]:
    """The inserts in order, none overlapping.

    Of `neighbours`, the nearest by name on each side is used that is no version of the episode.
    """
    previous, following = on_either_side(episode, neighbours)

    def compute() -> Arrays:
        from .evidence import weigh

        inserts = weigh(previous, episode, following)
        rows = [(*insert.span, _KINDS.index(insert.kind)) for insert in inserts]
        return {"rows": np.array(rows, dtype=np.int64)}

    key = digest(VERSION, *(one and one.key for one in (previous, episode, following)))
    rows = cached("inserts", key, compute)["rows"].tolist()
    return [Insert(Span(start, end), _KINDS[kind]) for start, end, kind in rows]
