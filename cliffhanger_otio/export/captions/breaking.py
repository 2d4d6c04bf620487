"""Where a line of dialogue may be broken, and how it is shared out among captions."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from math import ceil

import budoux
from uniseg.graphemecluster import grapheme_clusters
from uniseg.linebreak import line_break_boundaries, line_break_units

from ...core.sentences import ends_sentence

Measure = Callable[[str], float]
"""A text's width, where 1 is a whole line."""

_PHRASE_PARSERS = {
    "ja": budoux.load_default_japanese_parser,
    "zh": budoux.load_default_simplified_chinese_parser,
    "th": budoux.load_default_thai_parser,
}
_PAUSES = tuple(",;:–—、，،؛")
_USUAL_LINES, _WORTH_A_CAPTION = 1.75, 0.4
_AT_A_STOP, _AT_A_PAUSE = 0.6, 0.3
"""How many lines from the middle a break may move, to fall there."""


def words_of(text: str, language: str | None, measure: Measure) -> list[str]:
    """Pieces that stay together, each with the space after it. Japanese has phrases for words."""
    phrases = _parser(language).parse(text) if language in _PHRASE_PARSERS else []
    between_phrases = set(accumulate(map(len, phrases)))
    allowed = {end for end in line_break_boundaries(text) if text[end - 1].isspace()}
    allowed |= between_phrases if language == "th" else set()  # Unicode's rules leave Thai out.
    allowed |= between_phrases.intersection(line_break_boundaries(text))
    words = [text[start:end] for start, end in pairwise(sorted({0, *allowed, len(text)}))]
    for finer in (line_break_units, grapheme_clusters):
        words = [p for w in words for p in (finer(w) if measure(w.strip()) > 1 else [w])]
    return words


def paged(words: Sequence[str], measure: Measure) -> list[list[str]]:
    """Captions of one line or two, each line still with the space after it."""
    edges = [0, *accumulate(map(measure, words))]
    bonuses = [0, *map(_bonus, words, [*words[1:], ""])]

    def fits(start: int, end: int) -> bool:
        is_near = edges[end] - edges[start] < _USUAL_LINES
        return end - start == 1 or (is_near and measure("".join(words[start:end]).strip()) <= 1)

    def nearest(places: Sequence[int], wanted: float) -> int:
        return min(places, key=lambda place: abs(edges[place] - wanted) - bonuses[place])

    def pages(start: int, end: int) -> list[list[str]]:
        if fits(start, end):
            return [["".join(words[start:end])]]
        inside, width = range(start + 1, end), edges[end] - edges[start]
        breaks = [place for place in inside if fits(start, place) and fits(place, end)]
        clear = edges[start] + _WORTH_A_CAPTION, edges[end] - _WORTH_A_CAPTION
        stops = [p for p in inside if bonuses[p] == _AT_A_STOP and clear[0] < edges[p] < clear[1]]
        if stops and set(stops).isdisjoint(breaks):
            place = nearest(stops, edges[start] + width / 2)
            return pages(start, place) + pages(place, end)
        if breaks:
            place = nearest(breaks, edges[start] + width / 2)
            return [["".join(words[start:place]), "".join(words[place:end])]]
        count = max(2, ceil(width / _USUAL_LINES))
        place = nearest(inside, edges[start] + width * (count // 2) / count)
        return pages(start, place) + pages(place, end)

    return pages(0, len(words)) if words else []


def _bonus(word: str, following: str) -> float:
    if ends_sentence(word.strip(), following):
        return _AT_A_STOP
    return _AT_A_PAUSE * word.strip().endswith(_PAUSES)


@cache
def _parser(language: str) -> budoux.Parser:
    return _PHRASE_PARSERS[language]()
