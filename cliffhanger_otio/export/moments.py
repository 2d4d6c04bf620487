"""The pieces that a reader wants listed: a cut's clips, or a whole episode's marked stretches."""

from dataclasses import replace

from ..edit.cut import Cut, Marker, Placed
from ..media.timecode import Span
from .tracks import by_clip, source_frame


def moments(cut: Cut) -> list[tuple[Placed, str]]:
    """Each piece in timeline order, with the name of the marker that it stands for, if any."""
    track = cut.track
    markers = by_clip(track, ((marker.span.start, marker) for marker in cut.markers))
    listed = []
    for placed, notes in zip(track, markers, strict=True):
        clip = placed.clip
        whole = clip.rank is None and clip.span.frames == clip.source.frames
        if whole and any(marker.span != placed.record for marker in notes):
            notes.sort(key=lambda marker: marker.span)
            listed += [(_marked(cut, placed, marker), marker.name) for marker in notes]
        else:
            listed.append((placed, ""))
    return listed


def _marked(cut: Cut, episode: Placed, marker: Marker) -> Placed:
    start, end = (source_frame(episode, frame, cut.format.rate) for frame in marker.span)
    span = Span(start, min(max(end, start + 1), episode.clip.span.end))
    return Placed(replace(episode.clip, span=span, text=marker.note), marker.span)
