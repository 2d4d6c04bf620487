"""Bringing clips that are already chosen and ordered to a length."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from ...core.timecode import Span, to_frames
from ..candidates.edges import FLASH_S, Leeway
from ..cut import Clip, Cover
from .slot import Berth, Take, fill, kept_apart, takes_of

_COST_OF_MOVING = 0.05
"""Of each clip that changes, so that as few do as can."""
_WORTH_OF_ROLE = {"button": 20.0, "hook": 3.0}
SHORTEST_COVER_S = 0.8


def refit(
    clips: Sequence[Clip],
    leeways: Sequence[Leeway | None],
    frames: int,
    rate: Fraction,
    beats: Iterable[int] = (),
) -> list[Clip]:
    """The same clips in the same order, as near to `frames` at `rate` as their edges allow.

    A clip that is locked or has no leeway stays as it is. Cuts prefer the timeline frames in
    `beats`. The caller compares the length that comes back with the one that it wanted.
    """
    return _fitted(clips, leeways, frames, rate, beats, may_drop=False)


def cut_down(
    clips: Sequence[Clip],
    leeways: Sequence[Leeway | None],
    frames: int,
    rate: Fraction,
    beats: Iterable[int] = (),
) -> list[Clip]:
    """As `refit`, but with only the best of the clips: the locked, the button, then the hook.

    Empty if none is locked and none is short enough.
    """
    return _fitted(clips, leeways, frames, rate, beats, may_drop=True)


def _fitted(
    clips: Sequence[Clip],
    leeways: Sequence[Leeway | None],
    frames: int,
    rate: Fraction,
    beats: Iterable[int],
    *,
    may_drop: bool,
) -> list[Clip]:
    spans, sources = [clip.span for clip in clips], [clip.source for clip in clips]
    rooms = kept_apart(spans, sources, list(map(_room, clips, leeways)))
    berths = [
        Berth(
            takes=_takes(clip, room, rate),
            natural=clip.length_at(rate),
            is_required=clip.locked or not may_drop,
            is_wordless=not clip.text,
        )
        for clip, room in zip(clips, rooms, strict=True)
    ]
    return [_moved(clips[place], span) for place, span in fill(berths, frames, beats).items()]


def _room(clip: Clip, leeway: Leeway | None) -> Leeway:
    """The leeway, around where the clip now is."""
    span = clip.span
    if leeway is None or clip.locked:
        return Leeway(np.array([span.start]), np.array([span.end]), span, span.frames, span.frames)
    starts, ends = np.union1d(leeway.starts, [span.start]), np.union1d(leeway.ends, [span.end])
    frames = partial(to_frames, rate=clip.source.rate)
    for cover in clip.covers:
        # An edge under a cover may only shorten it. Any other keeps clear of it.
        start, end = clip.under(cover)
        least = frames(SHORTEST_COVER_S)
        spare = max(0, end - start - least) // 2 * (cover.picture.source.rate == clip.source.rate)
        if start == span.start:
            starts = starts[(starts >= start) & (starts <= start + spare)]
        else:
            starts = starts[starts <= max(span.start, start - frames(FLASH_S))]
        if end == span.end:
            ends = ends[(ends <= end) & (ends >= end - spare)]
        else:
            ends = ends[ends >= min(span.end, end + frames(FLASH_S))]
    shortest, longest = min(leeway.shortest, span.frames), max(leeway.longest, span.frames)
    return replace(leeway, starts=starts, ends=ends, ideal=span, shortest=shortest, longest=longest)


def _takes(clip: Clip, room: Leeway, rate: Fraction) -> dict[int, Take]:
    natural_s = float(clip.span.frames / clip.source.rate)
    worth = (clip.score or 1) ** 3 * natural_s + _WORTH_OF_ROLE.get(clip.role or "", 0)
    takes = takes_of(room, clip.source.rate, rate, lambda _: worth - _COST_OF_MOVING)
    return takes | {clip.length_at(rate): Take(clip.span, worth)}


def _moved(clip: Clip, span: Span) -> Clip:
    """With its covers trimmed to match."""
    if span == clip.span:
        return clip
    covers = []
    for cover in clip.covers:
        under, (start, end) = clip.under(cover), cover.picture.span
        head, tail = max(0, span.start - under.start), max(0, under.end - span.end)
        picture = cover.picture.part(Span(start + head, end - tail))
        covers.append(Cover(picture, under.start + head - span.start))
    return replace(clip, span=span, covers=tuple(covers))
