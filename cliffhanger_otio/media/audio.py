"""Decoded sound, placed by its timestamps so that sample 0 falls on a chosen instant."""

from collections import deque
from fractions import Fraction

import av
import numpy as np

from .container import MAX_HOURS
from .spans import Floats

_DRIFT_TOLERATED_S = 0.02
_LONGEST_GAP_S = 600


class SoundDecoder:
    """One track as unbroken samples: gaps become silence, and overlaps are dropped."""

    def __init__(self, *, origin_s: Fraction, sample_rate: int, channels: int) -> None:
        self._origin_s = float(origin_s)
        self._sample_rate, self._channels = sample_rate, channels
        self._resampler: av.AudioResampler | None = None
        self._setup: tuple[str, int, int] | None = None
        self._next_s: float | None = None
        self._to_drop = 0
        self._chunks: deque[Floats] = deque()
        self.available = 0

    def feed(self, packet: "av.Packet[av.AudioStream]") -> None:
        try:
            frames = packet.decode()
        except av.FFmpegError:
            return  # The next timestamp turns the hole into silence.
        for frame in frames:
            self._align(frame)
            self._resample(frame)
        if not packet.size:
            self._flush()

    def take(self, count: int) -> Floats:
        """The next samples, channels by `count`, with silence where the track has run out."""
        samples, filled = np.zeros((self._channels, count), np.float32), 0
        while self._chunks and filled < count:
            chunk = self._chunks.popleft()
            used = min(chunk.shape[1], count - filled)
            samples[:, filled : filled + used] = chunk[:, :used]
            filled += used
            if used < chunk.shape[1]:
                self._chunks.appendleft(chunk[:, used:])
        self.available -= filled
        self._to_drop += count - filled
        return samples

    def _align(self, frame: av.AudioFrame) -> None:
        is_first = self._next_s is None
        expected_s = self._next_s or 0.0
        drift_s = 0.0 if frame.time is None else frame.time - self._origin_s - expected_s
        is_credible = abs(drift_s) < (MAX_HOURS * 3600 if is_first else _LONGEST_GAP_S)
        if is_credible and (is_first or abs(drift_s) > _DRIFT_TOLERATED_S):
            self._to_drop -= round(drift_s * self._sample_rate)
            expected_s += drift_s
            if self._to_drop < 0:
                gap, self._to_drop = -self._to_drop, 0
                self._keep(np.broadcast_to(np.float32(0), (self._channels, gap)))
        self._next_s = expected_s + frame.samples / frame.sample_rate

    def _resample(self, frame: av.AudioFrame) -> None:
        # Broadcast streams change between stereo and 5.1 on the way.
        setup = frame.format.name, frame.layout.nb_channels, frame.sample_rate
        if self._resampler is None or setup != self._setup:
            self._flush()
            layout = "mono" if self._channels == 1 else "stereo"
            self._resampler = av.AudioResampler("fltp", layout, self._sample_rate)
            self._setup = setup
        if frame.layout.nb_channels > 8:
            frame = _first_pair(frame)
        for resampled in self._resampler.resample(frame):
            self._keep(np.asarray(resampled.to_ndarray(), np.float32))

    def _flush(self) -> None:
        if self._resampler is not None:
            for resampled in self._resampler.resample(None):
                self._keep(np.asarray(resampled.to_ndarray(), np.float32))
        self._resampler = None

    def _keep(self, samples: Floats) -> None:
        dropped = min(self._to_drop, samples.shape[1])
        self._to_drop -= dropped
        self._chunks.append(samples[:, dropped:])
        self.available += samples.shape[1] - dropped


def _first_pair(frame: av.AudioFrame) -> av.AudioFrame:
    """Channels 1 and 2 of a track too wide to have a speaker layout: by convention, the mix."""
    samples = frame.to_ndarray()
    if not frame.format.is_planar:
        samples = samples.reshape(-1, frame.layout.nb_channels).T
    pair = av.AudioFrame.from_ndarray(samples[:2].copy(), frame.format.planar.name, "stereo")
    pair.sample_rate = frame.sample_rate
    return pair
