"""Subtitles against the speech that is heard: left alone, moved, or refused."""

import math
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..media.cues import Cue
from ..media.spans import Floats
from ..media.subtitles.document import speaking_time_s
from ..media.timecode import to_seconds
from ..progress import log
from . import cache
from .agreement import NEAR_S, Curve, Match, Speech
from .voice import Times, utterances

_VERSION = 2
_SPEEDS = [ratio**sign for ratio in (1.001, 25 / 24, 25.025 / 24) for sign in (1, -1)]
_LEAST_LINES = 3
_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE = 4, 0.05
_FARTHEST_S = 3 * 3600
_TOLERATED_S = 0.5
_BLOCK_LINES = 30
# Evidence, as `Match` counts it. Unrelated subtitles seldom reach 3 at their best shift.
_SUGGESTIVE, _CONVINCING, _CERTAIN, _CLEARLY_BETTER = 3.0, 3.3, 4.0, 1.0
_AGREEMENT_WHEN_RIGHT, _AGREEMENT_WHEN_WRONG = 0.7, 0.25
_SPARSE_SHARE = 0.4


class _Block(NamedTuple):
    middle_line: int
    match: Match


def align(cues: tuple[Cue, ...], speech: Floats, rate: Fraction, *, name: Path) -> tuple[Cue, ...]:
    """The cues as they are, unless the speech plainly shows that they belong elsewhere."""
    length_s, spoken = to_seconds(len(speech), rate), utterances(speech, rate)
    near = [cue for cue in cues if -_FARTHEST_S < cue.start_s < length_s + _FARTHEST_S]
    least_speech_s = max(_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE * length_s)
    if min(len(near), len(spoken)) < _LEAST_LINES or np.diff(spoken).sum() < least_speech_s:
        return cues
    lines = np.array([(c.start_s, min(c.end_s, c.start_s + speaking_time_s(c.text))) for c in near])
    key = cache.digest(_VERSION, lines.tobytes(), spoken.tobytes(), length_s)
    verdict = cache.cached("alignment", key, lambda: _judge(Speech(spoken, length_s), lines, name))
    if verdict["doubtful"]:
        log.warning("%s: the subtitles fit the speech poorly. They are used as given.", name.name)
    speed = float(verdict["speed"])
    moves_s = lines[:, 0] * (speed - 1) + verdict["shifts_s"]
    if abs(moves_s).max() <= _TOLERATED_S:
        return cues
    log.info("%s: moved the subtitles %s to match the speech.", name.name, _describe(moves_s))
    shifts_s = np.interp([cue.start_s for cue in cues], lines[:, 0], verdict["shifts_s"])
    moved = (
        Cue(cue.start_s * speed + shift_s, cue.end_s * speed + shift_s, cue.text)
        for cue, shift_s in zip(cues, shifts_s.tolist(), strict=True)
    )
    return tuple(sorted(moved, key=lambda cue: cue.start_s))


def _judge(heard: Speech, lines: Times, name: Path) -> cache.Arrays:
    speed, whole = _speed_and_shift(heard, lines)
    shifts_s, doubtful = _shifts_by_part(heard, lines * speed), False
    if shifts_s is None:
        fits_as_given = heard.agreement(lines)[0] > 2 * _AGREEMENT_WHEN_WRONG
        needed = _CERTAIN + _CLEARLY_BETTER if fits_as_given else _CONVINCING
        found = (
            whole.evidence >= needed
            and heard.agreement(lines * speed + whole.shift_s)[0] > _AGREEMENT_WHEN_WRONG
        )
        if found and whole.evidence >= heard.evidence_as_given(lines) + _CLEARLY_BETTER:
            shifts_s = np.full(len(lines), whole.shift_s)
        else:
            speed, shifts_s = 1, np.zeros(len(lines))
            doubtful = not found and _doubt_or_refuse(heard, lines, whole, name)
    if speed == 1:
        shifts_s[abs(shifts_s) <= _TOLERATED_S] = 0
    return {"speed": np.array(speed), "shifts_s": shifts_s, "doubtful": np.array(doubtful)}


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
    numbers = np.array_split(np.arange(len(lines)), len(lines) // _BLOCK_LINES)
    blocks = [_Block(int(block.mean()), heard.best_match(lines[block])) for block in numbers]
    sure = [
        block
        for run in _alike(blocks)
        if math.hypot(*(block.match.evidence for block in run)) >= _CERTAIN
        for block in run
    ]
    parts = _alike(sure)
    if len(parts) < 2:
        return None
    part_shifts_s = [float(np.median([block.match.shift_s for block in part])) for part in parts]
    shifts_s = np.full(len(lines), part_shifts_s[0])
    for (before, earlier_s), (after, later_s) in pairwise(zip(parts, part_shifts_s, strict=True)):
        first = before[-1].middle_line
        between = lines[first : after[0].middle_line]
        gains = heard.support(between + earlier_s) - heard.support(between + later_s)
        shifts_s[first + int(np.argmax(np.cumsum(gains))) + 1 :] = later_s
    return shifts_s


def _alike(blocks: list[_Block]) -> list[list[_Block]]:
    """Runs of neighbours with the same shift."""
    runs = [blocks[:1]] if blocks else []
    for before, block in pairwise(blocks):
        if abs(block.match.shift_s - before.match.shift_s) > 2 * _TOLERATED_S:
            runs.append([])
        runs[-1].append(block)
    return runs


def _doubt_or_refuse(heard: Speech, lines: Times, best: Match, name: Path) -> bool:
    """Whether lines that no shift mends fit poorly. Raises if they cannot be this episode's."""
    on_picture = lines[(lines[:, 0] >= 0) & (lines[:, 0] < heard.length_s)]
    if len(on_picture) < _LEAST_LINES or np.diff(on_picture).sum() < _SPARSE_SHARE * heard.talk_s:
        return False
    agreement, error = heard.agreement(lines)
    if agreement >= _AGREEMENT_WHEN_WRONG:
        return False
    mostly_elsewhere = len(on_picture) * 2 < len(lines)
    cannot_be_right = agreement + error * (1 if mostly_elsewhere else 3) < _AGREEMENT_WHEN_RIGHT
    shifted = heard.agreement(lines + best.shift_s)[0]
    loosely_timed = abs(best.shift_s) < NEAR_S and shifted > _AGREEMENT_WHEN_WRONG + 3 * error
    perhaps_shifted = best.evidence >= _SUGGESTIVE and shifted > _AGREEMENT_WHEN_WRONG
    if cannot_be_right and not perhaps_shifted and (mostly_elsewhere or not loosely_timed):
        raise InputError(
            f"{name}: these subtitles do not match the speech at any offset, so they seem to "
            "belong to another episode. Give the right ones with --subtitles, or use these as "
            "they are with --subtitle-offset 0."
        )
    return True


def _describe(moves_s: Curve) -> str:
    least_s, most_s = moves_s.min(), moves_s.max()
    if most_s - least_s < _TOLERATED_S:
        return f"{abs(most_s):.1f} s {'later' if most_s > 0 else 'earlier'}"
    return f"by between {least_s:+.1f} and {most_s:+.1f} s"
