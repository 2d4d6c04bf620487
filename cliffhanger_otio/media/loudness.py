"""Loudness as ITU-R BS.1770 defines it, from FFmpeg's meter."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

import av
import av.filter
import numpy as np

from ..core.spans import Floats

LOUDNESS_STEP_S = 0.1
SILENT_LUFS = -70.0

_BLOCK_STEPS = 4
_RELATIVE_GATE_LU = 10


def momentary_lufs(stereo_chunks: Iterable[Floats], sample_rate: int) -> Floats:
    """The loudness of the 400 ms around each step. Takes consecutive channels by samples."""
    graph, tick = av.filter.Graph(), Fraction(1, sample_rate)
    source = graph.add_abuffer(
        format="fltp", layout="stereo", sample_rate=sample_rate, time_base=tick
    )
    graph.link_nodes(source, graph.add("ebur128", "metadata=1"), graph.add("abuffersink"))
    graph.configure()
    readings: list[float] = []

    def measure(samples: Floats) -> None:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
        frame.sample_rate = sample_rate
        graph.push(frame)
        with suppress(av.BlockingIOError):
            while True:
                readings.append(float(graph.pull().metadata["lavfi.r128.M"]))

    for chunk in stereo_chunks:
        measure(chunk)
    # Each reading is of the block that ends there, so the last ones need a run-out.
    delay = _BLOCK_STEPS // 2
    measure(np.zeros((2, round(delay * LOUDNESS_STEP_S * sample_rate)), np.float32))
    measured = np.fmax(readings[_BLOCK_STEPS - 1 :], SILENT_LUFS).astype(np.float32)
    return np.concatenate([measured[:1].repeat(_BLOCK_STEPS - 1 - delay), measured])


def integrated_lufs(momentary: Floats) -> float | None:
    """The gated mean, which leaves out pauses. None for silence."""
    heard = momentary[momentary > SILENT_LUFS]
    if not len(heard):
        return None
    return _mean_lufs(heard[heard > _mean_lufs(heard) - _RELATIVE_GATE_LU])


def programme_lufs(stereo_chunks: Iterable[Floats], sample_rate: int) -> float | None:
    """What a meter shows at the end, which counts whole blocks only. None for silence."""
    momentary, delay = momentary_lufs(stereo_chunks, sample_rate), _BLOCK_STEPS // 2
    whole = momentary[_BLOCK_STEPS - 1 - delay : -delay]
    return integrated_lufs(whole if len(whole) else momentary)


def _mean_lufs(values: Floats) -> float:
    return float(10 * np.log10(np.mean(10 ** (values / 10))))
