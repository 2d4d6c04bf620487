"""SRT and WebVTT."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from ...core.errors import UnreadableError
from .dialogue import check_count, to_dialogue
from .document import Caption, Subtitles

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[.,](\d{1,9})|:(\d{3}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+ ?>\s*{_TIME}(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(
    r"-?\d+:\S*\s*-->|\S*\s*-->\s*\d+:\d\d:\d\d|\d+:\d\d:\d\d[.,]\d+\W+\d+:\d\d:\d\d[.,]\d+$"
)
_STYLING = re.compile(
    r"<r[tp]\b[^<>]*>.*?(?=</?(?:r[tpb]|ruby)\b|\n|$)|</?r[tpb]c?>|<\d[\d:.]+>|\{\\[^{}]*\}|\{/?[ibu]\}"
    r"|< ?/? ?(?:[ibus] ?|(?:[ibus]\.|(?:c|v|em|strong|font|span|lang|ruby|rt)\b)[^<>]*)>",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br ?/?>|\\N")
_ENTITY = re.compile(r"&#?\w{1,10};")
_VTT_HEADER = re.compile(r"WEBVTT\b")
_VTT_ASIDE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION|X-TIMESTAMP-MAP)\b")
_MAP_LOCAL, _MAP_TICKS = re.compile(rf"LOCAL:\s*{_TIME}"), re.compile(r"MPEGTS:\s*(\d{1,20})")
_TICKS_EACH_SECOND, _TICKS_WRAP = 90_000, 2**33
_TOUCHING_S = 0.05
_LINES_IN_A_PART = 3


@dataclass
class _Block:
    """A timing, and the rows up to the next."""

    line_number: int
    start_s: float
    end_s: float
    opens_a_part: bool
    """It is the first after a WebVTT header, or is numbered 1."""
    rows: list[str] = field(default_factory=list)


class _SegmentClock:
    """HLS segments each say where their times lie in the stream. The first sets the origin."""

    def __init__(self) -> None:
        self.offset_s = 0.0
        self._first: tuple[int, float] | None = None

    def read_map(self, line: str) -> None:
        ticks, local = _MAP_TICKS.search(line), _MAP_LOCAL.search(line)
        if not ticks or not local:
            raise UnreadableError(f"{line[:60]!r} lacks its LOCAL or MPEGTS time. Fetch it again.")
        local_s = _seconds(*local.groups(""))
        first_ticks, first_local_s = self._first = self._first or (int(ticks[1]), local_s)
        elapsed = (int(ticks[1]) - first_ticks + _TICKS_WRAP // 2) % _TICKS_WRAP - _TICKS_WRAP // 2
        self.offset_s = elapsed / _TICKS_EACH_SECOND - (local_s - first_local_s)


def read_srt_or_vtt(text: str) -> Subtitles:
    """Not pysubs2's reader, which takes WebVTT notes, cue names and bad timings for dialogue."""
    is_vtt = bool(_VTT_HEADER.match(text.lstrip()))
    heading, *blocks = _blocks(text)
    if not blocks and not is_vtt:
        raise UnreadableError(
            "no timed subtitles were found. Export SRT, WebVTT, ASS, EBU STL, SCC or TTML."
        )
    _check_one_run_of_time(blocks)
    if is_vtt:
        return to_dialogue(*_vtt_captions(heading, blocks))
    return to_dialogue(_srt_captions(heading, blocks))


def without_markup(text: str) -> str:
    text = _STYLING.sub("", _LINE_BREAK.sub("\n", text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _blocks(text: str) -> list[_Block]:
    """The first holds whatever stands before any timing."""
    blocks, clock, after_header = [_Block(0, 0, 0, opens_a_part=False)], _SegmentClock(), False
    for number, row in enumerate(text.replace("\ufeff", "").split("\n"), 1):
        line, rows = row.strip(), blocks[-1].rows
        if timing := _TIMING.fullmatch(line):
            check_count(len(blocks))
            fields = timing.groups("")
            start_s = round(_seconds(*fields[:5]) + clock.offset_s, 9)
            end_s = round(_seconds(*fields[5:]) + clock.offset_s, 9)
            blocks.append(_Block(number, start_s, end_s, after_header or rows[-1:] == ["1"]))
            after_header = False
        elif _MEANT_AS_TIMING.match(line):
            raise UnreadableError(
                f"line {number} has a damaged timing, {line[:40]!r}. "
                "Write it as 00:01:02,500 --> 00:01:04,000."
            )
        else:
            after_header = after_header or bool(_VTT_HEADER.match(line))
            if line.startswith("X-TIMESTAMP-MAP"):
                clock.read_map(line)
            rows.append(line)
    return blocks


def _check_one_run_of_time(blocks: list[_Block]) -> None:
    """Files that were joined end to end would be shuffled together."""
    for index in range(_LINES_IN_A_PART, len(blocks) - _LINES_IN_A_PART + 1):
        if blocks[index].opens_a_part:
            ending = [block.start_s for block in blocks[index - _LINES_IN_A_PART : index]]
            opening = [block.start_s for block in blocks[index : index + _LINES_IN_A_PART]]
            if all(later < earlier for earlier, later in zip(ending, opening, strict=True)):
                raise UnreadableError(
                    f"its times start again at line {blocks[index].line_number}, as if two files "
                    "were joined. Give one, or move the second part's times after the first's."
                )


def _srt_captions(heading: _Block, blocks: list[_Block]) -> Iterator[Caption]:
    above = list(filter(None, heading.rows))
    is_numbered = bool(above) and above[-1].isdecimal()
    if is_numbered and above[-1] == "2" and "1" in above[:-2]:
        raise UnreadableError("subtitle 1 has no timing. Add one, or delete it.")
    for index, block in enumerate(blocks, 1):
        shown = "\n".join(block.rows).rstrip()
        if f"\n\n{index + 1}\n" in shown:
            raise UnreadableError(f"subtitle {index + 1} has no timing. Add one, or delete it.")
        rest, _, last_row = shown.rpartition("\n")
        stands_apart = rest.endswith("\n") and bool(rest.strip())
        if index < len(blocks) and last_row.isdecimal() and (is_numbered or stands_apart):
            shown = rest
        yield Caption(block.start_s, block.end_s, without_markup(shown))


def _vtt_captions(heading: _Block, blocks: list[_Block]) -> tuple[list[Caption], list[str]]:
    captions: list[Caption] = []
    warnings = []
    for index, block in enumerate([heading, *blocks]):
        paragraphs = _paragraphs(block, is_last=index == len(blocks))
        if paragraphs and block is not heading:
            caption = Caption(block.start_s, block.end_s, without_markup(paragraphs.pop(0)))
            if block.opens_a_part and captions and _carries_on(captions[-1], caption):
                caption = caption._replace(start_s=captions.pop().start_s)
            captions.append(caption)
        warnings += [f"left out {text[:40]!r}, which has no timing." for text in paragraphs]
    return captions, warnings


def _paragraphs(block: _Block, *, is_last: bool) -> list[str]:
    """The runs of rows in a WebVTT block that are not a header, a note or the next cue's name."""
    rows = []
    for row in block.rows:
        rows += ["", row] if _VTT_HEADER.match(row) else [row]
    runs = [list(run) for has_text, run in groupby(rows, key=bool) if has_text]
    own = [runs.pop(0)] if block.line_number and rows and rows[0] else []
    if runs and rows[-1] and not is_last and not _VTT_ASIDE.match(runs[-1][0]):
        runs[-1].pop()
    return ["\n".join(run) for run in own + [r for r in runs if r and not _VTT_ASIDE.match(r[0])]]


def _carries_on(before: Caption, after: Caption) -> bool:
    """A cue that spans two segments is written in both."""
    touches = before.start_s <= after.start_s <= before.end_s + _TOUCHING_S
    return touches and before.text == after.text


def _seconds(hours: str, minutes: str, seconds: str, decimals: str, milliseconds: str) -> float:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return float(f"{whole}.{decimals or milliseconds}")
