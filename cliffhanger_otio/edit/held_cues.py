"""The cues that a span of an episode holds."""

from bisect import bisect_left

from ..analysis.episode import Episode
from ..core.cues import Cue
from ..core.spans import Mask
from ..core.timecode import Span


def cues_starting_in(episode: Episode, span: Span) -> range:
    return range(*(bisect_left(episode.cue_spans, (edge,)) for edge in span))


def quotable_cues(
    episode: Episode, span: Span, allowed: Mask, *, with_running: bool = True
) -> tuple[Cue, ...]:
    """Less any that reaches into what is not allowed. A running one has begun before the span."""
    spans, cues = episode.cue_spans, cues_starting_in(episode, span)
    if with_running and cues.start and spans[cues.start - 1].end > span.start:
        cues = range(cues.start - 1, cues.stop)
    return tuple(episode.cues[cue] for cue in cues if allowed[spans[cue].slice].all())
