"""Whether a thought ends between two cues, with punctuation to go by or without."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...core.sentences import ends_sentence
from ...core.spans import Floats

PLAINLY_RUNS_ON = -2.9
"""Log odds that a missing stop, or a last word such as `the`, falls below."""

_FULL_STOPS = 0.25
"""The share of cues that end on one, from which a cue without any stop is taken to run on."""
_LONGEST_PAUSE_S = 2.0
_CAPITALS = (0.1, 0.97)
"""Between these shares of cues that start with a capital, one means something."""
_FEW_WORDS = 2

# All the rest are log odds that a thought ends, rounded from real punctuated dialogue.
_STOP, _NO_STOP, _COMMA, _DANGLES = 8.0, -4.0, -2.5, -2.8
_CAPITAL, _LOWER_CASE = 2.0, -2.0
_OTHERWISE, _AFTER_FEW_WORDS = -0.3, 1.0
_PAUSES_S, _AFTER_PAUSES = (0.1, 0.3, 1.0, 2.0), (0, 1.3, 2.0, 3.0)
_LAST_WORDS = {
    -6.0: """a an the and or but if because cause my your our their its i'm i'll i've i'd he's she's
        it's that's you're we're they're there's than whose whether unless
        el los las y pero del por para porque mi tu su les une et mais du des dans avec
        der dem einen und aber oder dass weil von een maar omdat il di uma och att""",
    _DANGLES: "to at of i we they have was with as into very get gonna little que con una ein eine",
    -1.3: "like going about for be is are were will from in say saying not so just when he she",
    1.0: "now too again here there right sorry okay yeah yes god please",
}
_FIRST_WORDS = {
    -2.2: "of to with out going will have or than on in at from into about like de que dass van",
    -1.0: "because cause that for a and as is was which until unless y et und",
    1.0: """i i'm i'll i've you you're we we're he he's she she's it's that's there's so my how""",
    2.2: "oh yeah yes no okay ok well hey hi hello thank thanks please sorry why what let's look",
}
_ENDINGS = {
    # Korean particles and connectives, then the endings of its sentences.
    re.compile(
        r"(?:[은는을를이에의도로과랑면서며만한할된던]|에게|한테|부터|까지|처럼|보다|다가)$"
    ): -4.0,
    re.compile(r"(?:[고게]|니까)$"): -1.0,
    re.compile(r"(?:[요다까죠야어아지네래냐니자해봐줘돼와마군]|거든)$"): 2.5,
    # The same in Japanese.
    re.compile(r"(?:[はがをにもばず]|たら|なら|ると|して|より)$"): -1.8,
    re.compile(r"(?:[でてしらりどと])$"): -0.5,
    re.compile(r"[\u3040-\u30ff]$"): 2.0,
}
_WORD = re.compile(r"\w+(?:'\w+)?")


def thought_ends(texts: Sequence[str], pauses_s: Sequence[float]) -> Floats:
    """The log odds that a thought ends after each text but the last, given the pause there."""
    stopped = sum(text.rstrip("\"'”’» ").endswith((".", "。", "।")) for text in texts)
    is_punctuated = stopped > _FULL_STOPS * len(texts)
    words = [_WORD.findall(text.replace("’", "'")) or [""] for text in texts]
    cases = np.array([_case(each[0]) for each in words])
    capitals = np.mean(cases[cases != 0] > 0) if cases.any() else 0
    is_stopped = np.array([ends_sentence(*pair) for pair in pairwise(texts)], dtype=bool)
    after_pause = np.interp(pauses_s, _PAUSES_S, _AFTER_PAUSES)
    odds = _OTHERWISE + after_pause
    if _CAPITALS[0] < capitals < _CAPITALS[1]:
        # Lower case says less in captions that also use it where a sentence surely starts.
        sure = cases[1:][is_stopped | (np.array(pauses_s) > _LONGEST_PAUSE_S)]
        lower_case = max(_LOWER_CASE, np.log((np.sum(sure < 0) + 0.1) / (np.sum(sure != 0) + 1)))
        odds += np.select([cases[1:] > 0, cases[1:] < 0], [_CAPITAL, lower_case])
    odds[is_stopped] = _STOP
    for index in np.flatnonzero(~is_stopped).tolist():
        text, by_words = texts[index], _by_words(words[index], words[index + 1][0])
        # After `of` or `the`, a pause is a search for the word.
        is_hesitation = _LAST.get(words[index][-1].lower(), 0) <= _DANGLES
        odds[index] += by_words - is_hesitation * max(0, after_pause[index] - _AFTER_PAUSES[1])
        odds[index] += _COMMA * text.endswith((",", "，", "、", "،", ":"))
        if is_punctuated and pauses_s[index] <= _LONGEST_PAUSE_S:
            odds[index] = _NO_STOP + min(odds[index], _CAPITAL) / 2
    return np.asarray(odds, np.float32)


def _case(word: str) -> int:
    """1 for a capital that may start a sentence, -1 for lower case, and 0 where it says nothing."""
    if word.partition("'")[0] == "I" or (word.isupper() and len(word) > 1):
        return 0
    return word[:1].isupper() - word[:1].islower()


def _by_words(words: Sequence[str], following: str) -> float:
    last = words[-1].lower()
    if ending := next((odds for ends, odds in _ENDINGS.items() if ends.search(last)), None):
        return ending
    brevity = _AFTER_FEW_WORDS * (len(words) <= _FEW_WORDS and last.isascii())
    return brevity + _LAST.get(last, 0) + _FIRST.get(following.lower(), 0)


_LAST, _FIRST = (
    {word: odds for odds, words in table.items() for word in words.split()}
    for table in (_LAST_WORDS, _FIRST_WORDS)
)
