"""Dashes and names that mark who speaks, told from words that lead up to a colon."""

import re
from collections import defaultdict
from collections.abc import Sequence

_TURN = re.compile(r"^(?:(?:[-‐–—](?![\d-])|>>+) ?)+|(?<=[.!?…] )(?:-(?![\d-])|>>+) ?")
_LABEL = re.compile(r"([^\W\d_][\w.'’#&-]{0,20}(?: [\w.'’#&-]{1,20}){0,4}) ?:(?!\d|//)(?: |$)")
_TITLE = re.compile(r"(?:mr|mrs|ms|dr|prof|sgt|lt|capt|st)\.? ", re.IGNORECASE)
_NEXT_SENTENCE = re.compile(r"(?<=[a-z]{3}[.!?…]) (?=[A-Z][^a-z:]{2,30}: )")
_HABIT_SHARE = 0.1
"""A file with this many different labels for each row names its speakers as a habit."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Common words that also stand for a speaker.
_ROLES = _words(
    """all announcer boy both child crowd doctor driver girl guard guy host interviewer judge man
    men narrator nurse officer operator reporter soldier voice woman women
    erzähler frau mann femme homme hombre mujer vrouw"""
)
# No name holds one of these: they make a clause, or announce what follows.
_LEAD_INS = _words(
    """i me my you your we our he she it they this that here there what why no not is are was were
    said says and but so well yes okay ok please now listen look remember imagine think consider
    note warning attention caution question answer problem fact truth rule step lesson tip reason
    verdict danger condition plan
    result example translation correction conclusion news update today tonight tomorrow next first
    second third finally again seriously honestly thing it's here's that's what's there's
    luister kijk onthoud vraag antwoord kortom dus hör schau achtung frage antwort also merke
    écoute écoutez regarde réponse bref escucha escuche mira oye recuerda pregunta respuesta
    ascolta senti guarda domanda escuta olha pergunta lyssna слушай послушай смотри запомни
    внимание вопрос ответ"""
)


def in_capitals(text: str) -> bool:
    """Unlike `isupper`, false where Latin initials stand in a script without case."""
    return text.isupper() and all(letter.isupper() for letter in text if letter.isalpha())


def opens_a_turn(row: str) -> bool:
    label = _LABEL.match(row)
    return bool(_TURN.match(row) or (label and (label[1].isupper() or label[1].istitle())))


def turns(rows: list[str]) -> list[str]:
    """The rows without their dashes, and divided where a new speaker is named in capitals."""
    parts = (part for row in rows for part in _NEXT_SENTENCE.split(_TURN.sub("", row)))
    return list(filter(None, (part.lstrip(":： ") for part in parts)))


def find_speakers(rows: Sequence[str], *, mixed_case: bool) -> set[str]:
    """The labels before a colon that are names, judged by all their uses in a file."""
    said_after = defaultdict(list)
    for row in rows:
        if label := _LABEL.match(row):
            said_after[label[1]].append(row[label.end() :])
    common_words = set(filter(str.islower, re.findall(r"\w+", " ".join(rows)))) - _ROLES
    is_a_habit = len(said_after) > max(1, _HABIT_SHARE * len(rows)) and len(said_after) < len(rows)

    def is_a_name(label: str, lines: list[str]) -> bool:
        words = label.casefold().replace("’", "'").split()
        capitals = _is_name_in_capitals(label)
        leads_on = len(lines) == 1 and lines[0][:1].islower() and _LEAD_INS.intersection(words)
        if capitals and mixed_case and not all(map(in_capitals, lines)) and not leads_on:
            return True
        if _LEAD_INS.intersection(words):
            return False
        if capitals:
            is_plainly_one = len(words) == 1 or _TITLE.match(label) or _ROLES.intersection(words)
            return len(lines) > 1 or bool(is_plainly_one)
        runs_on = sum(line[:1].islower() for line in lines) * 2 > len(lines)
        if not label.istitle() or runs_on:
            return False
        return is_a_habit or (len(lines) > 1 and not common_words.issuperset(words))

    return {label for label, lines in said_after.items() if is_a_name(label, lines)}


def without_speaker(row: str, speakers: set[str]) -> str:
    label = _LABEL.match(row)
    return row[label.end() :] if label and label[1] in speakers else row


def _is_name_in_capitals(label: str) -> bool:
    """Also McCOY, and the LElGH of subtitles that were read off a picture."""
    return in_capitals(re.sub(r"\bMa?c(?=[A-Z])|(?<=[A-Z])l(?=[A-Z])", "", label))
