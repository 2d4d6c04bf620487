"""Telling words and pictures that have come before."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...analysis.episode import Footage
from ...core.spans import Ints
from ...core.words import plain_words

_PHRASE_WORDS, _REPEATED_SHARE = 4, 0.9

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
