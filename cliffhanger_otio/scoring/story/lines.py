"""The lines that the story model reads: their sizes and their wording."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats, Ints, Mask
from ...core.words import count_words
from ...encoders.minilm import WIDTH
from ..units import TRACEABLE_WORDS

HANGUL, KANA = re.compile("[\uac00-\ud7af]"), re.compile("[\u3040-\u30ff]")
WORDING = 2 * WIDTH
"""Layers 4 and 8 of the encoder."""

_LEAST_SPREAD = 0.0025


def line_sizes(texts: Sequence[str]) -> Ints:
    """In words. Two Korean syllables count as one, as eight were enough to trace a pick by."""

    def size(text: str) -> int:
        if not HANGUL.search(text):
            return count_words(text)
        syllables = len(text) - text.count(" ") - (not text[-1].isalnum())
        return max(count_words(text), syllables // 2)

    return np.array([size(text) for text in texts], dtype=np.int64)


def typical(short: Mask) -> Mask:
    """The lines that stand for the episode: the longer ones, if it has some."""
    return ~short if np.sum(~short) > 1 else np.ones_like(short)


def wording(vectors: NDArray[np.float16], sizes: Ints) -> Floats:
    """How each line differs from the episode's usual one. `vectors` is what `embed` gives."""
    layers, usual = vectors[:, :2].astype(np.float32), typical(sizes < TRACEABLE_WORDS)
    layers /= np.linalg.norm(layers, axis=2, keepdims=True)
    layers -= layers[usual].mean(axis=0)
    layers /= np.sqrt(np.mean(layers[usual] ** 2, axis=(0, 2))).clip(_LEAST_SPREAD)[:, None]
    # A word or two gives an extreme vector, and no label to correct it by: trust it less.
    trust = np.minimum(1, sizes / (TRACEABLE_WORDS + 1), dtype=np.float32)
    return np.asarray(layers.reshape(len(sizes), WORDING) * trust[:, None])
