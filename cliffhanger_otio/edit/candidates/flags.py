"""What an editor should be warned of in a clip."""

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...analysis.sound.bleeps import bleeps_of
from ...core.spans import Mask, to_mask
from ...core.timecode import Span
from ..held_cues import cues_starting_in
from ..usable.strong_language import strong_lines
from .placing import spoken_spans
from .segment import STRONG_LANGUAGE, UNSUBTITLED
from .talk import uncued_talk

_NOTICEABLE_S = 0.6


def flags_of(episode: Episode, span: Span) -> tuple[str, ...]:
    missed = unsubtitled_of(episode)[span.slice].sum()
    is_noticeable = missed >= _NOTICEABLE_S * episode.rate or not cues_starting_in(episode, span)
    holds = {
        STRONG_LANGUAGE: strong_language_of(episode)[span.slice].any(),
        UNSUBTITLED: missed and is_noticeable,
    }
    return tuple(flag for flag, is_held in holds.items() if is_held)


@remembered
def strong_language_of(episode: Episode) -> Mask:
    """The frames of each cue that holds a strong word, and of all talk that holds a bleep."""
    spans, bleeps = spoken_spans(episode), bleeps_of(episode)
    strong = [spans[cue] for cue in strong_lines([cue.text for cue in episode.cues])]
    if bleeps.any():
        strong += [span for span in (*spans, *uncued_talk(episode)) if bleeps[span.slice].any()]
    return to_mask(strong, episode.frames) | bleeps


@remembered
def unsubtitled_of(episode: Episode) -> Mask:
    """Speech that an episode's subtitles missed. There is none where it has no subtitles."""
    return to_mask(uncued_talk(episode) if episode.cues else (), episode.frames)
