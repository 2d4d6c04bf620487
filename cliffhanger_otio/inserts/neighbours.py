"""The episodes before and after one. Another version of it is neither, whatever it is called."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from ..analysis.episode import Episode
from ..core.cache import Arrays, cached, digest
from ..media.folders.names import on_each_side, programme_name, subtitle_tags
from .zones import VERSION

FARTHEST = 8
"""Files on each side. The nearest may be unreadable, or the same episode under another name."""
_MOST = 0.5


def outward(
    episode: Episode, side: Iterable[Path], read: Callable[[Path], Episode | None]
) -> Iterator[Episode | None]:
    """What `read` makes of the files on one side, out to the last version of the true neighbour."""
    neighbour = None
    for path in islice(side, FARTHEST):
        if neighbour not in (None, programme_name(path)):
            return
        yield (other := read(path))
        if neighbour is None and other and any(on_either_side(episode, [other])):
            neighbour = programme_name(path)


def on_either_side(
    episode: Episode, candidates: Sequence[Episode]
) -> tuple[Episode | None, Episode | None]:
    by_path = {other.path: other for other in candidates if other.key != episode.key}
    earlier, later = on_each_side(episode.path, by_path)
    return (
        _nearest(episode, (by_path[path] for path in earlier)),
        _nearest(episode, (by_path[path] for path in later)),
    )


def _nearest(episode: Episode, side: Iterable[Episode]) -> Episode | None:
    def unlikeness(other: Episode) -> tuple[bool, bool, int]:
        return (
            (other.source is None) != (episode.source is None),
            subtitle_tags(other.path) != subtitle_tags(episode.path),
            len(other.path.stem),
        )

    for _, versions in groupby(side, lambda other: programme_name(other.path)):
        nearest = min(versions, key=unlikeness)
        if not are_versions(episode, nearest):
            return nearest
    return None


def are_versions(first: Episode, second: Episode) -> bool:
    """Whether most of the lines of either, or most of its pictures, are in the other."""

    def compute() -> Arrays:
        from ..matching.by_words import shared_dialogue
        from ..matching.repeats import shared_pictures

        shares = (shared(first, second) for shared in (shared_dialogue, shared_pictures))
        return {"same": np.array(any(share > _MOST for share in shares))}

    key = digest(VERSION, sorted([first.key, second.key]))
    return bool(cached("versions", key, compute)["same"])
