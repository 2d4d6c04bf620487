"""When someone is speaking, whether the subtitles say so or not."""

from ...analysis.episode import Episode
from ...analysis.remembered import remembered
from ...analysis.sound.bleeps import bleeps_of
from ...analysis.sound.utterances import utterances
from ...core.spans import Mask, to_mask
from ...core.timecode import Span, to_frames


@remembered
def talk_of(episode: Episode) -> Mask:
    """The frames in which someone speaks, subtitled or not."""
    sound, rate = episode.footage.sound if episode.footage else None, episode.rate
    heard_s = utterances(sound.speech, rate).tolist() if sound else []
    heard = (Span(to_frames(start, rate), to_frames(end, rate)) for start, end in heard_s)
    return to_mask([*episode.cue_spans, *heard], episode.frames) | bleeps_of(episode)
