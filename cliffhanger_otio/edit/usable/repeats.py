"""Leaving out clips that say or show what a better one does."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...analysis.episode import Episode, Footage
from ...core.spans import Ints, Mask
from ...core.words import plain_words
from ..candidates.search import Candidate

_PHRASE_WORDS, _REPEATED_SHARE = 4, 0.9
_SAME_BITS, _SAME_BRIGHTNESS = 2, 0.002
_FRAMES_COMPARED, _BEST_COMPARED = 9, 200

Item = TypeVar("Item")


def without_repeats(items: Iterable[Item], text_of: Callable[[Item], str]) -> Iterator[Item]:
    """Leave out each one whose words a better one has said."""
    said: set[tuple[str, ...]] = set()
    for item in items:
        words = plain_words(text_of(item))
        count = max(1, len(words) - _PHRASE_WORDS + 1)
        phrases = {tuple(words[i : i + _PHRASE_WORDS]) for i in range(count)}
        if not words or len(phrases & said) < _REPEATED_SHARE * len(phrases):
            said |= phrases
            yield item


def hash_distances(footage: Footage, frames: Ints, others: Ints) -> NDArray[np.uint8]:
    """Frames by other frames: in how many bits their hashes differ."""
    hashes = np.ascontiguousarray(footage.hashes).view(np.uint64)[:, 0]
    return np.asarray(np.bitwise_count(hashes[frames, None] ^ hashes[others]))


def without_replays(candidates: Iterable[Candidate], episode: Episode) -> Iterator[Candidate]:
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
