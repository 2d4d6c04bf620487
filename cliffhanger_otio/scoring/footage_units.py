"""What the picture, sound and position streams see."""

import numpy as np

from ..analysis.episode import Episode, Footage, Sound
from ..core.spans import Floats, Ints, moving_mean
from ..core.timecode import to_frames
from .units import Units, centred, clip_spans, span_means, standardised

POSITION_WAVES = 6


def picture_embeddings(footage: Footage, spans: Ints) -> Floats:
    """For each span, the mean of the key frames that stand for its frames."""
    means = np.empty((len(spans), footage.embeddings.shape[1]), dtype=np.float32)
    for row, (start, end) in enumerate(spans.tolist()):
        keys, counts = np.unique(footage.key_of_frame[start:end], return_counts=True)
        means[row] = counts @ footage.embeddings[keys].astype(np.float32) / (end - start)
    return means


def picture_units(footage: Footage, spans: Ints) -> Units:
    """What is in the picture, against the rest of the episode, and how it is lit and cut."""
    shot_frames = np.diff(footage.shots, append=footage.frames)[footage.shot_of_frame]
    by_frame = [np.log(shot_frames), np.log(footage.motion + 0.002)]
    by_frame += [footage.brightness, footage.contrast]
    measures = standardised(span_means(np.column_stack(by_frame), spans))
    features = np.hstack([centred(picture_embeddings(footage, spans)), measures])
    return Units(features=features, spans=spans, embedded=footage.embeddings.shape[1])


def sound_units(episode: Episode, sound: Sound) -> Units:
    """For each clip: its spectrum, loudness against its surroundings, onsets, speech and pauses."""
    spans, second = clip_spans(episode.frames), max(1, to_frames(1, episode.rate))
    loudness = np.maximum(sound.loudness_db, -60)
    speech_around = moving_mean(sound.speech, 2 * second)
    speech_before = np.concatenate([np.zeros(second), speech_around])[: episode.frames]
    speech_after = np.concatenate([speech_around, np.zeros(second)])[second:]
    by_frame = [
        loudness,
        loudness - moving_mean(loudness, 5 * second),
        loudness - moving_mean(loudness, 30 * second),
        abs(loudness - moving_mean(loudness, second)),
        sound.onset,
        sound.onset**2,
        sound.speech,
        (1 - sound.speech) * (loudness + 60),  # Music and effects.
        speech_before * (1 - speech_after),  # A pause after a line.
    ]
    spectrum = span_means(sound.log_mel, spans)
    shape = standardised(spectrum - spectrum.mean(axis=1, keepdims=True))
    measures = standardised(span_means(np.column_stack(by_frame), spans), least_deviation=0.01)
    return Units(features=np.hstack([shape, measures]), spans=spans, embedded=shape.shape[1])


def position_units(frames: int) -> Units:
    """Slow waves over the episode, of which any smooth habit is a sum. The first one falls."""
    spans = clip_spans(frames)
    phases = np.pi * np.outer(spans.mean(axis=1) / frames, np.arange(1, POSITION_WAVES + 1))
    return Units(features=(np.sqrt(2) * np.cos(phases)).astype(np.float32), spans=spans)
