"""For each clip: its spectrum, loudness against its surroundings, onsets, speech and pauses."""

import numpy as np

from ...core.spans import moving_mean
from ...core.timecode import to_frames
from ..stream import Material, Stream, sound
from ..units import Units, clips, span_means, standardised


def _units(material: Material) -> Units:
    episode, heard = material.episode, material.footage.sound
    assert heard
    spans, second = clips(episode), max(1, to_frames(1, episode.rate))
    loudness = np.maximum(heard.loudness_db, -60)
    speech_around = moving_mean(heard.speech, 2 * second)
    speech_before = np.concatenate([np.zeros(second), speech_around])[: episode.frames]
    speech_after = np.concatenate([speech_around, np.zeros(second)])[second:]
    by_frame = [
        loudness,
        loudness - moving_mean(loudness, 5 * second),
        loudness - moving_mean(loudness, 30 * second),
        abs(loudness - moving_mean(loudness, second)),
        heard.onset,
        heard.onset**2,
        heard.speech,
        (1 - heard.speech) * (loudness + 60),  # Music and effects.
        speech_before * (1 - speech_after),  # A pause after a line.
    ]
    spectrum = span_means(heard.log_mel, spans)
    shape = standardised(spectrum - spectrum.mean(axis=1, keepdims=True))
    measures = standardised(span_means(np.column_stack(by_frame), spans), least_deviation=0.01)
    return Units(features=np.hstack([shape, measures]), spans=spans, embedded=shape.shape[1])


SOUND = Stream(
    name="sound",
    version=1,
    units=_units,
    needs=(sound,),
    learnt_by="discriminant",
    added_by_learn=True,
)
