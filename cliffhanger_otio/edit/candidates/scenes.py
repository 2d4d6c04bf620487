"""Where one scene ends and the next begins."""

from itertools import pairwise

import numpy as np

from ...analysis.episode import Episode, Footage, Sound
from ...analysis.remembered import remembered
from ...core.spans import Floats, Ints, Mask, bridged, runs, to_mask
from ...core.timecode import Span, to_frames
from ..usable.material import blank
from .thoughts import PLAINLY_RUNS_ON, thought_ends

_SHOTS_COMPARED = 5
"""On each side of a cut, so that a shot, its reverse and a cutaway are one scene."""
_LEAST_SHOT_S = 0.5
"""A shorter one may have no key frame of its own, and is passed over."""
# For each sign: the value that says nothing either way, and the step that counts for one.
_LIKENESS, _AMBIENCE_DB = (0.765, -0.045), (4.5, 8.0)
_MOST_FOR_LIKENESS = 3.5
"""Beyond this, two pictures are simply unrelated."""
_MOST_FOR_AMBIENCE = 0.6
"""Music comes and goes within a scene, so the sound only settles a close call."""
_AMBIENCE_S, _AMBIENCE_SAMPLES = 3, 40
_SURE_UNDER_A_LINE = 3.0
"""A line seldom runs on into another scene, so a cut under one needs this much evidence."""
_VOICED, _WELL_INSIDE_S, _HESITATION_S = 0.25, 0.25, 0.6
_BLACK_S = 0.3
_SCENE_PAUSE_S = 6


@remembered
def scenes_of(episode: Episode) -> Ints:
    """Each frame's scene, counted from 0."""
    is_first = np.zeros(episode.frames, dtype=bool)
    is_first[scene_changes(episode)] = True
    return np.cumsum(is_first)


@remembered
def scene_changes(episode: Episode) -> Ints:
    """The first frame of each scene but the first."""
    footage = episode.footage
    if footage is None:
        return _in_long_pauses(episode)
    spoken = _under_a_line(episode, footage.sound) | _within_a_thought(episode)
    blacks = (run for run in runs(blank(footage)) if run.frames >= _BLACK_S * episode.rate)
    after_black = [run.end for run in blacks if run.start and run.end < episode.frames]
    changes = [*_at_cuts(episode, footage, spoken), *(at for at in after_black if not spoken[at])]
    return np.unique(np.array(changes, np.int64))


def scene_around(episode: Episode, frame: int) -> Span:
    scenes = scenes_of(episode)
    return Span(*np.searchsorted(scenes, [scenes[frame], scenes[frame] + 1]).tolist())


def _in_long_pauses(episode: Episode) -> Ints:
    starts, ends = np.array(episode.cue_spans, np.int64).reshape(-1, 2).T
    starts, ends = starts[1:], np.maximum.accumulate(ends)[:-1]
    return np.asarray((starts + ends)[starts - ends >= float(_SCENE_PAUSE_S * episode.rate)] // 2)


def _under_a_line(episode: Episode, sound: Sound | None) -> Mask:
    """A cue may come early or linger, so where it is heard, the voice must run on as well."""
    frames, cued = episode.frames, episode.cue_spans
    if sound is None or sound.speech.max() <= _VOICED:
        return to_mask((Span(start + 1, end) for start, end in cued), frames)
    inset, voiced = to_frames(_WELL_INSIDE_S, episode.rate), sound.speech > _VOICED
    hesitation, spoken = to_frames(_HESITATION_S, episode.rate), runs(voiced)
    for cue in cued:
        heard = bridged(runs(voiced[cue.slice]), hesitation) or [[0, cue.frames]]
        spoken += [Span(cue.start + int(start), cue.start + int(end)) for start, end in heard]
    inside = to_mask((Span(start + inset, end - inset) for start, end in spoken), frames)
    return inside & ~to_mask((Span(at - inset, at + inset) for cue in cued for at in cue), frames)


def _within_a_thought(episode: Episode) -> Mask:
    """Around each place where a sentence plainly runs on from one cue into the next."""
    pauses_s = [max(0, later.start_s - cue.end_s) for cue, later in pairwise(episode.cues)]
    odds = thought_ends([cue.text for cue in episode.cues], pauses_s) if pauses_s else ()
    inset = to_frames(_WELL_INSIDE_S, episode.rate)
    joints = (
        Span(cue.end - inset, later.start + inset)
        for (cue, later), each, pause_s in zip(
            pairwise(episode.cue_spans), odds, pauses_s, strict=True
        )
        if each < PLAINLY_RUNS_ON and pause_s < _SCENE_PAUSE_S
    )
    return to_mask(joints, episode.frames)


def _at_cuts(episode: Episode, footage: Footage, spoken: Mask) -> list[int]:
    cuts = footage.shots[1:]
    if not len(cuts):
        return []
    middles = np.array([sum(shot) // 2 for shot in footage.shot_spans])
    looks = footage.looks[footage.key_of_frame[middles]].astype(np.float32)
    looks[np.diff(footage.shots, append=footage.frames) < float(_LEAST_SHOT_S * episode.rate)] = 0
    steps = range(1, min(2 * _SHOTS_COMPARED, len(middles)))
    likeness = _best_across([np.einsum("ij,ij->i", looks[:-n], looks[n:]) for n in steps])
    likeness[likeness == 0] = _LIKENESS[0]
    evidence = np.minimum(_weighed(likeness, _LIKENESS), _MOST_FOR_LIKENESS)
    if footage.sound:
        change_db = _ambience_change_db(footage.sound, cuts, to_frames(_AMBIENCE_S, episode.rate))
        evidence += np.minimum(_weighed(change_db, _AMBIENCE_DB), _MOST_FOR_AMBIENCE)
    padded = np.pad(evidence, 1, constant_values=-np.inf)
    beside = np.maximum(padded[:-2], padded[2:])
    # Where every shot is unlike the last, as in a montage, no one cut stands out.
    stands_out = evidence - np.maximum(beside, 0) > _SURE_UNDER_A_LINE
    changes: list[int] = cuts[np.where(spoken[cuts], stands_out, evidence > 0)].tolist()
    return changes


def _best_across(pairs: list[Floats]) -> Floats:
    """For each cut, the best value of any two shots that lie on its two sides.

    `pairs[n]` compares each shot with the one that is `n + 1` later.
    """
    best = pairs[0].copy()
    for further, values in enumerate(pairs):
        for back in range(max(0, further + 1 - _SHOTS_COMPARED), min(further + 1, _SHOTS_COMPARED)):
            cuts = slice(back, back + len(values))
            best[cuts] = np.maximum(best[cuts], values)
    return best


def _ambience_change_db(sound: Sound, cuts: Ints, reach: int) -> Floats:
    """How much the spectrum under the voices differs between the two sides of each cut."""
    offsets = np.linspace(1, reach, _AMBIENCE_SAMPLES).astype(int)
    sides = (np.clip(cuts[:, None] + n, 0, len(sound.log_mel) - 1) for n in (-offsets, offsets))
    before, after = (
        np.sort(sound.log_mel[side].astype(np.float32), axis=1)[:, _AMBIENCE_SAMPLES // 7]
        for side in sides
    )
    return np.asarray(np.abs(before - after).mean(axis=1))


def _weighed(values: Floats, scale: tuple[float, float]) -> Floats:
    return (values - scale[0]) / scale[1]
