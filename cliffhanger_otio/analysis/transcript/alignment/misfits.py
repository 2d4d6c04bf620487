"""Runs of subtitles that are out of place, but too short or too vague to be put right."""

import numpy as np

from ....core.spans import Mask
from ...sound.utterances import Times
from .agreement import Curve, HeardSpeech
from .line_odds import LineOdds

# Log odds against, as `LineOdds` counts them. Inside, a run has many more places to arise.
_AT_AN_END, _AT_AN_END_BESIDE_SPEECH, _INSIDE = 4.0, 2.5, 14.0
_AGAINST_A_LINE_IN_SILENCE = 1.3
_UNSUBTITLED_SPEECH_S = 2
_SHORTEST_BREAK_S = 10
_FULL_OF_SPEECH = 0.6


def misfits(speech: HeardSpeech, placed: Times, sure: Mask) -> list[slice]:
    """The runs that fit plainly worse than the `sure` lines do."""
    against = -LineOdds(speech, placed[sure]).in_place(placed)
    against[(placed[:, 1] <= 0) | (placed[:, 0] >= speech.length_s)] = 0
    on_picture = (placed[:, 0] >= 0) & (placed[:, 1] <= speech.length_s)
    starts_s, ends_s = speech.utterances.T
    in_silence = np.searchsorted(starts_s, placed[:, 1]) == np.searchsorted(ends_s, placed[:, 0])
    unspoken = on_picture & in_silence
    at_an_end = np.where(unspoken, np.maximum(against, _AGAINST_A_LINE_IN_SILENCE), against)
    first = _bad_opening(at_an_end, _talk_s(speech, 0, placed.min()))
    talk_after_s = _talk_s(speech, placed.max(), speech.length_s)
    end = len(placed) - _bad_opening(at_an_end[::-1], talk_after_s)
    end = max(first, min(end, _first_pushed_off_the_end(speech, placed)))
    runs = [slice(0, first), _worst_run(against, first, end), slice(end, len(placed))]
    return [run for run in runs if run.stop > run.start]


def _bad_opening(against: Curve, talk_beyond_s: float) -> int:
    """How many lines misfit from this end. Speech with no subtitle may be where they belong."""
    totals = np.cumsum(against)
    enough = _AT_AN_END_BESIDE_SPEECH if talk_beyond_s >= _UNSUBTITLED_SPEECH_S else _AT_AN_END
    return int(totals.argmax()) + 1 if totals.max() > enough else 0


def _worst_run(against: Curve, first: int, end: int) -> slice:
    totals = np.cumulative_sum(against[first:end], include_initial=True)
    rises = totals - np.minimum.accumulate(totals)
    last = int(rises.argmax())
    if rises[last] <= _INSIDE:
        return slice(0, 0)
    return slice(first + int(totals[:last].argmin()), first + last)


def _first_pushed_off_the_end(speech: HeardSpeech, placed: Times) -> int:
    """A break that the picture lacks leaves a pause over speech, and as much of an overrun."""
    pauses_s = placed[1:, 0] - placed[:-1, 1]
    after = int(pauses_s.argmax()) + 1
    pause_s, overrun_s = pauses_s.max(), placed[-1, 0] - speech.length_s
    talk_s = _talk_s(speech, placed[after - 1, 1], placed[after, 0])
    is_a_break = pause_s >= _SHORTEST_BREAK_S and talk_s > _FULL_OF_SPEECH * pause_s
    return after if is_a_break and 0 < overrun_s < pause_s else len(placed)


def _talk_s(speech: HeardSpeech, start_s: float, end_s: float) -> float:
    return float(np.diff(np.clip(speech.utterances, start_s, max(start_s, end_s))).sum())
