"""From what is on screen to what is said."""

import re
from collections.abc import Iterable, Sequence

from ...core.cues import Cue
from ...core.errors import UnreadableError
from .document import Caption, Subtitles, cut_to_speech, speaking_time_s
from .mistyped import LONGEST_LINE_S, mend_times
from .rolling import without_repeats
from .speakers import find_speakers, in_capitals, turns, without_speaker
from .unspoken import spoken_rows, without_capital_descriptions

MAX_CAPTIONS = 50_000
MAX_CAPTION_CHARACTERS = 5000
MAX_TIME_S = 100 * 3600

_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|"
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]"
)


def to_dialogue(captions: Iterable[Caption], warnings: Sequence[str] = ()) -> Subtitles:
    """One cue for each caption that holds speech. Takes captions in the file's order."""
    shown, repairs = mend_times([c for c in map(_tidy, _within_limits(captions)) if c.text])
    shown = _each_once(shown)
    cues = spoken_cues(shown)
    starts_s = {cue.start_s for cue in cues}
    repaired = [str(repair) for repair in repairs if repair.mended.start_s in starts_s]
    return Subtitles(cues=cues, warnings=(*warnings, *repaired), unspoken=len(shown) - len(cues))


def spoken_cues(captions: Iterable[Caption]) -> tuple[Cue, ...]:
    """The speech in captions whose times can be trusted."""
    captions = list(map(_tidy, captions))
    said = zip(captions, _said([caption.text for caption in captions]), strict=True)
    return tuple(_cue(caption, text) for caption, text in said if any(map(str.isalnum, text)))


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


def _each_once(captions: list[Caption]) -> list[Caption]:
    in_order = sorted(captions, key=lambda caption: caption.start_s)
    return [caption for caption in without_repeats(in_order) if caption.text]


def _said(texts: list[str]) -> Iterable[str]:
    """Each caption's words on one line, without speakers' names or descriptions."""
    captions = [turns(rows) for rows in spoken_rows(texts)]
    every_row = [row for rows in captions for row in rows]
    mixed_case = sum(map(in_capitals, every_row)) * 2 < len(every_row)
    speakers = find_speakers(every_row, mixed_case=mixed_case)
    for rows in captions:
        said = without_capital_descriptions(rows) if mixed_case else rows
        yield " ".join(" ".join(without_speaker(row, speakers) for row in said).split())


def _cue(caption: Caption, text: str) -> Cue:
    if caption.end_s - caption.start_s > LONGEST_LINE_S:
        caption = cut_to_speech(caption)
    start_s, end_s, _ = caption
    return Cue(start_s, end_s if end_s > start_s else start_s + speaking_time_s(text), text)
