"""A promo traced to its episode by the words spoken."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from ..analysis.episode import Episode
from ..core.cues import Cue
from ..core.sentences import split_sentences
from ..core.spans import Mask, hull, to_mask
from ..core.timecode import Span
from ..core.words import plain_words
from .match import Match

_TELLING_WORDS = 4
"""A shorter sentence is placed only if it is a whole line of the episode, or beside another."""
_LEAST_SIMILARITY = 0.8
_COMMON_PAIR = 200
_LONGEST_SENTENCE = 200
_EPISODES_KEPT = 4
_PHRASE_WORDS, _FEWEST_PHRASES = 6, 3
_UNSPACED_PHRASE_CHARACTERS = 9


class _Sentence(NamedTuple):
    words: list[str]
    span: Span


class _ScriptPlace(NamedTuple):
    similarity: float
    words: Span


def trace_dialogue(
    episode: Episode,
    cues: Sequence[Cue],
    rate: Fraction,
    *,
    allowed: Mask | None = None,
) -> list[Match]:
    """The episode's whole cues that a promo's cues quote. `rate` is that of the promo's frames."""
    script = _Script(episode, allowed)
    sentences = list(_sentences(cues, rate))
    options = [script.places(sentence.words) for sentence in sentences]
    placed = {
        index: places[0]
        for index, (sentence, places) in enumerate(zip(sentences, options, strict=True))
        if len(places) == 1 and script.is_telling(sentence.words, places[0])
    }
    # A short or recurring sentence belongs where it carries on from the one beside it.
    for order, step in ((range(len(sentences)), -1), (reversed(range(len(sentences))), 1)):
        for index in order:
            if index not in placed and (beside := placed.get(index + step)):
                words = sentences[index].words
                start = beside.words.end if step < 0 else beside.words.start - len(words)
                if script.words[max(0, start) : start + len(words)] == words:
                    placed[index] = _ScriptPlace(1.0, Span(start, start + len(words)))
    return [
        Match(
            span=script.frames(place.words),
            promo_span=sentences[index].span,
            similarity=place.similarity,
        )
        for index, place in sorted(placed.items())
    ]


def shared_dialogue(first: Episode, second: Episode) -> float:
    """The larger share of either one's words that lie in phrases which the other has too."""
    scripts = [list(chain(*_words_by_cue(one.cues))) for one in (first, second)]
    words = scripts[0] + scripts[1]
    is_unspaced = 2 * sum(len(word) == 1 for word in words) > len(words)
    length = _UNSPACED_PHRASE_CHARACTERS if is_unspaced else _PHRASE_WORDS
    phrases = [
        [tuple(words[start : start + length]) for start in range(len(words) - length + 1)]
        for words in scripts
    ]
    common = set(phrases[0]).intersection(phrases[1])
    if len(common) < _FEWEST_PHRASES:
        return 0.0
    shares = []
    for words, some in zip(scripts, phrases, strict=True):
        found = (Span(n, n + length) for n, phrase in enumerate(some) if phrase in common)
        shares.append(float(to_mask(found, len(words)).mean()))
    return max(shares)


@lru_cache(_EPISODES_KEPT)
def _words_by_cue(cues: tuple[Cue, ...]) -> list[list[str]]:
    return [plain_words(cue.text) for cue in cues]


def _sentences(cues: Sequence[Cue], rate: Fraction) -> Iterator[_Sentence]:
    for cue in cues:
        # What leads up to a colon is often an announcer's, and no part of the quotation.
        for text in (part for clause in cue.text.split(": ") for part in split_sentences(clause)):
            if words := plain_words(text)[:_LONGEST_SENTENCE]:
                yield _Sentence(words, cue.span(rate))


class _Script:
    """An episode's words in one row, whatever way its cues divide them."""

    def __init__(self, episode: Episode, allowed: Mask | None) -> None:
        self.words: list[str] = []
        self._spans: list[Span] = []
        self._lines: set[Span] = set()
        for words, span in zip(_words_by_cue(episode.cues), episode.cue_spans, strict=True):
            if allowed is None or allowed[(span.start + span.end) // 2]:
                self._lines.add(Span(len(self.words), len(self.words) + len(words)))
                self.words += words
                self._spans += [span] * len(words)
        self._pairs = defaultdict(list)
        for position, pair in enumerate(pairwise(self.words)):
            self._pairs[pair].append(position)

    def frames(self, words: Span) -> Span:
        return hull(self._spans[words.slice])

    def is_telling(self, words: list[str], place: _ScriptPlace) -> bool:
        return len(words) >= _TELLING_WORDS or place.words in self._lines

    def places(self, words: list[str]) -> list[_ScriptPlace]:
        """The best places for a sentence: more than one where the episode says it again."""
        votes = Counter(
            position - offset
            for offset, pair in enumerate(pairwise(words))
            for position in self._pairs.get(pair, [])[:_COMMON_PAIR]
        )
        found = {self._compare(words, start) for start, _ in votes.most_common(5)}
        least = _LEAST_SIMILARITY if len(words) > _TELLING_WORDS else 1
        best = max([least, *(place.similarity for place in found)])
        places = [place for place in found if place.similarity == best]
        return [place for place in places if place.words in self._lines] or places

    def _compare(self, words: list[str], start: int) -> _ScriptPlace:
        if self.words[max(0, start) : start + len(words)] == words:
            return _ScriptPlace(1.0, Span(start, start + len(words)))
        slack = len(words) // 5
        first = max(0, start - slack)
        nearby = self.words[first : start + len(words) + slack]
        *blocks, _ = SequenceMatcher(None, words, nearby, autojunk=False).get_matching_blocks()
        span = Span(first + blocks[0].b, first + blocks[-1].b + blocks[-1].size)
        shared = sum(block.size for block in blocks)
        return _ScriptPlace(shared / max(len(words), span.frames), span)
