"""Whole frames at rational rates, and SMPTE timecode."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

_TIMECODE = re.compile(r"(\d{1,2})[:;](\d\d)[:;](\d\d)[:;.](\d{2,3})")
_CLOCK = re.compile(r"(?:(?:(\d{1,9}):)?(\d{1,9}):)?(\d{1,9}(?:[.,]\d+)?)s?")
_DAY_S = 24 * 3600


class Span(NamedTuple):
    """Frames from `start` up to, but not including, `end`."""

    start: int
    end: int

    @property
    def frames(self) -> int:
        return self.end - self.start

    @property
    def slice(self) -> slice:
        return slice(self.start, self.end)

    def inside(self, frames: int) -> "Span":
        """As much as lies within a file of that length, and one frame at least."""
        return Span(min(max(0, self.start), frames - 1), min(max(1, self.end), frames))

    def overlap(self, other: "Span") -> int:
        return max(0, min(self.end, other.end) - max(self.start, other.start))


def nominal(rate: Fraction) -> int:
    """Frames in a timecode second: 24 at 23.976, 30 at 29.97."""
    return round(rate)


def is_timecode(text: str) -> bool:
    """Whether a time counts frames, and so can be nothing but a timecode."""
    return bool(_TIMECODE.fullmatch(text)) and not _CLOCK.fullmatch(text)


def rate_name(rate: Fraction) -> str:
    """23.976, 25, 29.97."""
    return f"{float(rate):.5g}"


def to_frames(seconds: float, rate: Fraction) -> int:
    return round(seconds * rate.numerator / rate.denominator)


def to_seconds(frames: float, rate: Fraction) -> float:
    return frames * rate.denominator / rate.numerator


def frames_at(frames: int, rate: Fraction, other_rate: Fraction) -> int:
    """A length in whole frames of another rate. Rounded down, so as never to overrun."""
    return frames if rate == other_rate else max(1, int(frames * other_rate / rate))


@dataclass(frozen=True)
class Clock:
    """Turns frame numbers into timecode and back. Frame 0 is `start_frame` after midnight."""

    rate: Fraction
    start_frame: int = 0
    drop_frame: bool = False

    @classmethod
    def starting_at(cls, timecode: str, rate: Fraction) -> "Clock":
        """The clock whose frame 0 reads `timecode`. A semicolon means drop-frame."""
        drop_frame = ";" in timecode and nominal(rate) % 30 == 0
        return cls(rate, cls(rate, 0, drop_frame).frame(timecode), drop_frame)

    @property
    def _dropped_each_minute(self) -> int:
        return nominal(self.rate) // 15 if self.drop_frame else 0

    @property
    def day_frames(self) -> int:
        return self.frames_in(_DAY_S)

    def frames_in(self, seconds: float) -> int:
        """The length that reads so many seconds. Where drop-frame has no such label, just under."""
        labels = round(seconds * nominal(self.rate))
        minutes = labels // (60 * nominal(self.rate))
        return labels - self._dropped_each_minute * (minutes - minutes // 10)

    def timecode(self, frame: int) -> str:
        """The label of a frame, wrapping at midnight."""
        base, dropped = nominal(self.rate), self._dropped_each_minute
        ten_minutes = base * 600 - dropped * 9
        count = (self.start_frame + frame) % (ten_minutes * 144)
        tens, rest = divmod(count, ten_minutes)
        count += dropped * (9 * tens + max(0, rest - dropped) // (base * 60 - dropped))
        seconds, frames = divmod(count, base)
        mark = ";" if self.drop_frame else ":"
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{frames:02}"

    def frame(self, timecode: str) -> int:
        """The frame that carries a label: negative before the start. Raises ValueError."""
        match = _TIMECODE.fullmatch(timecode.strip())
        if not match:
            raise ValueError(f"{timecode!r} is not a timecode such as 01:00:00:00")
        hours, minutes, seconds, frames = map(int, match.groups())
        if minutes > 59 or seconds > 59 or frames >= nominal(self.rate):
            raise ValueError(f"{timecode!r} is not a timecode at {rate_name(self.rate)} fps")
        return self.frames_in(hours * 3600 + minutes * 60 + seconds) + frames - self.start_frame

    def position(self, text: str) -> int:
        """The frame at a source timecode, or at a time from the start: 90, 1:30, 0:01:30.5."""
        elapsed = _CLOCK.fullmatch(text.strip())
        if elapsed is None:
            if not _TIMECODE.fullmatch(text.strip()):
                raise ValueError(f"{text!r} is not a time such as 90, 1:30 or 01:00:00:00")
            return self.frame(text)
        return to_frames(_seconds(elapsed), self.rate)

    def source_position(self, text: str) -> int:
        """As `position`, but 10:00:33 is a timecode too, and a file may run past midnight."""
        time = _CLOCK.fullmatch(text.strip())
        if time and time[1] is None:
            return self.position(text)
        frame = self.frames_in(_seconds(time)) - self.start_frame if time else self.position(text)
        return frame + self.day_frames if frame < -self.day_frames * 3 // 4 else frame


def _seconds(time: re.Match[str]) -> float:
    hours, minutes, seconds = (float(part.replace(",", ".")) for part in time.groups("0"))
    return hours * 3600 + minutes * 60 + seconds
