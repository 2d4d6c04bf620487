"""From the times in a subtitle file to seconds from the first picture."""

import math
from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction

from ..cues import Cue
from ..source import Source
from ..timecode import Clock, nominal, to_frames, to_seconds
from .document import Subtitles

_HALF_HOUR_S = 1800
_MOST_LEADER_CUES = 3
_PRE_ROLL_S = 120
_EARLY_S = 1  # A first line may come up just ahead of the programme's first frame.
_WALL_CLOCK = Clock(Fraction(1000))


def from_first_picture(
    subtitles: Subtitles, source: Source | None, *, offset_s: float = 0
) -> tuple[Cue, ...]:
    """The cues, less the time at which the file has the first picture, plus the offset."""
    if source and subtitles.clock:
        subtitles = _recounted(subtitles, subtitles.clock, source.clock)
    # An offset of hours states the origin itself.
    origin_s = 0 if offset_s <= -_HALF_HOUR_S else _origin_s(subtitles, source)
    shift_s = offset_s - origin_s
    return tuple(Cue(c.start_s + shift_s, c.end_s + shift_s, c.text) for c in subtitles.cues)


def _recounted(subtitles: Subtitles, own: Clock, picture: Clock) -> Subtitles:
    """Timecode counts the picture's frames, so at 23.976 its second lasts 1.001 s."""
    if nominal(own.rate) != nominal(picture.rate):
        return subtitles
    states_counting = own.rate.denominator != 1
    clock = Clock(picture.rate, drop_frame=(own if states_counting else picture).drop_frame)

    def recount(seconds: float) -> float:
        return to_seconds(clock.frame(own.timecode(to_frames(seconds, own.rate))), clock.rate)

    cues = tuple(Cue(recount(c.start_s), recount(c.end_s), c.text) for c in subtitles.cues)
    start_s = subtitles.programme_start_s
    return replace(
        subtitles, cues=cues, clock=clock, programme_start_s=start_s and recount(start_s)
    )


def _origin_s(subtitles: Subtitles, source: Source | None) -> float:
    """Of the likely origins, the one that puts most cues on the picture. A tie takes the first."""
    starts = [cue.start_s for cue in subtitles.cues]
    clock = subtitles.clock or _WALL_CLOCK
    stated = [subtitles.programme_start_s] if subtitles.programme_start_s else []
    broadcast = stated + _opening_hours(starts, clock)
    if source is None:
        return next((origin for origin in broadcast if origin <= starts[-1]), 0)
    embedded = _picture_start_s(source.clock, clock)
    if subtitles.clock or embedded >= _HALF_HOUR_S:
        origins = [embedded, *broadcast, 0] if embedded else [*broadcast, 0]
    else:
        origins = [0, *broadcast, embedded]
    length_s = to_seconds(source.frames, source.rate)

    def on_picture(origin_s: float) -> int:
        return bisect_left(starts, origin_s + length_s) - bisect_left(starts, origin_s - _EARLY_S)

    return max(origins, key=on_picture)


def _opening_hours(starts: list[float], clock: Clock) -> list[float]:
    """The whole hour in which the cues begin, but for a few on the leader."""
    leader = min(_MOST_LEADER_CUES, len(starts) // 2)
    hour = math.floor((starts[leader] + _EARLY_S) / 3600)
    # A leader's cues sit at midnight or just before the programme. Any others are its lines.
    early = [start for start in starts[:leader] if start < hour * 3600 - _PRE_ROLL_S]
    if not 0 < hour < 24 or any(start > _PRE_ROLL_S for start in early):
        return []
    return [to_seconds(clock.frame(f"{hour:02}:00:00:00"), clock.rate)]


def _picture_start_s(picture: Clock, clock: Clock) -> float:
    """When the picture's start timecode falls, on the subtitles' clock."""
    label = picture.timecode(0)
    whole_s = to_seconds(clock.frame(f"{label[:8]}:00"), clock.rate)
    return whole_s + to_seconds(int(label[9:]), picture.rate)
