"""Decoded sound, placed by its timestamps so that sample 0 falls on a chosen instant."""

from collections import deque
from collections.abc import Sequence
from fractions import Fraction

import av
import numpy as np

from ..core.spans import Floats
from .container import MAX_HOURS
from .source import Source

Losses = list[tuple[float, float]]
"""The start and end seconds of each stretch that gave no sound."""

_DRIFT_TOLERATED_S = 0.02
_LONGEST_GAP_S = 600
_GAP_OF_NOTE_S, _FAILED_EDGE_OF_NOTE_S = 2, 0.5
_WIDEST_LAYOUT = 8


class SoundDecoder:
    """One track as unbroken samples: gaps become silence, and overlaps are dropped."""

    def __init__(
        self,
        *,
        origin_s: Fraction,
        sample_rate: int,
        channels: int,
        picked: Sequence[int] = (),
        width: int = 0,
    ) -> None:
        """`picked` channels, numbered as in `Source.dialogue_channels`, replace the usual mix.

        With a `width`, they do so only while the track has that many channels.
        """
        self._origin_s = float(origin_s)
        self._sample_rate, self._channels = sample_rate, channels
        self._picked, self._width = picked, width
        self._weights: Floats | None = None
        self._resampler: av.AudioResampler | None = None
        self._setup: tuple[str, int, int] | None = None
        self._next_s: float | None = None
        self._to_drop = 0
        self._chunks: deque[Floats] = deque()
        self._failed = False
        self._losses: Losses = []
        self.available = 0

    def feed(self, packet: "av.Packet[av.AudioStream]") -> None:
        try:
            frames = packet.decode()
        except av.FFmpegError:
            frames = []  # The next timestamp turns the hole into silence.
            self._failed = True
        self._failed |= packet.is_corrupt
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

    def losses_s(self, end_s: float) -> Losses:
        """The starts and ends of the stretches before `end_s` for which no sound was decoded."""
        heard_s = max(0.0, self._next_s or 0.0)
        stops_short = self._next_s is None or end_s - heard_s > self._gap_of_note_s(at_edge=True)
        losses = [*self._losses, *[(heard_s, end_s)] * stops_short]
        return [(start, min(end, end_s)) for start, end in losses if start < end_s]

    def _gap_of_note_s(self, *, at_edge: bool) -> float:
        """Sound often starts or ends a little apart from the picture, and on half a packet."""
        if not self._failed:
            return _GAP_OF_NOTE_S
        return _FAILED_EDGE_OF_NOTE_S if at_edge else 0

    def _align(self, frame: av.AudioFrame) -> None:
        is_first = self._next_s is None
        expected_s = self._next_s or 0.0
        drift_s = 0.0 if frame.time is None else frame.time - self._origin_s - expected_s
        is_credible = abs(drift_s) < (MAX_HOURS * 3600 if is_first else _LONGEST_GAP_S)
        if is_credible and (is_first or abs(drift_s) > _DRIFT_TOLERATED_S):
            self._to_drop -= round(drift_s * self._sample_rate)
            if drift_s > self._gap_of_note_s(at_edge=is_first) and expected_s + drift_s > 0:
                self._losses.append((max(0.0, expected_s), expected_s + drift_s))
            expected_s += drift_s
            if self._to_drop < 0:
                gap, self._to_drop = -self._to_drop, 0
                self._keep(np.broadcast_to(np.float32(0), (self._channels, gap)))
        self._next_s = expected_s + frame.samples / frame.sample_rate
        self._failed = False

    def _resample(self, frame: av.AudioFrame) -> None:
        # Broadcast streams change between stereo and 5.1 on the way.
        setup = frame.format.name, frame.layout.nb_channels, frame.sample_rate
        if self._resampler is None or setup != self._setup:
            self._flush()
            present = frame.layout.nb_channels
            picked = self._picked if self._width in (0, present) else ()
            self._weights = _weights(picked, present, self._channels)
            usual = "mono" if self._channels == 1 else "stereo"
            layout = usual if self._weights is None else None
            self._resampler = av.AudioResampler("flt", layout, self._sample_rate)
            self._setup = setup
        self._mix(self._resampler.resample(frame))

    def _flush(self) -> None:
        if self._resampler is not None:
            self._mix(self._resampler.resample(None))
        self._resampler = None

    def _mix(self, frames: list[av.AudioFrame]) -> None:
        for frame in frames:
            samples = np.asarray(frame.to_ndarray(), np.float32).reshape(frame.samples, -1).T
            if self._weights is not None:
                samples = self._weights @ np.nan_to_num(samples)
            self._keep(samples)

    def _keep(self, samples: Floats) -> None:
        dropped = min(self._to_drop, samples.shape[1])
        self._to_drop -= dropped
        self._chunks.append(samples[:, dropped:])
        self.available += samples.shape[1] - dropped


def _weights(picked: Sequence[int], present: int, wanted: int) -> Floats | None:
    """Wanted channels by present ones, or None for FFmpeg's usual mix."""
    if not picked and present > _WIDEST_LAYOUT:
        picked = (1, 2)  # Such a track has no speaker layout. By convention, these are its mix.
    if not picked:
        return None
    rows = np.zeros((len(picked), present), np.float32)
    for row, number in zip(rows, picked, strict=True):
        row[abs(number) - 1 : abs(number)] = np.sign(number)
    return rows if len(rows) == wanted else np.tile(rows.mean(axis=0), (wanted, 1))


def dialogue_decoders(
    source: Source, *, origin_s: Fraction, sample_rate: int, channels: int
) -> dict[int, SoundDecoder]:
    """A decoder for each track that is listened to, under its stream's index."""
    decoders, before = {}, 0
    for track in (source.audio[position] for position in source.dialogue_tracks):
        own = [n for n in source.dialogue_channels if 0 < abs(n) - before <= track.channels]
        picked = [number - before if number > 0 else number + before for number in own]
        decoders[track.stream_index] = SoundDecoder(
            origin_s=origin_s,
            sample_rate=sample_rate,
            channels=channels,
            picked=picked,
            width=track.channels,
        )
        before += track.channels
    return decoders
