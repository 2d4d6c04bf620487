"""The ranges of `--skip` and `--include`, read as an editor may have meant them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...analysis.episode import Episode
from ...core.errors import InputError
from ...core.spans import Mask, to_mask
from ...core.timecode import Clock, Span, is_timecode
from ..options import RankOptions

_ENDLESS = 10**15
_DRIFT, _DRIFT_FRAMES = 0.0011, 3
"""How far timecode strays from the time of day, at 23.976 or 29.97."""


@dataclass(frozen=True)
class Extent:
    """A file's length, and the clocks by which a time in it may be given."""

    path: Path
    frames: int
    clock: Clock
    master_clock: Clock | None = None

    @classmethod
    def of(cls, episode: Episode, options: RankOptions) -> "Extent":
        master_clock = options.master_clocks.get(episode.path)
        return cls(episode.path, episode.frames, episode.clock, master_clock)

    def mask(self, ranges: Sequence[str], option: str) -> Mask:
        return to_mask(filter(None, (self.find(text, option) for text in ranges)), self.frames)

    def find(self, text: str, option: str) -> Span | None:
        """The frames of a range, by the one reading that lies in the file. None if none does."""
        readings = _readings(text, option, self.clock, self.master_clock)
        touching = {how: s for how, s in readings.items() if s.overlap(Span(0, self.frames))}
        # One that merely runs on over the whole file is a poor reading beside one that is in it.
        inside = {how: s for how, s in touching.items() if self._holds_a_typed_end(s)} or touching
        spans = {how: span.inside(self.frames) for how, span in inside.items()}
        if not spans:
            return None
        starts, ends = zip(*spans.values(), strict=True)
        if not (_differ_by_drift(starts) and _differ_by_drift(ends)):
            meanings = " or ".join(f"{self._elapsed(span)} ({how})" for how, span in spans.items())
            raise InputError(
                f"{self.path}: {option} {text} is ambiguous. From the file's start, it could be "
                f"{meanings}. Give the one that you mean in seconds."
            )
        return Span(min(starts), max(ends))

    def describe(self) -> str:
        own, master = (
            clock and f"from {clock.timecode(0)} to {clock.timecode(self.frames)}"
            for clock in (self.clock, self.master_clock)
        )
        return f"runs {own}" + (f", and its master {master}" if master not in (None, own) else "")

    def _holds_a_typed_end(self, span: Span) -> bool:
        return 0 <= span.start < self.frames or 0 < span.end <= self.frames

    def _elapsed(self, span: Span) -> str:
        return "-".join(f"{float(frame / self.clock.rate):.2f}" for frame in span)


def _readings(text: str, option: str, clock: Clock, master: Clock | None = None) -> dict[str, Span]:
    ends = re.split(r"\s*(?:[-–—]|\.\.)\s*", text.strip())
    if len(ends) != 2 or not any(ends):
        raise InputError(f"{option} {text}: it needs a start and an end, such as 0-90 or 20:00-.")
    clocks = {"the file's timecode": clock, "the master's timecode": master}
    readings = {}
    try:
        readings["as elapsed time"] = _span(ends, partial(_elapsed_position, clock))
    except ValueError as error:
        raise InputError(f"{option} {text}: {error}.") from None
    for name, other in clocks.items():
        with suppress(ValueError):
            if other:
                readings[f"by {name}"] = _span(ends, other.source_position)
    if all(is_timecode(end) for end in ends if end):
        del readings["as elapsed time"]
    readings = {how: span for how, span in readings.items() if span.start < span.end}
    if not readings:
        raise InputError(
            f"{option} {text}: it is empty, on a file that starts at {clock.timecode(0)}. "
            "Give its start, and then a later end."
        )
    return readings


def _elapsed_position(clock: Clock, text: str) -> int:
    return clock.source_position(text) if is_timecode(text) else clock.position(text)


def _span(ends: Sequence[str], position: Callable[[str], int]) -> Span:
    start, end = ends
    return Span(position(start) if start else -_ENDLESS, position(end) if end else _ENDLESS)


def _differ_by_drift(frames: Sequence[int]) -> bool:
    return max(frames) - min(frames) <= _DRIFT * max(frames) + _DRIFT_FRAMES
