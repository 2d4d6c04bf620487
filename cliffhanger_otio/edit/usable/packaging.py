"""What a delivered file holds around its programme: line-up before it, and textless after."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...analysis.episode import Episode, Footage
from ...core.spans import Floats, Ints, Mask, correlations, runs, to_mask
from ...core.timecode import Span, to_frames
from ..held_cues import cues_starting_in
from .material import is_still
from .repeats import hash_distances, without_repeats

_SHORTEST_GAP_S = 0.5
_LONGEST_SLATE_S, _LONGEST_TEXTLESS_S = 40, 1800
_LEAST_PROGRAMME = 0.25
"""The share of the file before which no textless starts."""
_SILENT_DB = -65
_MOSTLY = 0.9
_MOST_NEW_LINES = 1 / 3
_LEAST_REPEATED = 0.5
_SHOTS_TRIED, _FRAMES_COMPARED, _PLACES_TRIED = 12, 7, 200
_SAME_BITS, _CAPTIONED_BITS = 10, 22
"""Of the 64 in a frame's hash, how many a small caption changes, and how many a large title."""
_IN_STEP = 0.85


def between_packaging(episode: Episode, *, black: Mask, bars: Mask, cards: Mask) -> Span:
    """The file less its line-up and its textless. The masks say what each frame looks like."""
    assert episode.footage
    shortest = to_frames(_SHORTEST_GAP_S, episode.rate)
    no_scene = black | bars | cards
    gaps = [s for s in runs(no_scene) if s.frames >= shortest and (black | bars)[s.slice].any()]
    parts = runs(~to_mask(gaps, episode.frames))
    if len(parts) < 2:
        return Span(0, episode.frames)
    judge = _Judge(episode, episode.footage, ~no_scene)
    has_clock = bars[: parts[0].start].any() and judge.is_slate(parts[0])
    start = parts[1].start if has_clock else 0
    parts = parts[1:] if has_clock else parts
    first = _first_textless(parts, judge, episode)
    if first is None:
        return Span(start, episode.frames)
    # Credits may lie in the same gap as the slate. The longest black parts the two.
    gap = Span(parts[first - 1].end, parts[first].start)
    pause = max(runs((black | bars)[gap.slice]), key=lambda run: run.frames)
    return Span(start, gap.start + pause.start)


def _first_textless(parts: list[Span], judge: "_Judge", episode: Episode) -> int | None:
    """From the end, take the parts that say nothing new, while they mostly show earlier shots."""
    longest_slate = to_frames(_LONGEST_SLATE_S, episode.rate)
    earliest = max(
        _LEAST_PROGRAMME * episode.frames,
        episode.frames - to_frames(_LONGEST_TEXTLESS_S, episode.rate),
    )
    first, frames, repeated = None, 0, 0.0
    for index in range(len(parts) - 1, 0, -1):
        part = parts[index]
        if part.start < earliest or judge.has_new_lines(part):
            break
        share = judge.repeated_share(part)
        if share < _LEAST_REPEATED and judge.is_slate(part):
            first = index if first == index + 1 else first
            continue
        if share < _LEAST_REPEATED and part.frames > longest_slate:
            break
        frames, repeated = frames + part.frames, repeated + share * part.frames
        if min(share, repeated / frames) >= _LEAST_REPEATED:
            first = index
    return first


class _Judge:
    """Tells what a part of the file, between two blacks, is like."""

    def __init__(self, episode: Episode, footage: Footage, scene: Mask) -> None:
        self._episode, self._footage, self._scene = episode, footage, scene
        cues = episode.cues
        self._new_cues = set(without_repeats(range(len(cues)), lambda index: cues[index].text))

    def has_new_lines(self, part: Span) -> bool:
        cues = cues_starting_in(self._episode, part)
        return len(self._new_cues.intersection(cues)) > _MOST_NEW_LINES * len(cues)

    def is_slate(self, part: Span) -> bool:
        """Short and wordless, and frozen or silent where the rest of the file is not."""
        if part.frames > _LONGEST_SLATE_S * self._episode.rate or self.has_new_lines(part):
            return False
        sound = self._footage.sound
        signs = [is_still(self._footage), *([sound.loudness_db < _SILENT_DB] if sound else [])]
        return any(sign[part.slice].mean() > _MOSTLY > sign[self._scene].mean() for sign in signs)

    def repeated_share(self, part: Span) -> float:
        """How much of it was shown before, judged on a few shots that are evenly spread."""
        frames = part.start + np.flatnonzero(self._scene[part.slice])
        if not len(frames):
            return 0
        edges = np.linspace(0, len(frames), _SHOTS_TRIED + 1).astype(int)
        tried = frames[[(first + end) // 2 for first, end in pairwise(edges)]]
        shots, counts = np.unique(self._footage.shot_of_frame[tried], return_counts=True)
        spans = (self._footage.shot_spans[shot] for shot in shots)
        inside = (Span(max(s.start, part.start), min(s.end, part.end)) for s in spans)
        return float(counts @ [self._is_repeat(shot, part.start) for shot in inside] / len(tried))

    def _is_repeat(self, shot: Span, before: int) -> bool:
        footage = self._footage
        # The ends of a shot may be handles, or lie under a dissolve in the programme.
        middle = Span(shot.start + shot.frames // 5, shot.end - shot.frames // 5)
        places = before - middle.frames + 1
        if places < 1:
            return False
        steps = np.linspace(0, middle.frames - 1, _FRAMES_COMPARED).astype(int)
        distances = hash_distances(footage, middle.start + steps, np.arange(before))
        bits = np.mean([row[n : n + places] for row, n in zip(distances, steps, strict=True)], 0)
        likeliest = np.argsort(bits, kind="stable")[:_PLACES_TRIED]
        likeliest = likeliest[bits[likeliest] <= _CAPTIONED_BITS]
        if not len(likeliest):
            return False
        sound = footage.sound
        if sound and not self._episode.cues and sound.speech[middle.slice].max() > 0.5:
            # A later scene may share a camera set-up, and no subtitle tells if the talk is new.
            return _is_in_step(sound.loudness_db, middle, likeliest)
        return bits[likeliest[0]] <= _SAME_BITS or _is_in_step(footage.motion, middle, likeliest)


def _is_in_step(values: Floats, span: Span, starts: Ints) -> bool:
    """Whether the values rise and fall within a span as they do from one of some starts."""
    theirs = sliding_window_view(values, span.frames)[starts]
    return bool(correlations(theirs, values[span.slice]).max() > _IN_STEP)
