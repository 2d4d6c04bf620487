"""Which bites tell the same story: by a reading, or else by the names and rare words nearby."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import hypot, log, sqrt

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...core.timecode import Span, to_frames
from ...core.words import plain_words
from ..held_cues import cues_starting_in
from .bites import Bite
from .wording import names_in

_AROUND_S = 30
_FOR_A_NAME = 5
_SAME_STORY = 0.14

Words = dict[str, float]


def storylines_of(bites: Sequence[Bite]) -> list[list[Bite]]:
    """Groups, each in the order given. None holds two episodes."""
    groups: list[list[Bite]] = []
    words = {bite: _words_around(bite) for bite in bites}
    titles = {bite: _named_storyline(bite) for bite in bites}

    def kinship(bite: Bite, first: Bite) -> float:
        if bite.ranking is not first.ranking or titles[bite] != titles[first]:
            return 0
        if titles[bite] or bite.leads_to(first) or first.leads_to(bite):
            return 1
        return sum(weight * words[first].get(word, 0) for word, weight in words[bite].items())

    for bite in bites:
        kin, place = max(((kinship(bite, g[0]), n) for n, g in enumerate(groups)), default=(0, 0))
        if kin >= _SAME_STORY:
            groups[place].append(bite)
        else:
            groups.append([bite])
    return groups


def _named_storyline(bite: Bite) -> str | None:
    topics = bite.ranking.reading.storylines if bite.ranking.reading else ()
    return next((topic.name for topic in topics if not topic.lines.isdisjoint(bite.lines)), None)


def _words_around(bite: Bite) -> Words:
    """Each weighted by its nearness and by how much it tells, to a length of 1."""
    episode, start = bite.episode, bite.span.start
    (words, telling), reach = _vocabulary(episode), to_frames(_AROUND_S, episode.rate)
    nearness: Words = defaultdict(float)
    for line in cues_starting_in(episode, Span(start - reach, start + reach)):
        for word in words[line]:
            nearness[word] += max(0, 1 - abs(episode.cue_spans[line].start - start) / reach)
    weights = {word: telling[word] * sqrt(near) for word, near in nearness.items()}
    length = hypot(*weights.values()) or 1
    return {word: weight / length for word, weight in weights.items()}


@remembered
def _vocabulary(episode: Episode) -> tuple[list[list[str]], Words]:
    """Each cue's words, and each word's weight: the most for a name that few minutes hold."""
    words = [plain_words(cue.text) for cue in episode.cues]
    said = [(c.start_s // 60, w) for c, some in zip(episode.cues, words, strict=True) for w in some]
    uses, spread = Counter(word for _, word in said), Counter(word for _, word in set(said))
    minutes = len({minute for minute, _ in said})
    names = set(plain_words(" ".join(name for cue in episode.cues for name in names_in(cue.text))))
    return words, {
        word: log(minutes / count) * (uses[word] > 1) * (_FOR_A_NAME if word in names else 1)
        for word, count in spread.items()
    }
