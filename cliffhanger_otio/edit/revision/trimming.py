"""Giving a clip other edges, with its covers staying over the same frames."""

from dataclasses import replace

from ...core.timecode import Span, frames_at, to_frames
from ..candidates.edges import FLASH_S
from ..cut import Clip, Cover


def trimmed(clip: Clip, span: Span) -> Clip:
    """A cover is shortened with it, and goes if only a flash of it is left."""
    rate, covers = clip.source.rate, []
    for cover in clip.covers:
        picture, under = cover.picture, clip.under(cover)
        start, left = under.start, under.overlap(span)
        if left == under.frames:
            covers.append(Cover(picture, start - span.start))
        elif left >= to_frames(FLASH_S, rate):
            head = max(0, span.start - start)
            first = picture.span.start + int(head * picture.source.rate / rate)
            part = Span(first, first + frames_at(left, rate, picture.source.rate))
            covers.append(Cover(picture.part(part), start + head - span.start))
    return replace(clip, span=span, handles=(0, 0), covers=tuple(covers))
