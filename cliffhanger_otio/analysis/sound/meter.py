"""Loudness, onsets, speech and spectrum of the dialogue track, measured as it is decoded."""

from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...core.progress import task
from ...core.spans import Floats
from ...core.timecode import to_frames
from ...encoders.silero import VOICE_HOP, VoiceDetector
from ...media.decode import SAMPLE_RATE, decode_sound
from ...media.sound_decoder import Losses
from ...media.source import Source
from ..episode import Sound

BANDS = 32
SILENCE_DB = -80.0

_HOP, _WINDOW = 256, 512
_BLOCK = 512 * VOICE_HOP
_FLOOR = 10 ** (SILENCE_DB / 10)
_LOWEST_HZ = 60


class SoundMeter:
    """Takes consecutive mono 16 kHz samples, and holds 16 seconds of them at most."""

    def __init__(self) -> None:
        self._voice = VoiceDetector()
        self._waiting: list[Floats] = []
        self._waiting_samples = 0
        self._overlap = np.zeros(_WINDOW - _HOP, dtype=np.float32)
        self._last_mel = np.full((1, BANDS), SILENCE_DB, dtype=np.float32)
        taper = np.hanning(_WINDOW)
        self._taper = (taper / taper.sum()).astype(np.float32)
        self._filters = _mel_filters()
        self._power: list[Floats] = []
        self._flux: list[Floats] = []
        self._speech: list[Floats] = []
        self._mel: list[NDArray[np.float16]] = []

    def feed(self, samples: Floats) -> None:
        self._waiting.append(samples)
        self._waiting_samples += len(samples)
        if self._waiting_samples >= _BLOCK:
            waiting = np.concatenate(self._waiting)
            whole = len(waiting) // _BLOCK * _BLOCK
            for start in range(0, whole, _BLOCK):
                self._measure(waiting[start : start + _BLOCK])
            self._waiting, self._waiting_samples = [waiting[whole:]], len(waiting) - whole

    def finish(self, frames: int, rate: Fraction) -> Sound:
        """One row for each frame. Where the sound ends before the picture, the rest is silence."""
        padding = np.zeros(-self._waiting_samples % VOICE_HOP + VOICE_HOP, dtype=np.float32)
        self._measure(np.concatenate([*self._waiting, padding]))
        edges = np.arange(frames + 1) * float(SAMPLE_RATE / rate)
        power = _frame_means(np.concatenate(self._power), edges / _HOP, 0)
        mel = _frame_means(np.concatenate(self._mel), edges / _HOP, SILENCE_DB)
        return Sound(
            loudness_db=_decibels(power),
            onset=_frame_means(np.concatenate(self._flux), edges / _HOP, 0),
            speech=_frame_means(np.concatenate(self._speech), edges / VOICE_HOP, 0),
            log_mel=mel.astype(np.float16),
        )

    def _measure(self, block: Floats) -> None:
        block = np.clip(np.nan_to_num(block), -4, 4)
        joined = np.concatenate([self._overlap, block])
        self._overlap = joined[_HOP - _WINDOW :]
        spectra = np.fft.rfft(sliding_window_view(joined, _WINDOW)[::_HOP] * self._taper)
        mel = _decibels((spectra.real**2 + spectra.imag**2) @ self._filters)
        rises = np.maximum(np.diff(mel, axis=0, prepend=self._last_mel), 0)
        self._last_mel = mel[-1:]
        self._power.append(np.square(block).reshape(-1, _HOP).mean(axis=1))
        self._flux.append(rises.mean(axis=1))
        self._mel.append(mel.astype(np.float16))
        self._speech.append(self._voice.listen(block))


def measure_sound(source: Source, *, losses: Losses | None = None) -> Sound:
    """From a pass of its own, for when the picture is not needed."""
    meter, heard_s = SoundMeter(), 0.0
    with task(f"Finding the speech in {source.path.name}", source.length_s) as advance:
        for samples in decode_sound(source, losses=losses):
            meter.feed(samples)
            heard_s += len(samples) / SAMPLE_RATE
            advance(len(samples) / SAMPLE_RATE)
    frames = source.frames if source.states_length else max(1, to_frames(heard_s, source.rate))
    return meter.finish(frames, source.rate)


def _decibels(power: NDArray[np.floating]) -> Floats:
    return np.asarray(10 * np.log10(np.maximum(power, _FLOOR)), dtype=np.float32)


def _mel_filters() -> Floats:
    """Spectrum bins by bands: triangles that are evenly spaced in pitch."""
    pitch = np.log1p(np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE) / 700)
    centres, step = np.linspace(np.log1p(_LOWEST_HZ / 700), pitch[-1], BANDS + 2, retstep=True)
    weights = np.maximum(1 - abs(pitch[:, None] - centres[1:-1]) / step, 0)
    return np.asarray(weights, dtype=np.float32)


def _frame_means(values: NDArray[np.floating], edges: NDArray[np.float64], rest: float) -> Floats:
    """The mean of the rows between each two edges, and `rest` for frames past the last row."""
    means = np.full((len(edges) - 1, *values.shape[1:]), rest, dtype=np.float32)
    rows = np.minimum(np.round(edges).astype(int), len(values))
    starts = rows[:-1][rows[:-1] < len(values)]
    if len(starts):
        end = max(rows[len(starts)], starts[-1] + 1)
        sums = np.add.reduceat(values[:end], starts, dtype=np.float32)
        means[: len(starts)] = (sums.T / np.maximum(np.diff(starts, append=end), 1)).T
    return means
