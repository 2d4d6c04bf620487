"""The framing of clips, shot by shot."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ...analysis.picture.black_bars import Bars, bars_in, usual_bars
from ...analysis.picture.sightings import ShotPart, Sightings, lit_throughout, look_at
from ...core.spans import Ints
from ...core.timecode import Span
from ...media.source import Source
from ..cut import Clip, Crop, CropKey, Format, Framing
from .camera import Viewport, takes

WHOLE = Crop(0, 0, 1, 1)


def _narrowing(source: Source, shape: Format) -> float:
    width, height = source.display_size
    return shape.width / shape.height / (width / height)


def plan(clips: Sequence[Clip], shots: Ints, shape: Format) -> list[Framing]:
    """For clips of one source, whose `shots` start at these frames."""
    source = clips[0].source
    parts = [list(_parts(clip.span, shots, source.frames)) for clip in clips]
    sightings = iter(look_at(source, [part for some in parts for part in some]))
    framings = []
    for clip, some in zip(clips, parts, strict=True):
        keys = [key for part in some for key in _keys(clip, part.span, next(sightings), shape)]
        by_hand = clip.framing.by_hand if clip.framing else None
        framings.append(Framing(tuple(keys), made_for=clip.span, by_hand=by_hand))
    return framings


def stand_in(clip: Clip, shape: Format) -> Framing:
    """For a runner-up, which is not looked at until it plays: the middle, inside the usual bars."""
    picture = _between(*map(usual_bars, lit_throughout(clip.source)))
    view = Viewport.inside(picture, _narrowing(clip.source, shape))
    return Framing((CropKey(clip.span.start, view.at(0.5)),))


def _parts(span: Span, shots: Ints, frames: int) -> Iterator[ShotPart]:
    edges = np.append(shots[shots < frames], frames)
    first, last = np.searchsorted(edges, [span.start, span.end - 1], side="right")
    for start, end in pairwise(edges[first - 1 : last + 1].tolist()):
        yield ShotPart(Span(max(start, span.start), min(end, span.end)), Span(start, end))


def _keys(clip: Clip, span: Span, seen: Sightings, shape: Format) -> list[CropKey]:
    """Of one shot. The first is on the span's first frame, and the last holds."""
    source = clip.source
    view = Viewport.inside(_inside_bars(source, seen), _narrowing(source, shape))
    if clip.framing and clip.framing.by_hand is not None:
        return [CropKey(span.start, view.at(clip.framing.by_hand))]
    is_spoken = np.zeros(len(seen.frames), bool)
    for line in clip.lines:
        start, end = line.span(source.rate)
        is_spoken |= (start <= seen.frames) & (seen.frames < end)
    frames = [span.start, *np.clip(seen.frames[1:], span.start, span.end - 1).tolist()]
    keys, done = {}, 0
    for take in takes(seen, view, is_spoken):
        crops = [view.at(centre) for centre in take]
        for index, crop in enumerate(crops):
            glides = crops[index + 1 : index + 2] not in ([], [crop])
            if glides or not index or crop != crops[index - 1]:
                keys[frames[done + index]] = CropKey(frames[done + index], crop, glides)
        done += len(take)
    return list(keys.values())


def _inside_bars(source: Source, seen: Sightings) -> Crop:
    return _between(
        bars_in(seen.lit[0], lambda: lit_throughout(source)[0]),
        bars_in(seen.lit[1], lambda: lit_throughout(source)[1]),
    )


def _between(across: Bars, down: Bars) -> Crop:
    return Crop(across[0], down[0], 1 - sum(across), 1 - sum(down))
