"""The stretches of speech that a clip holds whole or not at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...core.spans import Floats, Ints, moving_mean, to_mask
from ...core.timecode import Span, to_frames
from .placing import placing_of, spoken_spans
from .scenes import scene_changes, scenes_of
from .talk import uncued_talk
from .thoughts import PLAINLY_RUNS_ON, thought_ends

_BREATH_S = 0.12
_SHORTEST_PHRASE_S = 1.5
_DECIBELS_WORTH_A_VOICE = 40
_PROMO_SIZED_S, _OVERLONG = 6, 4 / 3
_LONGEST_HESITATION_S = 4
_SAME_BREATH_S = 0.35
_TOGETHER_S = 0.3
_NO_GAP = 0.12
"""A dip that is less clear than this is no gap between words: voices overlap there."""
# Log odds that a thought ends.
_DOUBTFUL, _UNLIKELY, _NEVER = -1.0, -2.5, -100.0


@dataclass(frozen=True, eq=False)
class _Phrases:
    """Cues, and talk that has none, in order."""

    spans: list[Span]
    ends_thought: Floats
    """The log odds, after each but the last."""


def spoken_lines(episode: Episode, longest: int, flash: int) -> list[Span]:
    """In order, and not overlapping. `longest` is a clip's length, and `flash` a shot's least."""
    phrases = _phrases(episode)
    if not phrases.spans:
        return []
    bounds = [0, *(np.flatnonzero(phrases.ends_thought > 0) + 1).tolist(), len(phrases.spans)]
    promo_sized = min(longest, to_frames(_PROMO_SIZED_S, episode.rate))
    lines = [
        line
        for first, stop in pairwise(bounds)
        for line in _fitting(phrases, range(first, stop), promo_sized, longest)
    ]
    starts = [*(line.start for line in lines[1:]), episode.frames]
    apart = (Span(line.start, min(line.end, end)) for line, end in zip(lines, starts, strict=True))
    return list(
        _parted_at_breaths(episode, [line for line in apart if line.frames], longest, flash)
    )


@remembered
def _phrases(episode: Episode) -> _Phrases:
    cued = spoken_spans(episode)
    uncued = [part for span in uncued_talk(episode) for part in _by_scene(span, episode)]
    if not cued and not uncued:
        return _Phrases([], np.zeros(0, np.float32))
    spans = np.array([*cued, *uncued])
    order = np.argsort(spans[:, 0], kind="stable")
    starts, ends = spans[order].T
    ends = np.maximum.accumulate(ends)
    pauses_s = (starts[1:] - ends[:-1]) / float(episode.rate)
    odds = pauses_s / _SAME_BREATH_S - 1
    # Talk that has no cue joins a cue only where no silence parts them.
    is_cue = order < len(cued)
    is_mixed = is_cue[:-1] != is_cue[1:]
    odds[is_mixed] = np.where(pauses_s[is_mixed] > 0, 1, _DOUBTFUL)
    if len(cued) > 1:
        places = np.flatnonzero(is_cue)
        by_words = _after_cues(episode, pauses_s[places[:-1]])
        is_adjacent = np.diff(places) == 1
        odds[places[:-1][is_adjacent]] = by_words[is_adjacent]
        # Words that the subtitles dropped from the middle of a thought.
        for cue in np.flatnonzero(~is_adjacent & (by_words < PLAINLY_RUNS_ON)).tolist():
            odds[places[cue] : places[cue + 1]] = by_words[cue]
    odds[pauses_s > _LONGEST_HESITATION_S] = 1
    is_run_together = (pauses_s <= 0) & (_clarity_at(starts[1:], episode) < _NO_GAP)
    odds[is_run_together] = np.minimum(odds[is_run_together], _UNLIKELY)
    scenes = scenes_of(episode)
    odds[scenes[starts[1:]] != scenes[ends[:-1] - 1]] = 1
    odds[pauses_s < 0] = np.minimum(odds[pauses_s < 0], PLAINLY_RUNS_ON)
    odds[starts[1:] == starts[:-1]] = _NEVER
    return _Phrases(list(map(Span, starts.tolist(), ends.tolist())), odds.astype(np.float32))


def _after_cues(episode: Episode, pauses_s: Floats) -> Floats:
    odds = thought_ends([cue.text for cue in episode.cues], pauses_s.tolist())
    is_together = [
        later.start_s - cue.start_s < _TOGETHER_S and later.start_s < cue.end_s
        for cue, later in pairwise(episode.cues)
    ]
    return np.where(is_together, np.minimum(odds, PLAINLY_RUNS_ON), odds)


def _clarity_at(frames: Ints, episode: Episode) -> Floats:
    """Of the dip at each. 1 where there is none, as the edge then comes from a cue's own times."""
    clarity = np.ones(episode.frames + 1, np.float32)
    if pauses := placing_of(episode).pauses:
        clarity[pauses.ends] = pauses.clarity
    return clarity[frames]


def _by_scene(span: Span, episode: Episode) -> Iterator[Span]:
    changes = scene_changes(episode)
    inside = changes[slice(*np.searchsorted(changes, [span.start + 1, span.end]))].tolist()
    return map(Span._make, pairwise([span.start, *inside, span.end]))


def _fitting(phrases: _Phrases, thought: range, promo_sized: int, longest: int) -> Iterator[Span]:
    """A long thought is parted where it most nearly ends, and one too long for any clip must be."""
    waiting = [thought]
    while waiting:
        held = waiting.pop()
        whole = Span(phrases.spans[held[0]].start, phrases.spans[held[-1]].end)
        odds = phrases.ends_thought[held[0] : held[-1]]
        eagerness = np.interp(whole.frames / promo_sized, (1, _OVERLONG), (_DOUBTFUL, _UNLIKELY))
        needed = _NEVER if whole.frames > longest else eagerness
        if whole.frames <= promo_sized or not (odds > needed).any():
            yield whole
            continue
        off_centre = np.abs(np.arange(1, len(held)) / len(held) - 0.5)
        part = 1 + int(np.argmax(np.where(odds > needed, odds - off_centre, -np.inf)))
        waiting += [held[part:], held[:part]]


def _parted_at_breaths(
    episode: Episode, lines: list[Span], longest: int, flash: int
) -> Iterator[Span]:
    """Talk with no cue that is longer than a clip is parted where the voice is faintest."""
    footage, rate = episode.footage, episode.rate
    if footage is None or footage.sound is None or all(s.frames <= longest for s in lines):
        yield from lines
        return
    level = footage.sound.speech + footage.sound.loudness_db / _DECIBELS_WORTH_A_VOICE
    voice = moving_mean(level, to_frames(_BREATH_S, rate))
    would_flash = to_mask((Span(c - flash + 1, c + flash) for c in footage.shots), episode.frames)
    would_flash[footage.shots] = False
    voice[would_flash] += np.ptp(voice) + 1
    is_cued = to_mask(spoken_spans(episode), episode.frames)
    shortest = max(1, min(to_frames(_SHORTEST_PHRASE_S, rate), longest // 2))
    most = max(shortest, longest - flash)  # The first phrase may have to clear a cut before it.
    for start, end in lines:
        while end - start > longest and not is_cued[start]:
            choices = Span(start + shortest, min(start + most, end - shortest) + 1)
            breath = choices.start + int(np.argmin(voice[choices.slice]))
            yield Span(start, breath)
            start = breath
        yield Span(start, end)
