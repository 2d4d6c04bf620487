"""When someone is speaking, whether the subtitles say so or not."""

import numpy as np

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...analysis.sound.bleeps import bleeps_of
from ...analysis.sound.utterances import utterances
from ...core.spans import Mask, runs, to_mask
from ...core.timecode import Span, to_frames
from .placing import placing_of, spoken_spans

_LEAST_WORD_S = 0.16


@remembered
def talk_of(episode: Episode) -> Mask:
    """The frames in which someone speaks, subtitled or not."""
    return to_mask([*spoken_spans(episode), *uncued_talk(episode)], episode.frames)


@remembered
def uncued_talk(episode: Episode) -> list[Span]:
    """Each stretch of speech that belongs to no cue, from one pause to the next."""
    sound, pauses = episode.footage and episode.footage.sound, placing_of(episode).pauses
    if not sound or not pauses:
        return []
    rate, frames = episode.rate, episode.frames
    speech = np.maximum(sound.speech, bleeps_of(episode))
    heard_s = utterances(speech, rate).tolist()
    heard = to_mask((Span(*(to_frames(s, rate) for s in each)) for each in heard_s), frames)
    silent = to_mask(map(Span, pauses.starts.tolist(), pauses.ends.tolist()), frames)
    left = runs(~silent & ~to_mask(spoken_spans(episode), frames))
    return [span for span in left if heard[span.slice].sum() >= _LEAST_WORD_S * rate]
