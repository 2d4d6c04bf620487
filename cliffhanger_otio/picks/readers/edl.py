"""The events of a CMX 3600 edit decision list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from ...analysis.episode import Episode
from ...core.text_files import read_text
from ...core.timecode import Clock, Span, nominal
from .events import Event, at_rate
from .naming import is_same_source

_TIMECODE = r"\d{1,2}[:;]\d\d[:;]\d\d[:;.]\d{2,3}"
_EVENT = re.compile(
    rf"(\d+) (.+?) (\S+) (C|D|W\d+|K(?: ?[BO])?)(?: \(F\))?(?: \d+)?((?: {_TIMECODE}){{4}})",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"\*? ?(FROM|TO|KEY|SOURCE) (CLIP NAME|CLIP|FILE) ?: ?(.+)", re.IGNORECASE)
_SPEED = re.compile(rf"M2 .+? ([-+]?\d+(?:\.\d+)?) ({_TIMECODE})", re.IGNORECASE)
_SOURCE_TABLE = re.compile(r">>> SOURCE (\S+) (.+?)(?: [\da-f.-]{32,})?", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z]\w{2,3}$", re.IGNORECASE)
_OUTGOING = {"C", "KB", "K B"}
_NO_REEL = {"AX", "AUX"}
_NO_SOURCE = {"BL", "BLK", "BLACK"}
_NO_FILE = "(NULL)"
_LONGEST_LINE = 1000
_REAL_TIME_WITHIN = 0.005


@dataclass
class _Line:
    reel: str
    tracks: str
    is_outgoing: bool
    timecodes: list[str]
    is_drop_frame: bool
    clip: str = ""
    file: str = ""
    frames_a_second: float | None = None

    @property
    def is_black(self) -> bool:
        return self.reel.upper() in _NO_SOURCE


@dataclass
class _Edit:
    """The lines of one number: a cut, or the outgoing and incoming sides of a transition."""

    number: str
    lines: list[_Line] = field(default_factory=list)
    clips: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """Both by side: FROM or TO."""
    source_files: list[str] = field(default_factory=list)
    """These do not say which side they name."""

    def note(self, side: str, kind: str, name: str) -> None:
        if side == "SOURCE":
            self.source_files.append(name)
            return
        names = self.clips if kind == "CLIP NAME" else self.files
        names["FROM" if side == "FROM" and names.get("FROM", name) == name else "TO"] = name

    def named_lines(self) -> Iterator[_Line]:
        outgoing = [line for line in self.lines if line.is_outgoing and not line.is_black]
        clips, files = self.clips, self._files_by_side(has_outgoing=bool(outgoing))
        if not outgoing and "TO" not in clips | files:  # Up from black, with one name for both.
            clips, files = {"TO": clips.get("FROM", "")}, {"TO": files.get("FROM", "")}
        for line in self.lines:
            side = "FROM" if line.is_outgoing else "TO"
            clip, file = clips.get(side, ""), files.get(side, "")
            file = "" if file == _NO_FILE else file
            yield replace(line, clip=clip, file=file or (clip if _EXTENSION.search(clip) else ""))

    def _files_by_side(self, *, has_outgoing: bool) -> dict[str, str]:
        """Avid gives a transition one SOURCE FILE, the outgoing clip's. Others, the incoming's."""
        if len(self.source_files) == 1:
            [file] = self.source_files
            out_fits, in_fits = (
                is_same_source(file, line.reel) or is_same_source(file, self.clips.get(side, ""))
                for line, side in ((self.lines[0], "FROM"), (self.lines[-1], "TO"))
            )
            is_from_black = not has_outgoing and file != _NO_FILE and self.lines[0].is_black
            if not self.lines[-1].is_outgoing and (is_from_black or (in_fits and not out_fits)):
                named = {"TO": self.clips.get("TO") or self.clips.get("FROM", "")}
                self.clips.update(named if is_from_black else {})
                return {"TO": file} | self.files
        return dict(zip(("FROM", "TO"), self.source_files, strict=False)) | self.files


def read_edl(path: Path, episode: Episode) -> list[Event]:
    lines = _lines(read_text(path))
    if not lines:
        raise ValueError("holds no events. Export it as a CMX 3600 EDL.")
    rate = episode.rate
    if episode.source is None:
        # Neither an EDL nor subtitles state a rate: take the lowest that the timecodes allow.
        highest = max(int(code[-2:]) for line in lines for code in line.timecodes)
        rate = Fraction(next((base for base in (25, 30, 50) if highest < base), 60))
    return [_event(line, rate, episode) for line in lines if not line.is_black]


def _lines(text: str) -> list[_Line]:
    edits: list[_Edit] = []
    file_of_reel: dict[str, str] = {}
    is_drop_frame = False
    for position, raw in enumerate(text.splitlines(), 1):
        row = " ".join(raw[:_LONGEST_LINE].split())
        if row.upper().startswith("FCM:"):
            is_drop_frame = "NON" not in row.upper()
        elif event := _EVENT.fullmatch(row):
            number, reel, tracks, kind, timecodes = event.groups()
            line = _Line(reel, tracks, kind.upper() in _OUTGOING, timecodes.split(), is_drop_frame)
            if not edits or not _continues(edits[-1], number, line):
                edits.append(_Edit(number))
            edits[-1].lines.append(line)
        elif re.match(rf"\d+ (.* {_TIMECODE}|\S+ \S+ [CD]\b)", row):
            raise ValueError(f"line {position} is not a whole event. Export the EDL again.")
        elif source := _SOURCE_TABLE.fullmatch(row):
            file_of_reel[source[1]] = source[2]
        elif edits and (comment := _COMMENT.fullmatch(row)):
            edits[-1].note(comment[1].upper(), comment[2].upper(), comment[3])
        elif edits and (speed := _SPEED.fullmatch(row)):
            sides = edits[-1].lines[-2:]
            retimed = [line for line in sides if line.timecodes[0] == speed[2]] or sides
            retimed[-1].frames_a_second = float(speed[1])
    return [
        replace(line, file=line.file or file_of_reel.get(line.reel, ""))
        for edit in edits
        for line in edit.named_lines()
    ]


def _continues(edit: _Edit, number: str, line: _Line) -> bool:
    """Picture and sound may share a number and its comments, but no cut follows the comments."""
    has_comments = edit.clips or edit.files or edit.source_files
    return number == edit.number and not (line.is_outgoing and has_comments)


def _event(line: _Line, rate: Fraction, episode: Episode) -> Event:
    clock = Clock(rate, drop_frame=episode.clock.drop_frame)
    if episode.source and not episode.clock.start_frame and nominal(rate) % 30 == 0:
        clock = replace(clock, drop_frame=line.is_drop_frame or ";" in line.timecodes[0])
    start, end, record_in, record_out = (_frame(clock, code) for code in line.timecodes)
    if record_in == record_out:
        end = start
    elif line.frames_a_second is not None:
        seconds = (record_out - record_in) / nominal(rate)
        speed = line.frames_a_second * nominal(rate) / rate
        is_real_time = abs(speed / nominal(rate) - 1) < _REAL_TIME_WITHIN
        end = end if is_real_time else start + round(seconds * speed)
        start, end = (end + 1, start + 1) if end < start else (start, max(end, start + 1))
    else:
        end += clock.day_frames if end < start else end == start
    return Event(
        file=line.file,
        clip=line.clip,
        reel="" if line.reel.upper() in _NO_REEL else line.reel,
        span=Span(*(at_rate(frame, float(rate), episode) for frame in (start, end))),
        from_midnight=True,
        is_picture=not {"V", "B"}.isdisjoint(line.tracks.upper()),
    )


def _frame(clock: Clock, timecode: str) -> int:
    """Other sources, and the record side, may count more frames to a second than the episode."""
    whole, frames = re.split(r"[:;.](?=\d+$)", timecode)
    try:
        return clock.frame(f"{whole}:00") + int(frames)
    except ValueError:
        raise ValueError(f"{timecode} is not a timecode. Export the EDL again.") from None
