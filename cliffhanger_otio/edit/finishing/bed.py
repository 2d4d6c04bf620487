"""Which parts of the music play where. It is timed back from how it is to end."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from ...analysis.music.pulse import BARS_IN_A_PHRASE
from ...analysis.music.tune import Tune
from ...core.spans import Floats
from ...core.timecode import Span, to_frames, to_seconds
from ...media.loudness import SILENT_LUFS, integrated_lufs

_FADE_OUT_S, _STOP_S, _FADE_IN_S = 2.0, 0.2, 0.2
_LONG_ENOUGH_WITHIN_S = 1.0
"""Music that is sold as a :30 dies away a little before that."""
_QUIET_LU, _LAST_SOUND_S = 12, 0.2
_SHORTEST_RING_S = 0.8
_PHRASE_ENDS_FROM = 0.3
_WORTH_OF_OWN_ENDING, _WORTH_OF_TOP, _WORTH_OF_BAR_START, _COST_OF_QUIET = 1.1, 0.4, 0.15, 2


class BedPart(NamedTuple):
    """An unbroken piece of the music, in timeline frames."""

    start_frame: int
    record: Span


@dataclass(frozen=True)
class Bed:
    parts: tuple[BedPart, ...]
    """End to end. There are several where it is looped."""
    fade_in: int
    fade_out: int

    @property
    def span(self) -> Span:
        return Span(self.parts[0].record.start, self.parts[-1].record.end)

    def beats(self, tune: Tune, rate: Fraction) -> list[int]:
        in_file = np.round(tune.pulse.beats_s * float(rate)).astype(int)
        heard = (
            in_file[(in_file >= start) & (in_file < start + record.frames)] + record.start - start
            for start, record in self.parts
        )
        return sorted({frame for frames in heard for frame in frames.tolist()})

    def under(self, span: Span) -> list[BedPart]:
        """As much of it as plays during some timeline frames."""
        return [
            BedPart(
                start + max(0, span.start - record.start),
                Span(max(span.start, record.start), min(span.end, record.end)),
            )
            for start, record in self.parts
            if record.overlap(span)
        ]

    def cut_off(self, frames: int, rate: Fraction) -> "Bed | None":
        """Faded out early. None if it has not begun by then."""
        parts = tuple(self.under(Span(0, frames)))
        return Bed(parts, self.fade_in, to_frames(_FADE_OUT_S, rate)) if parts else None


class _Landing(NamedTuple):
    """A frame of the music, and the timeline frame on which it is to fall."""

    in_file: int
    on_timeline: int
    worth: float
    fade_s: float


def lay(tune: Tune, frames: int, board_frames: int, rate: Fraction) -> Bed:
    first, last = int(tune.start_s * rate), to_frames(tune.length_s, rate)
    end = max(first + 1, min(last, ceil(tune.end_s * rate)))
    fade_s = _STOP_S if _dies_away(tune) else _FADE_OUT_S
    is_short = end - first < frames - min(to_frames(_LONG_ENOUGH_WITHIN_S, rate), frames // 10)
    loop = _loop(tune, rate) if is_short else None
    if is_short and not loop:
        part = BedPart(first, Span(frames - end + first, frames))
        return Bed((part,), 0, to_frames(fade_s, rate))

    def bed_of(landing: _Landing) -> Bed | None:
        parts = _parts(landing, Span(first, last), frames, loop)
        is_from_top = parts and parts[0].start_frame == first
        fades = 0 if is_from_top else _FADE_IN_S, landing.fade_s
        return Bed(parts, *(to_frames(s, rate) for s in fades)) if parts else None

    bars = tune.pulse.beats_s[tune.pulse.bars] * float(rate)
    quiet = _quiet_lufs(tune)

    def worth(landing: _Landing, bed: Bed) -> float:
        start = bed.parts[0].start_frame
        levels = loudness_under(tune, bed.under(Span(0, landing.on_timeline)), rate)
        is_on_a_bar = np.any(abs(bars - start - bed.fade_in / 2) <= bed.fade_in)
        return float(
            landing.worth
            + _WORTH_OF_TOP * (start - first <= _LONG_ENOUGH_WITHIN_S * rate)
            + _WORTH_OF_BAR_START * is_on_a_bar
            - _COST_OF_QUIET * np.mean(levels < quiet)
        )

    ends_in_time = end - first <= frames
    from_the_top = _Landing(first + frames, frames, -1, fade_s if ends_in_time else _FADE_OUT_S)
    last_resort = _Landing(end, frames, -1, fade_s) if loop else from_the_top
    landings = [*_landings(tune, end, frames, board_frames, rate), last_resort]
    beds = [(landing, bed) for landing in landings if (bed := bed_of(landing))]
    return max(beds, key=lambda pair: worth(*pair))[1]


def loudness_under(tune: Tune, parts: list[BedPart], rate: Fraction) -> Floats:
    spans = ((start, start + record.frames) for start, record in parts)
    levels = (tune.loudness_between(*(to_seconds(edge, rate) for edge in span)) for span in spans)
    return np.concatenate([np.zeros(0, np.float32), *levels])


def _quiet_lufs(tune: Tune) -> float:
    return (integrated_lufs(tune.loudness) or SILENT_LUFS) - _QUIET_LU


def _dies_away(tune: Tune) -> bool:
    """Whether it has an ending of its own, and was not just cut off."""
    last = tune.loudness_between(tune.end_s - _LAST_SOUND_S, tune.end_s).min()
    return bool(last < _quiet_lufs(tune))


def _landings(tune: Tune, end: int, frames: int, board: int, rate: Fraction) -> Iterator[_Landing]:
    """Each way of ending on a phrase, as the board starts or else with the slot."""
    beats_s, bars, phrasing, _ = tune.pulse
    if not len(beats_s):
        return
    board_s = to_seconds(board, rate)
    fade_s = float(np.clip(board_s / 2, _STOP_S, _FADE_OUT_S))
    if _dies_away(tune):
        ring_s = tune.end_s - beats_s[-1]
        if board and ring_s >= max(_SHORTEST_RING_S, board_s / 2):
            last_hit = to_frames(beats_s[-1], rate)
            fade = _STOP_S if ring_s <= board_s else fade_s
            yield _Landing(last_hit, frames - board, _WORTH_OF_OWN_ENDING, fade)
        yield _Landing(end, frames, _WORTH_OF_OWN_ENDING / (3 if board else 1), _STOP_S)
    for bar_s, sureness in zip(beats_s[bars].tolist(), phrasing.tolist(), strict=True):
        if sureness >= _PHRASE_ENDS_FROM and bar_s + board_s <= tune.end_s + _STOP_S:
            yield _Landing(to_frames(bar_s, rate), frames - board, sureness, fade_s)


def _parts(landing: _Landing, usable: Span, frames: int, loop: Span | None) -> tuple[BedPart, ...]:
    """None where there is too little music before the landing."""
    start, repeats = landing.in_file - landing.on_timeline, 0
    if start < usable.start:
        if not loop or landing.in_file <= loop.start:
            return ()
        repeats = ceil((usable.start - start) / loop.frames)
        start += repeats * loop.frames
    parts, at = [], 0
    for left in range(repeats, -1, -1):
        end = min(frames, at + (loop.end if loop and left else usable.end) - start)
        if end > at:
            parts.append(BedPart(start, Span(at, end)))
        start, at = loop.start if loop else 0, end
    return tuple(parts)


def _loop(tune: Tune, rate: Fraction) -> Span | None:
    """The bars that are best played again: whole phrases, many, and alike at the two ends."""
    beats_s, bars, _, sounds = tune.pulse
    bars_s = beats_s[bars]
    count = np.arange(len(bars))[None] - np.arange(len(bars))[:, None]
    alike = sounds @ sounds.T
    worth = 4 * alike + (count % BARS_IN_A_PHRASE == 0) + (count % 2 == 0) + count / (len(bars) + 1)
    is_possible = (count > 0) & (bars_s[:, None] > tune.start_s - _LAST_SOUND_S)
    if not is_possible.any():
        return None
    start, end = np.unravel_index(np.argmax(np.where(is_possible, worth, -np.inf)), worth.shape)
    first = max(int(bars_s[start] * rate), int(tune.start_s * rate))
    last = min(first + to_frames(bars_s[end] - bars_s[start], rate), to_frames(tune.length_s, rate))
    return Span(first, last) if last > first else None
