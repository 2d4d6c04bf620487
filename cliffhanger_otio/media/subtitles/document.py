"""What is read from a subtitle file or track."""

from dataclasses import dataclass
from typing import NamedTuple

from ...core.cues import Cue
from ...core.progress import log
from ...core.timecode import Clock

_CHARACTERS_EACH_SECOND = 10
_WARNINGS_SHOWN = 5


class Caption(NamedTuple):
    """What is on screen for a time: rows of text without styling, spoken or not."""

    start_s: float
    end_s: float
    text: str


@dataclass(frozen=True, kw_only=True)
class Subtitles:
    cues: tuple[Cue, ...]
    """The spoken ones in order, timed as in the file."""
    clock: Clock | None = None
    """For formats that are timed in timecode: how it was turned into seconds.

    A whole rate says nothing of NTSC or drop-frame counting, which the picture then settles.
    """
    programme_start_s: float | None = None
    warnings: tuple[str, ...] = ()
    """What was repaired or could not be read, each to follow the file's name."""
    unspoken: int = 0
    """How many captions were left out because nobody speaks in them."""

    def report(self, name: str) -> None:
        for warning in self.warnings[:_WARNINGS_SHOWN]:
            log.warning("%s: %s", name, warning)
        if more := self.warnings[_WARNINGS_SHOWN:]:
            log.warning("%s: and %d more such faults.", name, len(more))
        if self.unspoken:
            message = "%s: left out %d of its subtitles, which hold only sounds, signs or song."
            log.info(message, name, self.unspoken)


def speaking_time_s(text: str) -> float:
    """How long a slow speaker would take to say it."""
    return 1 + len(text) / _CHARACTERS_EACH_SECOND


def clock_time(seconds: float) -> str:
    """00:01:02.500, for messages."""
    minutes, milliseconds = divmod(round(max(0, seconds) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def cut_to_speech(caption: Caption) -> Caption:
    """For captions that stay up until the next one, however long the silence."""
    latest_s = caption.start_s + 2 * speaking_time_s(caption.text)
    return caption._replace(end_s=min(caption.end_s, latest_s))
