"""The cues that a span of an episode holds, going by when they are spoken."""

from bisect import bisect_left

from ..analysis.episode import Episode
from ..core.cues import Cue
from ..core.spans import Mask
from ..core.timecode import Span, to_seconds
from .candidates.placing import spoken_spans


def cues_starting_in(episode: Episode, span: Span) -> range:
    return range(*(bisect_left(spoken_spans(episode), (edge,)) for edge in span))


def quotable_cues(
    episode: Episode, span: Span, allowed: Mask, *, with_running: bool = True
) -> tuple[Cue, ...]:
    """Less any that reaches into what is not allowed. A running one has begun before the span."""
    spans, cues = spoken_spans(episode), cues_starting_in(episode, span)
    if with_running and cues.start and spans[cues.start - 1].end > span.start:
        cues = range(cues.start - 1, cues.stop)
    return tuple(_as_spoken(episode, cue) for cue in cues if allowed[spans[cue].slice].all())


def _as_spoken(episode: Episode, index: int) -> Cue:
    cue, spoken = episode.cues[index], spoken_spans(episode)[index]
    if spoken == episode.cue_spans[index]:
        return cue
    start_s, end_s = (round(to_seconds(frame, episode.rate), 3) for frame in spoken)
    return Cue(start_s, end_s, cue.text)
