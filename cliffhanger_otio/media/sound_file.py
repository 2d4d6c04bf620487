"""Reading a file for its sound alone, from its first sample, as an NLE counts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from ..core.errors import InputError
from ..core.spans import Floats
from .container import as_fraction, open_sound, packets
from .sound_decoder import SoundDecoder

LONGEST_SOUND_MINUTES = 30

_CHUNK_S = 10


@dataclass(frozen=True, kw_only=True)
class SoundFile:
    path: Path
    stream_index: int
    channels: int
    sample_rate: int
    first_sample_s: Fraction


def probe_sound(path: Path) -> SoundFile:
    with open_sound(path) as container:
        stream = next((s for s in container.streams.audio if s.codec_context), None)
        if not (stream and stream.codec_context.channels and stream.codec_context.sample_rate):
            raise InputError(f"{path}: holds no sound that can be decoded. Export it as WAV.")
        _check_length(path, (container.duration or 0) / av.time_base)
        return SoundFile(
            path=path,
            stream_index=stream.index,
            channels=stream.codec_context.channels,
            sample_rate=stream.codec_context.sample_rate,
            first_sample_s=(stream.start_time or 0) * (as_fraction(stream.time_base) or Fraction()),
        )


def read_chunks(file: SoundFile, sample_rate: int, channels: int = 0) -> Iterator[Floats]:
    """The whole of it in order, as channels by samples: mono, stereo, or else all of its own."""
    decoder = SoundDecoder(
        origin_s=file.first_sample_s,
        sample_rate=sample_rate,
        channels=channels or file.channels,
        picked=() if channels else range(1, file.channels + 1),
    )
    chunk, read_s = _CHUNK_S * sample_rate, 0
    with open_sound(file.path) as container:
        for packet in packets(container, [file.stream_index]):
            decoder.feed(packet)
            while decoder.available >= chunk:
                read_s += _CHUNK_S
                _check_length(file.path, read_s)
                yield np.nan_to_num(decoder.take(chunk), posinf=0, neginf=0)
    if decoder.available:
        yield np.nan_to_num(decoder.take(decoder.available), posinf=0, neginf=0)


def _check_length(path: Path, seconds: float) -> None:
    if seconds > LONGEST_SOUND_MINUTES * 60:
        raise InputError(
            f"{path}: is over the limit of {LONGEST_SOUND_MINUTES} minutes for music. "
            "Export the part that you want."
        )
