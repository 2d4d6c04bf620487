"""The events of a CMX 3600 edit decision list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ...analysis.episode import Episode
from ...media.text import read_text
from ...media.timecode import Clock, Span, nominal
from .events import Event, at_rate

_TIMECODE = r"\d{1,2}[:;]\d\d[:;]\d\d[:;.]\d{2,3}"
_EVENT = re.compile(
    rf"(\d+) (.+?) (\S+) (?:C|D|W\d+|K(?: ?[BO])?)(?: \(F\))?(?: \d+)?((?: {_TIMECODE}){{4}})"
)
_NAME = re.compile(r"\* ?(FROM CLIP NAME|TO CLIP NAME|SOURCE FILE|FROM CLIP|FROM FILE): ?(.+)")
_SPEED = re.compile(rf"M2 .+? (-?\d+(?:\.\d+)?) ({_TIMECODE})")
_NO_REEL = {"AX", "AUX"}
_NO_SOURCE = {"BL", "BLK", "BLACK"}
_LONGEST_LINE = 1000


@dataclass
class _Line:
    number: str
    reel: str
    tracks: str
    timecodes: list[str]
    is_drop_frame: bool
    names: tuple[str, ...] = ()
    frames_a_second: float | None = None


def read_edl(path: Path, episode: Episode) -> list[Event]:
    lines = _lines(read_text(path))
    if not lines:
        raise ValueError("holds no events. Export it as a CMX 3600 EDL.")
    rate = episode.rate
    if episode.source is None:
        # Neither an EDL nor subtitles state a rate: take the lowest that the timecodes allow.
        highest = max(int(code[-2:]) for line in lines for code in line.timecodes)
        rate = Fraction(next((base for base in (25, 30, 50) if highest < base), 60))
    return [event for line in lines for event in _events(line, rate, episode)]


def _lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    is_drop_frame = False
    for position, raw in enumerate(text.splitlines(), 1):
        row = " ".join(raw[:_LONGEST_LINE].split())
        if row.startswith("FCM:"):
            is_drop_frame = "NON" not in row.upper()
        elif event := _EVENT.fullmatch(row):
            number, reel, tracks, timecodes = event.groups()
            lines.append(_Line(number, reel, tracks, timecodes.split(), is_drop_frame))
        elif re.match(rf"\d+ .* {_TIMECODE}", row):
            raise ValueError(f"line {position} is not a whole event. Export the EDL again.")
        elif lines:
            # A transition is two lines of one number: the outgoing clip, then the incoming.
            pair = [line for line in lines[-2:] if line.number == lines[-1].number]
            if name := _NAME.fullmatch(row):
                is_outgoing = name[1].startswith("FROM")
                pair[0 if is_outgoing else -1].names += (name[2],)
            elif speed := _SPEED.fullmatch(row):
                retimed = [line for line in pair if line.timecodes[0] == speed[2]] or pair
                retimed[-1].frames_a_second = float(speed[1])
    return lines


def _events(line: _Line, rate: Fraction, episode: Episode) -> Iterator[Event]:
    clock = Clock(rate, drop_frame=episode.clock.drop_frame)
    if episode.source and not episode.clock.start_frame and nominal(rate) % 30 == 0:
        clock = replace(clock, drop_frame=line.is_drop_frame or ";" in line.timecodes[0])
    start, end, record_in, record_out = (_frame(clock, code) for code in line.timecodes)
    if line.frames_a_second is not None:
        seconds = (record_out - record_in) / nominal(rate)
        speed = line.frames_a_second * nominal(rate) / rate
        is_real_time = abs(speed / nominal(rate) - 1) < 0.005
        end = end if is_real_time else start + round(seconds * speed)
        start, end = (end + 1, start + 1) if end < start else (start, max(end, start + 1))
    if line.reel not in _NO_SOURCE and record_in != record_out:
        end += clock.frame("24:00:00:00") * (end < start)
        yield Event(
            names=line.names + (() if line.reel in _NO_REEL else (line.reel,)),
            span=Span(*(at_rate(frame, float(rate), episode) for frame in (start, end))),
            from_midnight=True,
            is_picture="V" in line.tracks or "B" in line.tracks,
        )


def _frame(clock: Clock, timecode: str) -> int:
    """Other sources, and the record side, may count more frames to a second than the episode."""
    whole, frames = re.split(r"[:;.](?=\d+$)", timecode)
    try:
        return clock.frame(f"{whole}:00") + int(frames)
    except ValueError:
        raise ValueError(f"{timecode} is not a timecode. Export the EDL again.") from None
