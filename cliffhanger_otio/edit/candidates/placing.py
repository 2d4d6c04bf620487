"""When each cue is really spoken. Its own times only say where to listen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...analysis.sound.bleeps import bleeps_of
from ...analysis.sound.pauses import Pauses, find_pauses, voiced_frames
from ...core.spans import Floats, Ints, Mask, to_mask
from ...core.timecode import Span
from .scenes import scene_changes, scenes_of

Doubles = NDArray[np.float64]

_PAUSES_NEAR, _PAUSES_TRIED = 25, 8
# Costs, on the scale of a pause's clarity. Those of moving an edge are for each second.
_OVER_CUED_SPEECH, _OVER_UNCUED_SPEECH = 1.3, 0.3
_MOVED, _LINGERED, _LINGERED_SHARE = 0.35, 0.1, 0.7
_WRONG_LENGTH, _SLACK_S = 1.6, 0.3
_SPEECH_LEFT_OVER, _A_LINE_LEFT, _PART_OF_A_LINE_LEFT = 2.0, 0.1, 1.0
_UNHEARD_CUE, _INTO_ANOTHER_SCENE, _IMPOSSIBLE = 1.5, 2.0, 1e4
_LEAST_S_A_CHARACTER, _USUAL_S_A_CHARACTER, _USUAL_WEIGHT = 0.05, 0.06, 2
_MOSTLY_HEARD = 0.55
"""Where less is heard of a cue than this share of what its words need, its own times stand."""
_LEAST_VOICE_S = 0.1
_FARTHEST_S = 4
"""A voice that reaches further than this outside a cue is not that cue's."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Placing:
    spans: list[Span]
    """For each cue, in order of their starts."""
    pauses: Pauses | None = None
    """None where there is no sound, or no voice in it."""


def spoken_spans(episode: Episode) -> list[Span]:
    """The frames in which each cue is spoken."""
    return placing_of(episode).spans


@remembered
def placing_of(episode: Episode) -> Placing:
    footage = episode.footage
    if footage is None or footage.sound is None:
        return Placing(spans=episode.cue_spans)
    voiced = voiced_frames(footage.sound) | bleeps_of(episode)
    if not voiced.any():
        return Placing(spans=episode.cue_spans)
    level = np.where(bleeps_of(episode), np.float32(0), footage.sound.loudness_db)
    breaks = scene_changes(episode).tolist()
    pauses = find_pauses(voiced, level, episode.rate, cuts=footage.shots, breaks=breaks)
    return Placing(spans=_placed(episode, voiced, pauses) if episode.cues else [], pauses=pauses)


def _placed(episode: Episode, voiced: Mask, pauses: Pauses) -> list[Span]:
    """Each cue runs from one pause to another. The choice is made for all of them together."""
    cued = np.array(episode.cue_spans)
    cued[:, 1] = np.minimum(np.maximum.accumulate(cued[:, 1]), [*cued[1:, 0], episode.frames])
    voice_s = np.cumulative_sum(voiced, include_initial=True) / float(episode.rate)
    needed_s = _time_needed_s(episode, np.diff(voice_s[cued])[:, 0])
    tried, costs = _choices(episode, cued.ravel(), voiced, pauses)
    path = _cheapest_path(costs, _steps(episode, tried, pauses, voice_s, needed_s))
    chosen = np.maximum.accumulate(tried[np.arange(len(tried)), path])
    heard = np.column_stack([pauses.ends[chosen[::2]], pauses.starts[chosen[1::2]]])
    beyond = np.maximum(cued[:, 0] - heard[:, 0], heard[:, 1] - cued[:, 1])
    heard_s = np.diff(voice_s[heard])[:, 0] * (beyond <= _FARTHEST_S * float(episode.rate))
    is_faint = heard_s < np.maximum(_MOSTLY_HEARD * needed_s, _LEAST_VOICE_S)
    spans = _widened(heard, cued, is_heard=heard_s >= _LEAST_VOICE_S, is_faint=is_faint)
    return [Span(start, max(end, start + 1)).inside(episode.frames) for start, end in spans]


def _steps(
    episode: Episode, tried: Ints, pauses: Pauses, voice_s: Doubles, needed_s: Doubles
) -> Doubles:
    """What each way from one edge to the next costs: through a cue, then on to the next cue."""
    earlier, later = tried[:-1, :, None], tried[1:, None, :]
    start, end = pauses.ends[earlier], pauses.starts[later]
    between_s = np.maximum(voice_s[end] - voice_s[start], 0)
    is_silence = pauses.ends > pauses.starts
    most = np.where(is_silence[earlier] & is_silence[later], _A_LINE_LEFT, _PART_OF_A_LINE_LEFT)
    steps = np.minimum(_SPEECH_LEFT_OVER * between_s, most)
    held_s, scenes = between_s[::2], np.pad(scenes_of(episode), 1, mode="edge")
    steps[::2] = (
        _WRONG_LENGTH * np.abs(np.log((held_s + _SLACK_S) / (needed_s[:, None, None] + _SLACK_S)))
        + _UNHEARD_CUE * (held_s < _LEAST_VOICE_S)
        + _INTO_ANOTHER_SCENE * (scenes[end[::2]] > scenes[start[::2] + 1])
    )
    return np.where(later < earlier, _IMPOSSIBLE, steps)


def _widened(heard: Ints, cued: Ints, *, is_heard: Mask, is_faint: Mask) -> list[list[int]]:
    """A whisper, or a voice under music, may escape the detector, so a faint cue keeps its times.

    It still stays off its neighbours' words.
    """
    endless = np.iinfo(np.int64).max
    earliest = np.maximum.accumulate([0, *(heard[:-1, 1] * is_heard[:-1])])
    following = np.where(is_heard[1:], heard[1:, 0], endless)
    latest = np.minimum.accumulate([endless, *following[::-1]])[::-1]
    starts, ends = np.where(is_heard[:, None], heard, cued).T
    starts = np.where(is_faint, np.clip(np.minimum(starts, cued[:, 0]), earliest, latest), starts)
    ends = np.where(is_faint, np.minimum(np.maximum(ends, cued[:, 1]), latest), ends)
    spans: list[list[int]] = np.column_stack([np.maximum.accumulate(starts), ends]).tolist()
    return spans


def _time_needed_s(episode: Episode, under_cues_s: Doubles) -> Doubles:
    """At this episode's own pace, which suits its language."""
    lengths = np.array([max(1, sum(map(str.isalnum, cue.text))) for cue in episode.cues])
    paces = (under_cues_s / lengths)[under_cues_s >= _LEAST_VOICE_S]
    pace = np.median([*paces, *[_USUAL_S_A_CHARACTER] * _USUAL_WEIGHT])
    return np.asarray(lengths * max(float(pace), _LEAST_S_A_CHARACTER))


def _choices(episode: Episode, edges: Ints, voiced: Mask, pauses: Pauses) -> tuple[Ints, Floats]:
    """For each cue's start and then its end: the likeliest pauses, and what each would cost."""
    rate = float(episode.rate)
    is_cued = to_mask(episode.cue_spans, episode.frames)
    tolls = voiced * np.where(is_cued, _OVER_CUED_SPEECH, _OVER_UNCUED_SPEECH) / rate
    toll_to = np.cumulative_sum(tolls, include_initial=True)
    around = np.arange(_PAUSES_NEAR) - _PAUSES_NEAR // 2
    near = np.searchsorted(pauses.starts, edges)[:, None] + around
    exists = (near >= 0) & (near < len(pauses.starts))
    near = np.clip(near, 0, len(pauses.starts) - 1)
    is_end = (np.arange(len(edges)) % 2 == 1)[:, None]
    places = np.where(is_end, pauses.starts[near], pauses.ends[near])
    moved_s = (places - edges[:, None]) / rate
    lingered = is_end & (moved_s < 0)
    costs = np.abs(toll_to[places] - toll_to[edges, None]) * np.where(lingered, _LINGERED_SHARE, 1)
    costs += np.abs(moved_s) * np.where(lingered, _LINGERED, _MOVED) - pauses.clarity[near]
    costs[~exists] = _IMPOSSIBLE
    best = np.argsort(costs, axis=1, kind="stable")[:, :_PAUSES_TRIED]
    return np.take_along_axis(near, best, 1), np.take_along_axis(costs, best, 1)


def _cheapest_path(costs: Floats, steps: Doubles) -> list[int]:
    """A column of each row of `costs`, where `steps[n]` is the cost from row n's to the next's."""
    totals, came_from = costs[0].astype(np.float64), []
    for step in steps + costs[1:, None, :]:
        ways = totals[:, None] + step
        came_from.append(ways.argmin(axis=0))
        totals = ways.min(axis=0)
    path = [int(totals.argmin())]
    for earlier in reversed(came_from):
        path.append(int(earlier[path[-1]]))
    return path[::-1]
