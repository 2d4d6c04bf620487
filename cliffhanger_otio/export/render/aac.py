"""A movie's sound track, and what a player makes of it."""

import io
from collections.abc import Iterable

import av
import numpy as np
from av.container import OutputContainer

from ...core.spans import Floats
from ...media.seek import PLAYBACK_SAMPLE_RATE
from .sound import audio_frames


def add_aac(movie: OutputContainer, bit_rate: int) -> av.AudioStream:
    """Without noise substitution, whose peaks would differ from one player to the next."""
    stream = movie.add_stream("aac", PLAYBACK_SAMPLE_RATE, {"aac_pns": "0"}, layout="stereo")
    stream.codec_context.bit_rate = bit_rate
    return stream


def through_aac(blocks: Iterable[Floats], bit_rate: int) -> Floats:
    coded = io.BytesIO()
    with av.open(coded, "w", format="mp4") as movie:
        stream = add_aac(movie, bit_rate)
        for frame in audio_frames(blocks):
            movie.mux(stream.encode(frame))
        movie.mux(stream.encode())
    coded.seek(0)
    with av.open(coded, "r", format="mp4") as played:
        decoded = [frame.to_ndarray() for frame in played.decode(audio=0)]
    return np.asarray(np.hstack(decoded), np.float32)
