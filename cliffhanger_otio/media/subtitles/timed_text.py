"""SRT, WebVTT and SubStation (ASS and SSA)."""

import html
import re
import warnings

from .dialogue import check_count, spoken_cues
from .document import Caption, Subtitles, UnreadableError

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,9})|:(\d{3}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+ ?>\s*{_TIME}(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(r"-?\d+:\S*\s*-->")
_STYLING = re.compile(
    r"<rt>[^<]*|<\d[\d:.]+>|\{\\[^{}]*\}|\{/?[ibu]\}"
    r"|< ?/? ?(?:[ibus] ?|(?:[ibus]\.|(?:c|v|em|strong|font|span|lang|ruby|rt)\b)[^<>]*)>",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N")
_ENTITY = re.compile(r"&#?\w{1,10};")
_SUBSTATION_OVERRIDE = re.compile(r"\{[^{}]*\}")
_SUBSTATION_DRAWING = re.compile(r"\\p[1-9]")
_UNSPOKEN_STYLE = re.compile(r"\b(?:signs?|karaoke|lyrics?|songs?)\b", re.IGNORECASE)


def read_srt_or_vtt(text: str) -> Subtitles:
    """Not pysubs2's reader, which takes WebVTT notes, cue names and bad timings for dialogue."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    blocks: list[tuple[float, float, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if timing := _TIMING.fullmatch(line.strip()):
            check_count(len(blocks) + 1)
            fields = timing.groups("")
            blocks.append((_seconds(*fields[:5]), _seconds(*fields[5:]), []))
        elif _MEANT_AS_TIMING.match(line.strip()):
            raise UnreadableError(
                f"line {number} has a damaged timing, {line.strip()[:40]!r}. "
                "Write it as 00:01:02,500 --> 00:01:04,000."
            )
        elif blocks:
            blocks[-1][2].append(line)
    if not blocks and not is_vtt:
        raise UnreadableError(
            "no timed subtitles were found. Export SRT, WebVTT, ASS, EBU STL, SCC or TTML."
        )
    captions = []
    for index, (start_s, end_s, rows) in enumerate(blocks, 1):
        if not is_vtt and f"\n\n{index + 1}\n" in "\n".join(rows).rstrip():
            raise UnreadableError(f"subtitle {index + 1} has no timing. Add one, or delete it.")
        shown = _shown_rows(rows, is_vtt=is_vtt, is_last=index == len(blocks))
        captions.append(Caption(start_s, end_s, _without_markup("\n".join(shown))))
    return Subtitles(cues=spoken_cues(captions))


def read_substation(text: str) -> Subtitles:
    import pysubs2

    check_count(text.count("\nDialogue:"))
    try:
        with warnings.catch_warnings(action="ignore"):  # About layout, which is not used.
            events = pysubs2.SSAFile.from_string(text, format_="ass" if "V4+" in text else "ssa")
    except (ValueError, IndexError, pysubs2.Pysubs2Error) as error:
        raise UnreadableError(
            f"this SubStation file is damaged ({str(error)[:80]}). Export it again."
        ) from error
    captions = [
        Caption(event.start / 1000, event.end / 1000, substation_text(event.text))
        for event in events
        if not event.is_comment and not _UNSPOKEN_STYLE.search(event.style)
    ]
    return Subtitles(cues=spoken_cues(captions))


def substation_text(text: str) -> str:
    """The words of a SubStation event, which is also how FFmpeg hands over any text track."""
    if _SUBSTATION_DRAWING.search(text):
        return ""
    words = _SUBSTATION_OVERRIDE.sub("", text)
    return _without_markup(words.replace(r"\h", " ").replace(r"\n", "\n"))


def _seconds(hours: str, minutes: str, seconds: str, decimals: str, milliseconds: str) -> float:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return float(f"{whole}.{decimals or milliseconds}")


def _shown_rows(rows: list[str], *, is_vtt: bool, is_last: bool) -> list[str]:
    """Of the rows between two timings, those that are not a note, or the next cue's name."""
    if is_vtt and "" in rows:
        return rows[: rows.index("")]
    rows = [row for row in rows if row.strip()]
    numbered = rows and not is_last and rows[-1].strip("\ufeff\t ").isdecimal()
    return rows[:-1] if numbered else rows


def _without_markup(text: str) -> str:
    text = _STYLING.sub("", _LINE_BREAK.sub("\n", text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
