"""Listening for beats."""

import librosa
import numpy as np

from ...media.sound_file import SoundFile, read_chunks
from .given_beats import GivenBeats
from .pulse import NO_PULSE, Pulse

_SAMPLE_RATE = 22050


def find_pulse(file: SoundFile, given: GivenBeats, start_s: float, end_s: float) -> Pulse:
    if isinstance(given, tuple):
        beats_s = np.array(given)
    else:
        sound = np.concatenate([chunk[0] for chunk in read_chunks(file, _SAMPLE_RATE, 1)])
        beats_s = librosa.beat.beat_track(y=sound, sr=_SAMPLE_RATE, bpm=given, units="time")[1]
    return NO_PULSE._replace(beats_s=beats_s[(start_s <= beats_s) & (beats_s <= end_s)])
