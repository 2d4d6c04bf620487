"""SubStation: ASS and SSA."""

import re
import warnings
from dataclasses import replace

from ...core.errors import UnreadableError
from .dialogue import check_count, to_dialogue
from .document import Caption, Subtitles
from .srt_vtt import without_markup

_EVENT = re.compile(r"^[ \t]*dialogue[ \t]*:", re.MULTILINE | re.IGNORECASE)
_OVERRIDE = re.compile(r"\{[^{}]*\}")
_DRAWING = re.compile(r"\{[^{}]*\\p[1-9].*?(?:\\p0[^{}]*\}|$)", re.DOTALL)
_UNSPOKEN_STYLE = re.compile(
    r"\b(?:signs?|karaoke|lyrics?|songs?|rub[iy]text|rubi|furigana)\b", re.IGNORECASE
)


def read_substation(text: str) -> Subtitles:
    import pysubs2

    text, count = _EVENT.subn("Dialogue:", text)  # pysubs2 passes over any other spelling.
    check_count(count)
    try:
        with warnings.catch_warnings(action="ignore"):  # About layout, which is not used.
            events = pysubs2.SSAFile.from_string(text, format_="ass" if "V4+" in text else "ssa")
    except (ValueError, IndexError, pysubs2.Pysubs2Error) as error:
        raise UnreadableError(
            f"this SubStation file is damaged ({str(error)[:80]}). Export it again."
        ) from error
    shown = [event for event in events if not event.is_comment]
    captions = [
        Caption(event.start / 1000, event.end / 1000, substation_text(event.text))
        for event in shown
        if not _UNSPOKEN_STYLE.search(event.style)
    ]
    lost = count - sum(bool(event.text) for event in shown) - len(re.findall(",,$", text, re.M))
    faults = [f"left out {lost} of its Dialogue lines, which are incomplete."] if lost > 0 else []
    subtitles = to_dialogue(captions, faults)
    return replace(subtitles, unspoken=subtitles.unspoken + len(shown) - len(captions))


def substation_text(text: str) -> str:
    """The words of a SubStation event, which is also how FFmpeg hands over any text track."""
    words = _OVERRIDE.sub("", _DRAWING.sub("", text))
    return without_markup(words.replace(r"\h", " ").replace(r"\n", "\n"))
