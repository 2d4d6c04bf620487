"""Cues rebuilt into sentences, which is what editors pick."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .cues import Cue
from .spans import Floats, Ints

EXCHANGE_PAUSE_S = 1.5
MAX_EXCHANGE_SENTENCES = 8

_STOP = re.compile(r'(?<![.?!…؟।])[.?!…؟।]++["”’»)\]]*+(?=\s|$)|[。？！]+[」』”]*')
_FULL_STOP = re.compile(r'(?<!\.)[.।]["”’»)\]]*(?=\s|$)|。')
_ABBREVIATION = re.compile(
    r"\b(?:Mr|Mrs|Ms|Dr|St|Prof|Sr|Sra|Jr|Mme|Lt|Sgt|vs|[A-Z]\.[A-Z])$", re.IGNORECASE
)
_CONTINUATION = re.compile(r"(?:\.\.\.|…) (?:\.\.\.|…)| (?=[?!])")
_ECHO = re.compile(r"(?<!\S)((?:\S+ ){2,9}\S+) \1(?!\w)", re.IGNORECASE)
"""Live captions often show a row twice."""
_LONGEST_PAUSE_S = 2.0
_LONGEST_CHARACTERS = 160
_PUNCTUATED_SHARE = 0.1


@dataclass(frozen=True, kw_only=True, eq=False)
class Sentences:
    """A piece is the part of one sentence that lies in one cue."""

    texts: list[str]
    sentence_of_piece: Ints
    cue_of_piece: Ints
    piece_times_s: NDArray[np.float64]
    """Rows of start and end, shared out within a cue by characters."""

    @property
    def times_s(self) -> NDArray[np.float64]:
        """Rows of each sentence's start and end."""
        rows = np.arange(len(self.texts))
        first = np.searchsorted(self.sentence_of_piece, rows)
        last = np.searchsorted(self.sentence_of_piece, rows, side="right") - 1
        return np.column_stack([self.piece_times_s[first, 0], self.piece_times_s[last, 1]])

    @property
    def pauses_s(self) -> NDArray[np.float64]:
        """The silence between each sentence and the next."""
        times = self.times_s
        return np.maximum(times[1:, 0] - times[:-1, 1], 0)

    def exchanges(self) -> Ints:
        """For each sentence, the number of its run of lines between pauses."""
        pauses = self.pauses_s
        breaks = pauses >= EXCHANGE_PAUSE_S
        edges = [0, *(np.flatnonzero(breaks) + 1).tolist(), len(self.texts)]
        runs = list(pairwise(edges))
        while runs:
            start, end = runs.pop()
            if end - start > MAX_EXCHANGE_SENTENCES:
                # Too long for one: part it at the longest pause, the nearest the middle of equals.
                places = np.arange(start + 2, end - 1)
                off_centre = abs(places - (start + end) / 2) / (end - start)
                place = int(places[np.argmax(pauses[places - 1] - 0.1 * off_centre)])
                breaks[place - 1] = True
                runs += [(start, place), (place, end)]
        return np.cumulative_sum(breaks, include_initial=True)

    def to_cues(self, scores: Floats) -> Floats:
        """Each cue takes its best sentence's score."""
        first_pieces = np.flatnonzero(np.diff(self.cue_of_piece, prepend=-1))
        return np.maximum.reduceat(scores[self.sentence_of_piece], first_pieces)


def rebuild_sentences(cues: Sequence[Cue], *, any_stop: bool = False) -> Sentences:
    """Join cues that share a sentence and part those that hold several. Needs a cue or more."""
    # Without punctuation, as from a speech recogniser, the cues are the best guide there is.
    # So they are where only questions and shouts are marked, as is usual in Korean.
    stopped = sum(bool((_STOP if any_stop else _FULL_STOP).search(cue.text)) for cue in cues)
    punctuated = stopped > _PUNCTUATED_SHARE * len(cues)
    texts: list[str] = []
    pieces: list[tuple[int, int]] = []
    times: list[tuple[float, float]] = []
    pending: list[str] = []
    for index, cue in enumerate(cues):
        following = cues[index + 1] if index + 1 < len(cues) else None
        runs_on = punctuated and following and following.start_s - cue.end_s <= _LONGEST_PAUSE_S
        pace = (cue.end_s - cue.start_s) / max(1, len(cue.text))
        for start, end, closed in _pieces(cue.text, following.text if following else ""):
            pending.append(cue.text[start:end].strip())
            pieces.append((len(texts), index))
            times.append((cue.start_s + start * pace, cue.start_s + end * pace))
            if closed or not runs_on or sum(map(len, pending)) > _LONGEST_CHARACTERS:
                texts.append(_tidy(" ".join(pending)))
                pending = []
    sentence_of_piece, cue_of_piece = np.array(pieces, dtype=np.int64).T
    return Sentences(
        texts=texts,
        sentence_of_piece=sentence_of_piece,
        cue_of_piece=cue_of_piece,
        piece_times_s=np.array(times),
    )


def split_sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end, _ in _pieces(text, "")]


def ends_sentence(text: str, following: str = "") -> bool:
    *_, (_, _, is_closed) = _pieces(text, following)
    return is_closed


def _pieces(text: str, following: str) -> Iterator[tuple[int, int, bool]]:
    """Each piece's start and end in `text`, and whether it closes a sentence."""
    start = 0
    for stop in _STOP.finditer(text):
        rest = (text[stop.end() :].strip() or following).lstrip(".… ")
        abbreviated = stop[0] == "." and _ABBREVIATION.search(text, start, stop.start())
        trails_on = stop[0].endswith(("..", "…")) and rest[:1].islower()
        if not abbreviated and not trails_on:
            yield start, stop.end(), True
            start = stop.end()
    if start == 0 or text[start:].strip():
        yield start, len(text), False


def _tidy(text: str) -> str:
    joined = _CONTINUATION.sub(lambda found: " " if found[0].strip() else "", text)
    words = _ECHO.sub(r"\1", " ".join(joined.split())).lstrip("-–.… ") or text
    return words.capitalize() if words.isupper() else words
