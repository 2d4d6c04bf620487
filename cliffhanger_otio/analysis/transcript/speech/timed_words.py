"""Whisper's tokens as sentences, timed by where the network listened for each."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....core.spans import Floats, Ints

_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)\]]*$|[\])♪]$")
_TITLE = re.compile(r"\b(?:Mr|Mrs|Ms|Dr|St|Jr|Sr|Sra|Prof|Mme|[A-HJ-Z])\.$")


@dataclass(frozen=True)
class Word:
    text: str
    """With the space before it, in languages that have one."""
    at_s: float
    """The moment within it to which the network listened most."""
    log_probability: float
    tokens: int

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text)) and not _TITLE.search(self.text)


def timed_words(
    tokens: list[int],
    log_probabilities: Floats,
    attention: Floats,
    *,
    spell: Callable[[list[int]], str],
    step_s: float,
) -> list[Word]:
    """`attention` is tokens by steps of sound."""
    steps = _path(attention)
    groups: list[list[int]] = []
    for index in range(len(tokens)):
        so_far = spell([tokens[i] for i in groups[-1]]) if groups else ""
        piece = spell([tokens[index]])
        unspaced = so_far[-1:] >= "\u0e00" and (piece[:1].isalpha() or piece[:1] == "\ufffd")
        if not groups or (not so_far.endswith("\ufffd") and (piece.startswith(" ") or unspaced)):
            groups.append([])
        groups[-1].append(index)
    return [
        Word(
            spell([tokens[index] for index in group]),
            float(steps[group[0]] + 0.5) * step_s,
            float(log_probabilities[group].sum()),
            len(group),
        )
        for group in groups
    ]


def _path(focus: Floats) -> Ints:
    """A step for each token, never going back, that gathers the most attention."""
    kernel = np.hanning(9)
    totals = np.array([np.convolve(row, kernel, "same") for row in focus], dtype=np.float64)
    totals = np.log(totals + 1e-4)
    for token in range(1, len(totals)):
        totals[token] += np.maximum.accumulate(totals[token - 1])
    steps, limit = np.zeros(len(totals), dtype=np.int64), focus.shape[1]
    for token in reversed(range(len(totals))):
        steps[token] = np.argmax(totals[token, :limit])
        limit = steps[token] + 1
    return steps
