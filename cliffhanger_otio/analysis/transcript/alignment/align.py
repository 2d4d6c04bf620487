"""Subtitles against the speech that is heard: left alone, moved, or refused."""

import math
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np

from ....core import cache
from ....core.cues import Cue
from ....core.errors import InputError
from ....core.progress import log
from ....core.spans import Floats, Mask
from ....core.timecode import to_seconds
from ....media.subtitles.document import clock_time, speaking_time_s
from ...sound.utterances import Times, utterances
from .agreement import NEAR_S, TOLERATED_S, BestShift, Curve, HeardSpeech
from .misfits import misfits
from .parts import Part, shifts_by_part, split_into_parts

_VERSION = 3
_SPEEDS = [ratio**sign for ratio in (1.001, 25 / 24, 25.025 / 24) for sign in (1, -1)]
_LEAST_LINES = 3
_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE = 4, 0.05
_FARTHEST_S = 3 * 3600
_BLOCK_LINES = 30
_LEAST_LINES_FOR_PARTS = 16
# Evidence, as `BestShift` counts it. Unrelated subtitles seldom reach 3 at their best shift.
_SUGGESTIVE, _CONVINCING, _CERTAIN, _BEYOND_DOUBT = 3.0, 3.3, 4.0, 5.0
_CLEARLY_BETTER = 1.0
# Shares, as `Agreement` counts them.
_AGREEMENT_WHEN_RIGHT, _AGREEMENT_WHEN_FAIR, _AGREEMENT_WHEN_WRONG = 0.7, 0.5, 0.25
_ERRORS_OF_DOUBT = 3
_SPARSE_SHARE = 0.4


def align(cues: tuple[Cue, ...], speech: Floats, rate: Fraction, *, name: Path) -> tuple[Cue, ...]:
    """The cues as they are, unless the speech plainly shows that they belong elsewhere."""
    length_s, spoken = to_seconds(len(speech), rate), utterances(speech, rate)
    near = [cue for cue in cues if -_FARTHEST_S < cue.start_s < length_s + _FARTHEST_S]
    least_speech_s = max(_LEAST_SPEECH_S, _LEAST_SPEECH_SHARE * length_s)
    if min(len(near), len(spoken)) < _LEAST_LINES or np.diff(spoken).sum() < least_speech_s:
        return cues
    lines = np.array([(c.start_s, min(c.end_s, c.start_s + speaking_time_s(c.text))) for c in near])
    key = cache.digest(_VERSION, lines.tobytes(), spoken.tobytes(), length_s)
    heard = HeardSpeech(spoken, length_s)
    verdict = cache.cached("alignment", key, lambda: _judge(heard, lines, name))
    speed, shifts_s = float(verdict["speed"]), verdict["shifts_s"]
    moves_s = lines[:, 0] * (speed - 1) + shifts_s
    _warn_of_doubts(verdict, name)
    if abs(moves_s).max() <= TOLERATED_S:
        return cues
    _tell_of_moves(verdict, lines[:, 0] + moves_s, moves_s, name)
    each_shift_s = np.interp([cue.start_s for cue in cues], lines[:, 0], shifts_s)
    moved = (
        Cue(cue.start_s * speed + shift_s, cue.end_s * speed + shift_s, cue.text)
        for cue, shift_s in zip(cues, each_shift_s.tolist(), strict=True)
    )
    return tuple(sorted(moved, key=lambda cue: cue.start_s))


def _judge(heard: HeardSpeech, lines: Times, name: Path) -> cache.Arrays:
    """First as one piece, then part by part, and last whether any lines are left that misfit."""
    speed, best = _speed_and_shift(heard, lines)
    is_found = _is_convincing(heard, lines, speed, best)
    is_better = best.evidence >= heard.evidence_as_given(lines) + _CLEARLY_BETTER
    speed, shift_s = (speed, best.shift_s) if is_found and is_better else (1, 0)
    stretched, shifts_s = lines * speed, np.full(len(lines), shift_s, dtype=np.float64)

    sure, first_guess_s = _sure_lines(heard, stretched, shifts_s)
    if not sure.any() and (is_found or heard.evidence_as_given(lines) >= _CONVINCING):
        sure[:] = len(lines) >= _LEAST_LINES_FOR_PARTS
    if sure.any():
        by_part_s = shifts_by_part(heard, stretched, sure, first_guess_s)
        if len(split_into_parts(by_part_s)) > 1:
            shifts_s, is_found = by_part_s, True
    if speed == 1:
        shifts_s[abs(shifts_s) <= TOLERATED_S] = 0

    # Lines of which a part is surely in place are this episode's, however badly the rest fit.
    is_ours = is_found or (sure.any() and heard.evidence_as_given(lines[sure]) >= _BEYOND_DOUBT)
    is_poor = not is_ours and _doubt_or_refuse(heard, lines, best, name)
    placed = stretched + shifts_s[:, None]
    runs = misfits(heard, placed, sure) if sure.any() else []
    return {
        "speed": np.array(speed),
        "shifts_s": shifts_s,
        "is_poor": np.array(is_poor),
        "misfits_s": np.array([(placed[run].min(), placed[run].max()) for run in runs]),
    }


def _speed_and_shift(heard: HeardSpeech, lines: Times) -> tuple[float, BestShift]:
    """Subtitles for another frame rate drift: by 0.1% between NTSC and whole rates, 4% for PAL."""
    steady = heard.best_shift(lines)
    drifting = {speed: heard.best_shift(lines * speed) for speed in _SPEEDS}
    speed = max(drifting, key=lambda speed: drifting[speed].evidence)
    drifts = drifting[speed].evidence > max(steady.evidence, _CONVINCING) + _CLEARLY_BETTER
    return (speed, drifting[speed]) if drifts else (1, steady)


def _is_convincing(heard: HeardSpeech, lines: Times, speed: float, best: BestShift) -> bool:
    """It takes more to move lines that fit fairly well as they are."""
    fits_as_given = heard.agreement(lines).share > _AGREEMENT_WHEN_FAIR
    needed = _BEYOND_DOUBT if fits_as_given else _CONVINCING
    moved = heard.agreement(lines * speed + best.shift_s)
    return best.evidence >= needed and moved.share > _AGREEMENT_WHEN_WRONG


def _sure_lines(heard: HeardSpeech, lines: Times, shifts_s: Curve) -> tuple[Mask, Curve]:
    """Which lines are surely placed, and the shifts with theirs put in."""
    parts = _sure_blocks(heard, lines)
    if len(lines) >= 2 * _LEAST_LINES_FOR_PARTS:
        for end in (slice(_LEAST_LINES_FOR_PARTS), slice(-_LEAST_LINES_FOR_PARTS, None)):
            if heard.evidence_as_given(lines[end]) >= _CERTAIN:
                parts.append(Part(end, 0))
    sure, shifts_s = np.zeros(len(lines), dtype=bool), shifts_s.copy()
    for part in parts:
        sure[part.lines], shifts_s[part.lines] = True, part.shift_s
    return sure, shifts_s


def _sure_blocks(heard: HeardSpeech, lines: Times) -> list[Part]:
    """Blocks of lines whose own best shift is certain, alone or with neighbours that share it."""
    edges = np.linspace(0, len(lines), len(lines) // _BLOCK_LINES + 1).astype(int).tolist()
    runs: list[list[tuple[slice, BestShift]]] = []
    for first, end in pairwise(edges):
        best = heard.best_shift(lines[first:end])
        if not runs or abs(best.shift_s - runs[-1][-1][1].shift_s) > 2 * TOLERATED_S:
            runs.append([])
        runs[-1].append((slice(first, end), best))
    return [
        Part(block, float(np.median([best.shift_s for _, best in run])))
        for run in runs
        if math.hypot(*(best.evidence for _, best in run)) >= _CERTAIN
        for block, _ in run
    ]


def _doubt_or_refuse(heard: HeardSpeech, lines: Times, best: BestShift, name: Path) -> bool:
    """Whether lines that no shift mends fit poorly. Raises if they cannot be this episode's."""
    on_picture = lines[(lines[:, 0] >= 0) & (lines[:, 0] < heard.length_s)]
    if len(on_picture) < _LEAST_LINES or np.diff(on_picture).sum() < _SPARSE_SHARE * heard.talk_s:
        return False
    as_given, error = heard.agreement(lines)
    if as_given >= _AGREEMENT_WHEN_WRONG:
        return False
    mostly_elsewhere = len(on_picture) * 2 < len(lines)
    doubt = error if mostly_elsewhere else _ERRORS_OF_DOUBT * error
    cannot_be_right = as_given + doubt < _AGREEMENT_WHEN_RIGHT
    shifted = heard.agreement(lines + best.shift_s).share
    loosely_timed = abs(best.shift_s) < NEAR_S and shifted > _AGREEMENT_WHEN_WRONG + doubt
    perhaps_shifted = best.evidence >= _SUGGESTIVE and shifted > _AGREEMENT_WHEN_WRONG
    if cannot_be_right and not perhaps_shifted and (mostly_elsewhere or not loosely_timed):
        raise InputError(
            f"{name}: these subtitles do not match the speech at any offset, so they seem to "
            "belong to another episode. Give the right ones with --subtitles, or use these as "
            "they are with --subtitle-offset 0."
        )
    return True


def _warn_of_doubts(verdict: cache.Arrays, name: Path) -> None:
    if verdict["is_poor"]:
        log.warning("%s: the subtitles fit the speech poorly. They are used as given.", name.name)
    for span_s in verdict["misfits_s"].tolist():
        message = "%s: the lines from %s to %s do not fit the speech, and could not be placed."
        log.warning(f"{message} Check their times.", name.name, *map(clock_time, span_s))


def _tell_of_moves(verdict: cache.Arrays, starts_s: Curve, moves_s: Curve, name: Path) -> None:
    least_s, most_s = moves_s.min(), moves_s.max()
    if most_s - least_s < TOLERATED_S:
        amount = f"{abs(most_s):.1f} s {'later' if most_s > 0 else 'earlier'}"
    else:
        amount = f"by between {least_s:+.1f} and {most_s:+.1f} s"
    misfit = len(verdict["misfits_s"])
    outcome = ", which suits only some of them" if misfit else " to match the speech"
    log.info("%s: moved the subtitles %s%s.", name.name, amount, outcome)
    if later_parts := split_into_parts(verdict["shifts_s"])[1:]:
        places = ", ".join(clock_time(starts_s[part.lines.start]) for part in later_parts)
        log.info("%s: check the lines next to each break, before %s.", name.name, places)
