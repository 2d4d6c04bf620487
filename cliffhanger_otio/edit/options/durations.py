"""A slot's length, as editors type it."""

import re
from fractions import Fraction
from typing import NamedTuple

from ...core.errors import InputError
from ...core.timecode import nominal, rate_name
from .checks import check_range

LONGEST_CUT_S = 3600

_SECONDS = r"(?P<seconds>\d{1,9}(?:[.,]\d+)?)"
_SIXTIETHS = r"(?P<seconds>[0-5]\d(?:[.,]\d+)?)"
_FORMS = (
    rf":?{_SECONDS} ?s?",
    r":(?P<seconds>\d{1,3})[:;](?P<frames>\d\d)",
    r"(?P<hours>\d\d?)[:;](?P<minutes>[0-5]\d)[:;](?P<seconds>[0-5]\d)[:;](?P<frames>\d{2,3})",
    # No promo is under five seconds, so these cannot be seconds and frames.
    rf"(?:0?0:)?(?P<minutes>0?[0-4]):{_SIXTIETHS}",
)
_TWO_WAYS = re.compile(r"(?:(\d\d?):)?(\d\d?):(\d\d)")


class Duration(NamedTuple):
    seconds: float
    """Of timecode: 30 is 720 frames at 23.976."""
    frames: int = 0
    """Beyond those."""

    @classmethod
    def of(cls, typed: float | str) -> "Duration":
        duration = _parsed(typed.strip()) if isinstance(typed, str) else cls(typed)
        check_range("--duration", duration.seconds, 0.5, LONGEST_CUT_S)
        return duration

    @property
    def label(self) -> str:
        """For a file's name: 30, 7.5 or 29s12f."""
        return f"{self.seconds:g}" + f"s{self.frames}f" * bool(self.frames)

    def seconds_at(self, rate: Fraction) -> float:
        if self.frames >= nominal(rate):
            raise InputError(
                f"--duration ends in {self.frames} frames, and at {rate_name(rate)} fps they count "
                f"only to {nominal(rate) - 1}. Give a timecode at that rate."
            )
        return self.seconds + self.frames / nominal(rate)


def _parsed(text: str) -> Duration:
    for form in _FORMS:
        if match := re.fullmatch(form, text):
            parts = {name: float(n.replace(",", ".")) for name, n in match.groupdict().items()}
            minutes = 60 * parts.get("hours", 0) + parts.get("minutes", 0)
            return Duration(60 * minutes + parts["seconds"], int(parts.get("frames", 0)))
    if match := _TWO_WAYS.fullmatch(text):
        fields = ":".join(field.zfill(2) for field in match.groups("0"))
        raise InputError(
            f"--duration is {text}, which may end in frames or in seconds. "
            f"Give 00:{fields} for the one, or {fields}:00 for the other."
        )
    raise InputError(f"--duration is {text}. Give a length such as 30, :30, 1:00 or 00:00:29:12.")
