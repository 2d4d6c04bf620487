"""The pieces that a reader wants listed: a cut's clips, or what is marked on a whole episode."""

from ..core.timecode import Span
from ..edit.cut import Cut, Placed


def marks_whole_episodes(cut: Cut) -> bool:
    whole = (clip.rank is None and clip.span.frames == clip.source.frames for clip in cut.clips)
    return bool(cut.moments) and all(whole)


def listed(cut: Cut) -> list[Placed]:
    if not marks_whole_episodes(cut):
        return cut.track
    rate, pieces = cut.format.rate, []
    episode_starts = {placed.clip.source: placed.record.start for placed in cut.track}
    for clip in cut.moments:
        start = episode_starts[clip.source] + int(clip.span.start * rate / clip.source.rate)
        pieces.append(Placed(clip, Span(start, start + clip.length_at(rate))))
    return pieces
