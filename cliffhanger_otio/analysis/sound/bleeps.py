"""The 1 kHz tone that is laid over a word."""

import numpy as np

from ...core.spans import Floats, Mask, runs
from ...core.timecode import Span, to_frames
from ..episode import Episode
from ..remembered import remembered

_BANDS = slice(9, 12)
"""Of the sound's mel bands, the one that is centred on 1 kHz and its neighbours."""
_SHARE_OF_POWER, _OVER_NEIGHBOURS_DB = 0.7, 3
_STEADY_DB = 1.5
_SHORTEST_S, _LONGEST_S = 0.11, 4
_NEAR_SPEECH_S = 1
_UNDER_SPEECH_DB = 12


@remembered
def bleeps_of(episode: Episode) -> Mask:
    """Short, steady, and about as loud as the talk beside it, unlike line-up or a monitor."""
    found = np.zeros(episode.frames, dtype=bool)
    sound = episode.footage.sound if episode.footage else None
    if sound is None or sound.log_mel[:, _BANDS].shape[1] < 3:
        return found
    near = to_frames(_NEAR_SPEECH_S, episode.rate)
    is_tone = _is_tone(sound.log_mel.astype(np.float32))
    for tone in runs(is_tone):
        if tone.frames < 2 or not _SHORTEST_S <= tone.frames / episode.rate <= _LONGEST_S:
            continue
        around = Span(tone.start - near, tone.end + near).inside(episode.frames).slice
        talk_db = sound.loudness_db[around][(sound.speech[around] > 0.5) & ~is_tone[around]]
        tone_db = sound.loudness_db[tone.slice]
        is_steady = np.quantile(np.abs(np.diff(tone_db)), 0.25) < _STEADY_DB
        if (
            is_steady
            and len(talk_db)
            and np.median(tone_db - np.median(talk_db)) > -_UNDER_SPEECH_DB
        ):
            found[max(0, tone.start - 1) : tone.end + 1] = True
    return found


def _is_tone(log_mel: Floats) -> Mask:
    below, centre, above = log_mel[:, _BANDS].T
    is_tone = centre > np.maximum(below, above) + _OVER_NEIGHBOURS_DB
    power = 10 ** (log_mel[is_tone] / 10)
    is_tone[is_tone] = power[:, _BANDS].sum(axis=1) > _SHARE_OF_POWER * power.sum(axis=1)
    return np.asarray(is_tone)
