"""From what is on screen to what is said."""

import re
from collections import Counter
from collections.abc import Iterable

from ..cues import Cue
from .document import Caption, UnreadableError, speaking_time_s
from .rolling import without_repeats

MAX_CAPTIONS = 50_000
MAX_CAPTION_CHARACTERS = 5000
MAX_TIME_S = 100 * 3600

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|"
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)
_DESCRIPTION = re.compile(
    r"\[[^\[\]]*\]|(?<!\w)\([^()]*\)|（[^（）]*）|【[^【】]*】|^(?:- ?)?\*[^*]+\*$", re.MULTILINE
)
_SONG = re.compile(r"[♪♫♬¶][^♪♫♬¶]*(?:[♪♫♬¶]+|\Z)|^# [^#]*(?:#|\Z)", re.MULTILINE)
_TURN = re.compile(r"^(?:(?:[-‐–—](?![\d-])|>>+) ?)+|(?<=[.!?…] )(?:-(?![\d-])|>>+) ?")
_LABEL = re.compile(r"([^\W\d_][\w.'’#&-]{0,20}(?: [\w.'’#&-]{1,20}){0,2})( ?):(?!\d|//)(?: |$)")
_CAPITALS_ALONE = re.compile(r"[^\W\d_](?:[^\W\d_]|[ -]){4,}")
_PERSONAL = re.compile(r"\b(?:I|ME|MY|YOU|YOUR|WE|NO|NOT)\b")
_SPACE_BEFORE_STOP = re.compile(r"\0 ?(?=[,.!?:])")


def spoken_cues(captions: Iterable[Caption]) -> tuple[Cue, ...]:
    """One cue for each caption that holds speech, without speakers' names or descriptions."""
    shown = [_tidy(caption) for caption in _within_limits(captions)]
    shown = without_repeats(sorted((c for c in shown if c.text), key=lambda c: c.start_s))
    rows = [_undescribed_rows(caption.text) for caption in shown]
    every_row = [row for caption_rows in rows for row in caption_rows]
    mixed_case = sum(row.isupper() for row in every_row) * 2 < len(every_row)
    speakers = _speakers(every_row, mixed_case=mixed_case)
    cues = []
    for (start_s, end_s, _), caption_rows in zip(shown, rows, strict=True):
        said = _without_capital_descriptions(caption_rows) if mixed_case else caption_rows
        text = " ".join(" ".join(_without_speaker(row, speakers) for row in said).split())
        if any(character.isalnum() for character in text):
            cues.append(
                Cue(start_s, end_s if end_s > start_s else start_s + speaking_time_s(text), text)
            )
    return tuple(cues)


def check_count(captions: int) -> None:
    """Readers call this with a quick count, before the slow work."""
    if captions > MAX_CAPTIONS:
        raise UnreadableError(
            f"it has more than {MAX_CAPTIONS:,} subtitles. Give one episode at a time."
        )


def _within_limits(captions: Iterable[Caption]) -> Iterable[Caption]:
    for number, caption in enumerate(captions, 1):
        check_count(number)
        if len(caption.text) > MAX_CAPTION_CHARACTERS:
            raise UnreadableError(
                f"subtitle {number} has more than {MAX_CAPTION_CHARACTERS:,} characters. Split it."
            )
        if max(caption.start_s, caption.end_s) > MAX_TIME_S:
            raise UnreadableError(
                f"subtitle {number} is timed after {MAX_TIME_S // 3600} hours. Correct its time."
            )
        yield caption


def _tidy(caption: Caption) -> Caption:
    rows = (" ".join(row.split()) for row in _INVISIBLE.sub("", caption.text).splitlines())
    return caption._replace(text="\n".join(filter(None, rows)))


def _undescribed_rows(text: str) -> list[str]:
    text = _SONG.sub(" ", _DESCRIPTION.sub("\0", text))
    text = _SPACE_BEFORE_STOP.sub("", text.replace(" \0", "\0")).replace("\0", " ")
    rows = (_TURN.sub("", " ".join(row.split())).lstrip(":： ") for row in text.split("\n"))
    return [row for row in rows if row]


def _speakers(rows: list[str], *, mixed_case: bool) -> set[str]:
    """The labels before a colon that are names, and not words as in "Listen: it is over"."""
    labels = Counter(match[1] for row in rows if (match := _LABEL.match(row)))
    return {
        label
        for label, count in labels.items()
        if (label.isupper() and (mixed_case or not _PERSONAL.search(label)))
        or (label.istitle() and (count > 1 or len(labels) * 10 > len(rows) > len(labels) > 1))
    }


def _without_speaker(row: str, speakers: set[str]) -> str:
    label = _LABEL.match(row)
    return row[label.end() :] if label and label[1] in speakers else row


def _without_capital_descriptions(rows: list[str]) -> list[str]:
    """British subtitles describe sound in capitals with no stop: DOOR SLAMS. A shout has one."""
    kept: list[str] = []
    for row in reversed(rows):
        describes = row.isupper() and _CAPITALS_ALONE.fullmatch(row) and not _PERSONAL.search(row)
        runs_on = kept and (kept[-1].isupper() or kept[-1][0].islower())
        if not describes or runs_on:
            kept.append(row)
    return kept[::-1]
