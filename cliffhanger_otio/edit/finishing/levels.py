"""The music's level: set against the dialogue's, dipped under it, and faded."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from ...analysis.music.tune import Tune
from ...core.spans import bridged
from ...core.timecode import Span, to_frames
from ...media.loudness import integrated_lufs
from ..cut import MAX_GAIN_DB, Cut, Level
from .bed import Bed, loudness_under
from .dialogue import Talk, talk_in

SILENT_DB = -60.0

USUAL_DIALOGUE_LUFS = -23.0
_CLEAR_UNDER_DIALOGUE_LU, _DIPPED_UNDER_LINES_LU = 3, 12
_SHALLOWEST_DIP_DB, _DEEPEST_DIP_DB = 6, 20
_HIGHEST_PEAK_DB = -3
_DOWN_S, _UP_S, _QUICKEST_UP_S, _SHORTEST_RISE_S = 0.25, 0.5, 0.1, 1.0


def levels_of(bed: Bed, tune: Tune, cut: Cut) -> list[Level]:
    """Keyframes over the whole bed, counted from the start of the timeline."""
    rate, talk = cut.format.rate, talk_in(cut)
    dialogue = loudness_of_talk(talk) or USUAL_DIALOGUE_LUFS
    music = integrated_lufs(loudness_under(tune, list(bed.parts), rate)) or dialogue
    loudest_db = min(MAX_GAIN_DB, _HIGHEST_PEAK_DB - tune.peak_db)
    clear_db = min(dialogue - _CLEAR_UNDER_DIALOGUE_LU - music, loudest_db)

    def dipped_db(dip: Span) -> float:
        """One level for the whole dip, at which each of its lines is clear."""
        wanted = [clear_db - _SHALLOWEST_DIP_DB]
        for line in (each for each in talk if each.record.overlap(dip)):
            under = integrated_lufs(loudness_under(tune, bed.under(line.record), rate))
            if under is not None:
                wanted.append(
                    (loudness_of_talk([line]) or dialogue) - _DIPPED_UNDER_LINES_LU - under
                )
        return max(min(wanted), clear_db - _DEEPEST_DIP_DB)

    board_start, keys = cut.track[-1].record.end, []
    down, up, quickest = (_frames(s, rate) for s in (_DOWN_S, _UP_S, _QUICKEST_UP_S))
    for dip in _dips(talk, bed.span, board_start if cut.cards else None, rate):
        risen = int(np.clip(board_start, dip.end + quickest, dip.end + up))
        gain_db = dipped_db(dip)
        keys += [Level(dip.start - down, clear_db), Level(dip.start, gain_db)]
        keys += [Level(dip.end, gain_db), Level(risen, clear_db)]
    return _faded(keys or [Level(0, clear_db)], bed)


def levels_within(levels: Sequence[Level], record: Span) -> tuple[Level, ...]:
    """The fewest keyframes that give one item its share of the curve."""
    keys = _between(levels, record)
    gains = [None, *(key.gain_db for key in keys), None]
    needed = [k for n, k in enumerate(keys) if {gains[n], gains[n + 2]} - {None, k.gain_db}]
    return tuple(Level(frame - record.start, gain_db) for frame, gain_db in needed or keys[:1])


def _frames(seconds: float, rate: Fraction) -> int:
    return max(1, to_frames(seconds, rate))


def loudness_of_talk(talk: Sequence[Talk]) -> float | None:
    return integrated_lufs(np.concatenate([each.loudness for each in talk])) if talk else None


def _dips(talk: Sequence[Talk], bed: Span, board_start: int | None, rate: Fraction) -> list[Span]:
    """The music stays down through a pause that is too short for it to be heard in the clear."""
    gap = sum(_frames(seconds, rate) for seconds in (_UP_S, _SHORTEST_RISE_S, _DOWN_S))
    dips = [Span(int(a), int(b)) for a, b in bridged((each.record for each in talk), gap)]
    if dips and bed.start < dips[0].start < bed.start + gap // 2:
        dips[0] = dips[0]._replace(start=bed.start)
    if dips and board_start is None and bed.end - gap < dips[-1].end < bed.end:
        dips[-1] = dips[-1]._replace(end=bed.end)
    return dips


def _between(levels: Sequence[Level], span: Span) -> list[Level]:
    frames, gains = zip(*levels, strict=True)
    wanted = sorted({*span, *(frame for frame in frames if span.start < frame < span.end)})
    return [Level(frame, round(float(np.interp(frame, frames, gains)), 1)) for frame in wanted]


def _faded(levels: Sequence[Level], bed: Bed) -> list[Level]:
    start, end = bed.span
    fade_in, fade_out = (min(fade, bed.span.frames // 3) for fade in (bed.fade_in, bed.fade_out))
    keys = _between(levels, Span(start + fade_in, end - fade_out))
    silent_db = min(SILENT_DB, *(key.gain_db for key in keys))
    return (
        [Level(start, silent_db)] * bool(fade_in) + keys + [Level(end, silent_db)] * bool(fade_out)
    )
