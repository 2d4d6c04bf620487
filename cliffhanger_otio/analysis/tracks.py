"""Finding the dialogue among sound tracks that carry no telling tags, by listening to samples."""

from dataclasses import replace

import numpy as np

from ..media.decode import SAMPLE_RATE
from ..media.seek import read_tracks
from ..media.source import Source
from ..media.spans import Floats
from ..media.timecode import Span, to_frames
from .voice import VOICE_HOP, VoiceDetector

_SAMPLES, _SAMPLE_S = 12, 4
_LEAST_SPEECH = 0.02
_SILENT = 1e-4


def with_dialogue(source: Source) -> Source:
    """A freshly probed source, with the tracks and channels that hold its dialogue."""
    return replace(source, dialogue_tracks=dialogue_tracks(source))


def dialogue_tracks(source: Source) -> tuple[int, ...]:
    """The first candidate with nearly as much speech as any, and its other half if it has one."""
    candidates = source.dialogue_candidates
    if len(candidates) < 2:
        return candidates
    sounds = dict(zip(candidates, _samples(source), strict=True))
    speech = {position: _speech_share(sound) for position, sound in sounds.items()}
    most = max(speech.values())
    if most >= _LEAST_SPEECH:
        suitable = [position for position in candidates if speech[position] >= most / 2]
    else:
        suitable = [position for position in candidates if sounds[position].std() > _SILENT]
    first = (suitable or candidates)[0]
    is_left_of_pair = first % 2 == 0 and first + 1 in suitable
    if is_left_of_pair and _are_halves(source, first, sounds):
        return first, first + 1
    return (first,)


def _samples(source: Source) -> Floats:
    length = to_frames(_SAMPLE_S, source.rate)
    count = min(_SAMPLES, source.frames // length + 1)
    starts = [source.frames * index // count for index in range(count)]
    spans = (Span(start, start + length) for start in starts)
    candidates = source.dialogue_candidates
    heard = [read_tracks(source, candidates, span, SAMPLE_RATE, channels=1) for span in spans]
    return np.asarray(np.concatenate(heard, axis=2)[:, 0])


def _speech_share(sound: Floats) -> float:
    whole_hops = sound[: len(sound) // VOICE_HOP * VOICE_HOP]
    return float(np.mean(VoiceDetector().listen(whole_hops) > 0.5))


def _are_halves(source: Source, left: int, sounds: dict[int, Floats]) -> bool:
    """Two mono tracks make a stereo pair when they hold much the same sound."""
    are_mono = source.audio[left].channels == source.audio[left + 1].channels == 1
    return are_mono and bool(np.corrcoef(sounds[left], sounds[left + 1])[0, 1] > 0.3)
