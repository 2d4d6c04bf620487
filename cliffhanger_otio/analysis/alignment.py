"""Subtitles against the speech that is heard: left alone, moved, or refused."""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..media.cues import Cue
from ..media.spans import Floats
from ..media.subtitles.document import speaking_time_s
from ..media.timecode import to_seconds
from ..progress import log
from .agreement import Curve, Match, Speech
from .voice import Times, utterances

_SPEEDS = [ratio**sign for ratio in (1.001, 25 / 24, 25.025 / 24) for sign in (1, -1)]
_LEAST_LINES = 3
_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE = 4, 0.05
_FARTHEST_S = 3 * 3600
_TOLERATED_S = 0.5
_BLOCK_LINES = 40
_CONVINCING, _CLEARLY_BETTER = 4.0, 1.0
_CONVINCING_FOR_A_PART = 4.5
_AGREEMENT_WHEN_RIGHT, _AGREEMENT_WHEN_WRONG, _ERRORS_APART = 0.7, 0.25, 3


def align(cues: tuple[Cue, ...], speech: Floats, rate: Fraction, *, name: Path) -> tuple[Cue, ...]:
    """The cues as they are, unless the speech plainly shows that they belong elsewhere."""
    length_s, spoken = to_seconds(len(speech), rate), utterances(speech, rate)
    near = [cue for cue in cues if -_FARTHEST_S < cue.start_s < length_s + _FARTHEST_S]
    least_speech_s = max(_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE * length_s)
    if min(len(near), len(spoken)) < _LEAST_LINES or np.diff(spoken).sum() < least_speech_s:
        return cues
    heard = Speech(spoken, length_s)
    lines = np.array([(c.start_s, min(c.end_s, c.start_s + speaking_time_s(c.text))) for c in near])
    speed, whole = _speed_and_shift(heard, lines)
    shifts_s = _shifts_by_part(heard, lines * speed)
    if shifts_s is None:
        if whole.evidence < _CONVINCING:
            _refuse_if_unrelated(heard, lines, length_s, name)
            return cues
        if whole.evidence < heard.evidence_as_given(lines) + _CLEARLY_BETTER:
            return cues
        shifts_s = np.full(len(lines), whole.shift_s)
    if speed == 1:
        shifts_s[abs(shifts_s) <= _TOLERATED_S] = 0
    moves_s = lines[:, 0] * (speed - 1) + shifts_s
    if abs(moves_s).max() <= _TOLERATED_S:
        return cues
    log.info("%s: moved %s to match the speech.", name.name, _describe(moves_s))
    shifts_s = np.interp([cue.start_s for cue in cues], lines[:, 0], shifts_s)
    moved = (
        Cue(cue.start_s * speed + shift_s, cue.end_s * speed + shift_s, cue.text)
        for cue, shift_s in zip(cues, shifts_s.tolist(), strict=True)
    )
    return tuple(sorted(moved, key=lambda cue: cue.start_s))


def _speed_and_shift(heard: Speech, lines: Times) -> tuple[float, Match]:
    """Subtitles for another frame rate drift: by 0.1% between NTSC and whole rates, 4% for PAL."""
    steady = heard.best_match(lines)
    matches = {speed: heard.best_match(lines * speed) for speed in _SPEEDS}
    speed = max(matches, key=lambda speed: matches[speed].evidence)
    drifts = matches[speed].evidence > max(steady.evidence, _CONVINCING) + _CLEARLY_BETTER
    return (speed, matches[speed]) if drifts else (1, steady)


def _shifts_by_part(heard: Speech, lines: Times) -> Curve | None:
    """Each line's shift where parts differ, as when breaks were put in or taken out."""
    if len(lines) < 2 * _BLOCK_LINES:
        return None
    parts: list[list[tuple[int, float]]] = []
    for block in np.array_split(np.arange(len(lines)), len(lines) // _BLOCK_LINES):
        match = heard.best_match(lines[block])
        if match.evidence >= _CONVINCING_FOR_A_PART:
            if not parts or abs(match.shift_s - parts[-1][-1][1]) > 2 * _TOLERATED_S:
                parts.append([])
            parts[-1].append((int(block.mean()), match.shift_s))
    if len(parts) < 2:
        return None
    part_shifts_s = [float(np.median([shift_s for _, shift_s in part])) for part in parts]
    shifts_s = np.full(len(lines), part_shifts_s[0])
    for (before, earlier_s), (after, later_s) in pairwise(zip(parts, part_shifts_s, strict=True)):
        first = before[-1][0]
        between = lines[first : after[0][0]]
        gains = heard.support(between + earlier_s) - heard.support(between + later_s)
        shifts_s[first + int(np.argmax(np.cumsum(gains))) + 1 :] = later_s
    return shifts_s


def _refuse_if_unrelated(heard: Speech, lines: Times, length_s: float, name: Path) -> None:
    on_picture = lines[(lines[:, 0] >= 0) & (lines[:, 0] < length_s)]
    if len(on_picture) < _LEAST_LINES:
        return
    agreement, error = heard.agreement(lines)
    mostly_elsewhere = len(on_picture) * 2 < len(lines)
    margin = error * (1 if mostly_elsewhere else _ERRORS_APART)
    if agreement < min(_AGREEMENT_WHEN_WRONG, _AGREEMENT_WHEN_RIGHT - margin):
        raise InputError(
            f"{name}: these subtitles do not match the speech at any offset, so they seem to "
            "belong to another episode. Give the right ones with --subtitles, or use these as "
            "they are with --subtitle-offset 0."
        )


def _describe(moves_s: Curve) -> str:
    least_s, most_s = moves_s.min(), moves_s.max()
    if most_s - least_s < _TOLERATED_S:
        return f"the subtitles {abs(most_s):.1f} s {'later' if most_s > 0 else 'earlier'}"
    return f"the subtitles by between {least_s:+.1f} and {most_s:+.1f} s"
