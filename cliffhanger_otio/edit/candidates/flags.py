"""What an editor should be warned of in a clip."""

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...analysis.sound.bleeps import bleeps_of
from ...core.spans import Mask, to_mask
from ...core.timecode import Span
from ..usable.strong_language import strong_lines
from .placing import spoken_spans
from .segment import STRONG_LANGUAGE


def flags_of(episode: Episode, span: Span) -> tuple[str, ...]:
    return (STRONG_LANGUAGE,) if strong_language_of(episode)[span.slice].any() else ()


@remembered
def strong_language_of(episode: Episode) -> Mask:
    """The frames of each bleep, and of each cue that holds a strong word."""
    spans = spoken_spans(episode)
    strong = (spans[cue] for cue in strong_lines([cue.text for cue in episode.cues]))
    return to_mask(strong, episode.frames) | bleeps_of(episode)
