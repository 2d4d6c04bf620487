"""When a cut's clips speak, and how loudly."""

from dataclasses import dataclass

import numpy as np

from ...core import cache
from ...core.spans import Floats, bridged, runs
from ...core.timecode import Span, to_frames, to_seconds
from ...encoders.silero import VOICE_HOP, VoiceDetector
from ...media.decode import SAMPLE_RATE
from ...media.loudness import LOUDNESS_STEP_S, momentary_lufs
from ...media.seek import PLAYBACK_SAMPLE_RATE, read_sound
from ..cut import Clip, Cut

_VERSION = 1
_IS_SPEECH = 0.5
_SHORTEST_TALK_S, _BREATH_S = 0.25, 0.3


@dataclass(frozen=True, eq=False)
class Talk:
    record: Span
    loudness: Floats
    """Momentary, as it plays. Empty where the clip has no sound."""


def talk_in(cut: Cut) -> list[Talk]:
    """Each stretch of a clip that has a subtitle, or in which a voice is heard."""
    found, rate = [], cut.format.rate
    for placed in cut.track:
        clip, record = placed.clip, placed.record
        loudness, voiced_s = _heard(clip)
        start_s = to_seconds(clip.span.start, clip.source.rate)
        lines_s = [(line.start_s - start_s, line.end_s - start_s) for line in clip.lines]
        for edges_s in bridged([*lines_s, *voiced_s], _BREATH_S):
            from_s, to_s = np.clip(edges_s, 0, to_seconds(record.frames, rate)).tolist()
            span = Span(*(record.start + to_frames(s, rate) for s in (from_s, to_s)))
            steps = slice(int(from_s / LOUDNESS_STEP_S), round(to_s / LOUDNESS_STEP_S))
            if span.frames:
                found.append(Talk(span, loudness[steps] + clip.gain_db))
    return found


def loudness_of(clip: Clip) -> Floats:
    """Momentary, before its gain. Empty where it has no sound."""
    return _heard(clip)[0]


def _heard(clip: Clip) -> tuple[Floats, list[list[float]]]:
    """Its momentary loudness, and the starts and ends of its speech, in seconds of the clip."""
    source = clip.source
    if not source.dialogue_tracks:
        return np.zeros(0, np.float32), []

    def listen() -> cache.Arrays:
        sound = np.nan_to_num(read_sound(source, clip.span), posinf=0, neginf=0)
        return {"loudness": momentary_lufs([sound], PLAYBACK_SAMPLE_RATE), "speech": _speech(sound)}

    tracks = source.dialogue_tracks, source.dialogue_channels
    key = cache.digest(_VERSION, cache.file_identity(source.path), tracks, clip.span)
    found = cache.cached("clip-sound", key, listen)
    voiced_s = np.array(runs(found["speech"] > _IS_SPEECH)) * VOICE_HOP / SAMPLE_RATE
    talk_s = bridged(voiced_s.tolist(), _BREATH_S)
    return found["loudness"], [[a, b] for a, b in talk_s if b - a >= _SHORTEST_TALK_S]


def _speech(stereo: Floats) -> Floats:
    step = PLAYBACK_SAMPLE_RATE // SAMPLE_RATE
    mono = stereo.mean(axis=0)
    mono = np.pad(mono, (0, step * VOICE_HOP - len(mono) % (step * VOICE_HOP)))
    return VoiceDetector().listen(mono.reshape(-1, step).mean(axis=1).clip(-1, 1))
