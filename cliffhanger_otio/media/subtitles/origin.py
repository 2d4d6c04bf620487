"""From the times in a subtitle file to seconds from the first picture."""

import math
from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction

from ...core.cues import Cue
from ...core.timecode import Clock, nominal, to_frames, to_seconds
from ..source import Source
from .document import Subtitles

_HALF_HOUR_S = 1800
_MOST_LEADER_CUES = 3
_PRE_ROLL_S = 120
_LONGEST_OPENING_S = 1500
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
    starts = [cue.start_s for cue in subtitles.cues]
    clock = subtitles.clock or _WALL_CLOCK
    programme_s = _programme_start_s(starts, clock, stated_s=subtitles.programme_start_s)
    if source is None:
        return _without_empty_lead_s(starts, programme_s)
    length_s = source.length_s

    def on_picture(origin_s: float) -> int:
        return bisect_left(starts, origin_s + length_s) - bisect_left(starts, origin_s - _EARLY_S)

    embedded_s = _picture_start_s(source.clock, clock)
    if programme_s:
        if abs(embedded_s - programme_s) < embedded_s and on_picture(embedded_s):
            return embedded_s
        late_in_a_long_video = not subtitles.clock and on_picture(0) == len(starts)
        return 0 if late_in_a_long_video else programme_s
    if subtitles.clock:
        return max(embedded_s, 0, key=on_picture)
    return embedded_s if on_picture(embedded_s) == len(starts) > on_picture(0) else 0


def _programme_start_s(starts: list[float], clock: Clock, *, stated_s: float | None) -> float:
    """The stated start, or else the whole hour, before which there are only a leader's cues."""
    leader = min(_MOST_LEADER_CUES, len(starts) // 2)
    opening_s = starts[leader] + _EARLY_S
    if stated_s and stated_s <= opening_s < stated_s + 3600:
        return stated_s
    hour = math.floor(opening_s / 3600)
    # A leader's cues sit at midnight or just before the programme. Any others are its lines.
    if hour > 23 or any(_PRE_ROLL_S < s < hour * 3600 - _PRE_ROLL_S for s in starts[:leader]):
        return 0
    return to_seconds(clock.frame(f"{hour:02}:00:00:00"), clock.rate)


def _without_empty_lead_s(starts: list[float], programme_s: float) -> float:
    """With no picture to go by, lines that start late in an hour count from their first minute."""
    first_s = next((start for start in starts if start >= programme_s - _EARLY_S), programme_s)
    latest_s = _LONGEST_OPENING_S if programme_s else 3600 - _PRE_ROLL_S
    return first_s // 60 * 60 if first_s - programme_s >= latest_s else programme_s


def _picture_start_s(picture: Clock, clock: Clock) -> float:
    """When the picture's start timecode falls, on the subtitles' clock."""
    label = picture.timecode(0)
    whole_s = to_seconds(clock.frame(f"{label[:8]}:00"), clock.rate)
    return whole_s + to_seconds(int(label[9:]), picture.rate)
