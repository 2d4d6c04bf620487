"""Descriptions of sound, readings and lyrics, taken out of a caption's rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...core.sentences import ends_sentence
from ...core.words import count_words
from .speakers import in_capitals, opens_a_turn

_REMOVED = "\0"
_WORDS_IN_AN_ASIDE = 3

_IDEOGRAPH, _KANA, _HANGUL = r"\u3400-\u9fff々", r"\u3040-\u30ff", r"\uac00-\ud7af"
_HEBREW_OR_ARABIC = re.compile(r"[\u0590-\u06ff]")
_READING = re.compile(rf"(?<=[{_IDEOGRAPH}])[(（《][{_KANA}]+[)）》]|｜(?=[{_IDEOGRAPH}]+《)")
_SQUARE = re.compile(r"[\[［【][^\[\]［］【】]*[\]］】]|^(?:- ?)?\*[^*]+\*+$", re.MULTILINE)
# Not one that is joined to a spelt word, as in "friend(s)".
_ROUND = re.compile(rf"(?:(?<![^\W{_IDEOGRAPH}{_KANA}{_HANGUL}])\(|（)([^()（）]*)[)）]")
_UNCLOSED = re.compile(
    r"(?:[\[［【]|(?:^|(?<=[-.!?] ))[(（])[^\[\]［【()（）.,!?…。、？！؟\n]*$", re.MULTILINE
)
_UNOPENED_SQUARE = re.compile(r"^[^\[\].,!?…。？！\n]*\]", re.MULTILINE)
_UNOPENED_ROUND = re.compile(r"\A[^()（）.!?…。？！\n]{2,}[)）]")
_PERSONAL = re.compile(r"\b(?:I|me|my|you|your|we|no|not)\b", re.IGNORECASE)
_CALLED_OUT = re.compile(r"(?:HELP|STOP|WAIT|PLEASE|SORRY|HELLO|GET|GO|COME|LET|WHAT|WHY)\b")
_ADDRESSED = re.compile(r"(?=.*\b(?:I|[Mm]e|[Yy]ou|[Ww]e|[Dd]on['’]t)\b).*[.…]|.+\w[?!？！。]")
_WHISPERED_IN_CAPITALS = re.compile(r"(?:I|YOU|WE)\b.+[.!?]")
_NAME = re.compile(r"[A-Z][a-z]+\.?(?: [A-Z][a-z]+)+")
_LEADS_ON = re.compile(r"\b(?:said|says|say|reads?|called|wrote|written|is|was|the|a)$")
_SPACE_BEFORE_STOP = re.compile(rf"{_REMOVED} ?(?=[,.!?:])")

_BLEEP = "\1"
_BLEEPED = re.compile(
    r"[\[(（［] ?(?:bleep(?:ed|s)?|expletives?(?: deleted)?|censored|_{2,}|ピー+|삐-*) ?[\])）］]"
    # A machine beeps too, but not in the middle of a sentence.
    r"|(?<=\w )[\[(] ?(?:beep|piep|bip) ?[\])]",
    re.IGNORECASE,
)

_NOTES = "♪♫♬¶"
_MUSIC_ALONE = re.compile(rf"[{_NOTES}]+ ?[~～〜]+[{_NOTES}]*|^[{_NOTES}][{_NOTES} ]*$")
_HASH_AS_NOTE = re.compile(r"^(- ?)?#(?= \D|.* #$)")
_NOTE = re.compile(rf"[{_NOTES}]+")


def spoken_rows(texts: Sequence[str]) -> Iterator[list[str]]:
    """For each caption, the rows that are left without its bracketed descriptions and its song.

    A word that was bleeped out is still speech, and reads `[bleep]`.
    """
    names = {name for text in texts for name in _names_in_parentheses(text)}
    left_open = False
    for shown in texts:
        text = _SQUARE.sub(_REMOVED, _BLEEPED.sub(_BLEEP, _READING.sub("", shown)))
        text = _ROUND.sub(lambda match: _if_spoken(match, names), text)
        text = _UNOPENED_SQUARE.sub(_REMOVED, text)
        if left_open:
            text = _UNOPENED_ROUND.sub(_REMOVED, text)
        left_open = bool(_UNCLOSED.search(text))
        text = _UNCLOSED.sub(_REMOVED, text).replace(f" {_REMOVED}", _REMOVED)
        text = _SPACE_BEFORE_STOP.sub("", text).replace(_REMOVED, " ")
        text = text.replace(_BLEEP, "[bleep]")
        rows = _without_song([row.strip() for row in text.split("\n")])
        yield [" ".join(row.split()) for row in rows if row.strip()]


def without_capital_descriptions(rows: list[str]) -> list[str]:
    """British subtitles describe sound in capitals with no stop: DOOR SLAMS. A shout has one."""
    kept: list[str] = []
    for before, row in reversed(list(pairwise(["", *rows]))):
        bare = in_capitals(row) and re.fullmatch(r"[^\W\d_](?:[^\W\d_]|[ -]){4,}", row)
        describes = bare and not _PERSONAL.search(row) and not _CALLED_OUT.match(row)
        runs_on = kept and (kept[-1].isupper() or kept[-1][0].islower())
        if not describes or runs_on or _LEADS_ON.search(before):
            kept.append(row)
    return kept[::-1]


def _names_in_parentheses(text: str) -> list[str]:
    """Hebrew and Arabic have no capitals, so subtitlers put names in parentheses."""
    if not _HEBREW_OR_ARABIC.search(text):
        return []
    in_sentences = (row for row in text.split("\n") if _ROUND.sub("", row).strip("- "))
    return [name for row in in_sentences for name in _ROUND.findall(row)]


def _if_spoken(parenthesis: re.Match[str], names: set[str]) -> str:
    """A name, an aside or a whisper stays. Anything else describes a sound or names a speaker."""
    inside = " ".join(parenthesis[1].split())
    if parenthesis[1] in names:
        return parenthesis[0]
    if in_capitals(inside):
        return f" {inside} " if _WHISPERED_IN_CAPITALS.fullmatch(inside) else _REMOVED
    before = parenthesis.string[: parenthesis.start()].rstrip(" ")
    after = parenthesis.string[parenthesis.end() :].lstrip()
    mid_sentence = before[-1:].isalnum() and (after[:1].islower() or after[:1] in tuple(",.?!"))
    if mid_sentence and (count_words(inside) >= _WORDS_IN_AN_ASIDE or _NAME.fullmatch(inside)):
        return parenthesis[0]
    return f" {inside} " if _ADDRESSED.fullmatch(inside) else _REMOVED


def _without_song(rows: list[str]) -> Iterator[str]:
    """A song runs from a note to the next, or else until somebody speaks."""
    singing = False
    rows = [_MUSIC_ALONE.sub(" ", row) for row in rows]
    if any(map(_HASH_AS_NOTE.match, rows)):
        rows = [re.sub(r"^(- ?)?#|#(?!\w)", "♪", row) for row in rows]
    for index, row in enumerate(rows):
        if singing and (_ends_the_song(rows[index:]) or _changes_script(rows[index - 1], row)):
            singing = False
        pieces = _NOTE.split(row)
        yield " ".join(pieces[singing::2])
        singing ^= len(pieces) % 2 == 0
        singing = singing and bool(pieces[-1].strip())


def _changes_script(lyric: str, row: str) -> bool:
    """As where a song in English plays under a line in Japanese."""
    return lyric.upper() != lyric.lower() and row.upper() == row.lower() and not _NOTE.search(row)


def _ends_the_song(rows: list[str]) -> bool:
    """Whether the first of these rows is no longer part of a lyric that was left open."""
    if opens_a_turn(rows[0]) or (_NOTE.match(rows[0]) and rows[0].strip(_NOTES)):
        return True
    closed_later = any(_NOTE.search(row[1:]) and not _NOTE.match(row) for row in rows)
    is_a_sentence = not rows[0][:1].islower() and any(
        ends_sentence(row) and not row.endswith(("..", "…")) for row in rows
    )
    return is_a_sentence and not closed_later
