"""Whisper's tokens as words, timed by where the network attended for each."""

import math
from dataclasses import dataclass

import numpy as np

from ....core.spans import Floats, Ints
from ....core.words import plain_words, split_words
from ....encoders.whisper import STEPS, WINDOW_S, Token
from .passages import Window

_STEP_S = WINDOW_S / STEPS
_SMOOTHING_STEPS, _LEAST_ATTENTION = 9, 1e-4


@dataclass
class Word:
    text: str
    """With its punctuation, and the space before it in languages that have one."""
    at_s: float
    """The moment within it, in the episode, that had the most attention."""
    log_probabilities: list[float]
    """Of its tokens."""


def timed_words(tokens: list[Token], spellings: list[str], window: Window) -> list[Word]:
    if not tokens:
        return []
    attention = np.array([token.attention for token in tokens])
    times_s = (_steps(attention[:, : math.ceil(window.length_s / _STEP_S)]) + 0.5) * _STEP_S
    words: list[Word] = []
    first = 0
    for end, piece in enumerate(spellings, 1):
        if piece:
            if not words or _starts_word(piece, after=words[-1].text):
                words.append(Word("", window.episode_time_s(times_s[first]), []))
            words[-1].text += piece
            words[-1].log_probabilities += [token.log_probability for token in tokens[first:end]]
            first = end
    return words


def _starts_word(piece: str, *, after: str) -> bool:
    is_punctuation = not piece.startswith(" ") and not plain_words(piece)
    return len(split_words(after + piece)) > 1 and not is_punctuation


def _steps(attention: Floats) -> Ints:
    """A step for each token, never going back, that gathers the most attention."""
    kernel = np.hanning(_SMOOTHING_STEPS)
    totals = np.array([np.convolve(row, kernel, "same") for row in attention], dtype=np.float64)
    totals = np.log(totals + _LEAST_ATTENTION)
    for token in range(1, len(totals)):
        totals[token] += np.maximum.accumulate(totals[token - 1])
    steps, limit = np.zeros(len(totals), dtype=np.int64), attention.shape[1]
    for token in reversed(range(len(totals))):
        steps[token] = np.argmax(totals[token, :limit])
        limit = steps[token] + 1
    return steps
