"""The spectrum of a piece of music, step by step."""

from dataclasses import dataclass
from functools import cached_property

import librosa
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.spans import Floats
from ...media.sound_file import SoundFile, read_chunks

SAMPLE_RATE, HOP = 22050, 256
STEP_S = HOP / SAMPLE_RATE

_BANDS, _RANGE_DB = 64, 60
_SHORT_WINDOW, _LONG_WINDOW, _BLOCK_STEPS = 1024, 2048, 2048
_RISE_STEPS = 2


@dataclass(frozen=True, eq=False)
class Spectra:
    mel_db: Floats
    """Steps by bands, from 0 for the faintest that counts."""
    chroma: Floats
    """Steps by the twelve notes."""

    @cached_property
    def onsets(self) -> Floats:
        """How much new sound starts, in dB. The median favours hits that fill the spectrum."""
        before = np.pad(self.mel_db, ((_RISE_STEPS, 0), (0, 0)))[:-_RISE_STEPS]
        rises = np.maximum(self.mel_db - before, 0)
        return np.asarray((np.median(rises, axis=1) + rises.mean(axis=1) / 2) / 1.5)


def spectra_of(file: SoundFile) -> Spectra:
    sound = np.concatenate([chunk[0] for chunk in read_chunks(file, SAMPLE_RATE, channels=1)])
    mel = _filtered(sound, librosa.filters.mel(sr=SAMPLE_RATE, n_fft=_SHORT_WINDOW, n_mels=_BANDS))
    chroma = _filtered(sound, librosa.filters.chroma(sr=SAMPLE_RATE, n_fft=_LONG_WINDOW))
    mel_db = librosa.power_to_db(mel, ref=np.max, top_db=_RANGE_DB) + _RANGE_DB
    return Spectra(mel_db, np.sqrt(chroma))


def _filtered(sound: Floats, filters: Floats) -> Floats:
    """Power through each filter. In blocks, as a long piece's whole spectrum is gigabytes."""
    size = 2 * (filters.shape[1] - 1)
    windows = sliding_window_view(np.pad(sound, size // 2), size)[::HOP]
    taper = np.hanning(size).astype(np.float32)
    blocks = (windows[at : at + _BLOCK_STEPS] for at in range(0, len(windows), _BLOCK_STEPS))
    return np.concatenate([abs(np.fft.rfft(block * taper)) ** 2 @ filters.T for block in blocks])
