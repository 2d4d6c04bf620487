"""All that is known of a piece of music. It is listened to once, and then cached."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...core import cache
from ...core.errors import InputError
from ...core.progress import task
from ...core.spans import Floats
from ...media.loudness import LOUDNESS_STEP_S, SILENT_LUFS, integrated_lufs, momentary_lufs
from ...media.seek import PLAYBACK_SAMPLE_RATE
from ...media.sound_file import SoundFile, probe_sound, read_chunks
from .given_beats import GivenBeats
from .pulse import NO_PULSE, Pulse

_VERSION = 6
_AUDIBLE_UNDER_PEAK_DB = 45


@dataclass(frozen=True, kw_only=True, eq=False)
class Tune:
    file: SoundFile
    samples: int
    start_s: float
    end_s: float
    """Where it can be heard, without any silence before and after."""
    peak_db: float
    loudness: Floats = field(repr=False)
    """Momentary, in LUFS, at each step of `media.loudness`."""
    pulse: Pulse = field(repr=False)

    @property
    def length_s(self) -> float:
        return self.samples / self.file.sample_rate

    def loudness_between(self, start_s: float, end_s: float) -> Floats:
        first = max(0, min(int(start_s / LOUDNESS_STEP_S), len(self.loudness) - 1))
        return self.loudness[first : max(first + 1, round(end_s / LOUDNESS_STEP_S))]


def listen_to(path: Path, given: GivenBeats = None) -> Tune:
    file, identity = probe_sound(path), cache.file_identity(path)

    def key(beats: GivenBeats) -> str:
        return cache.digest(_VERSION, identity, beats)

    def measure() -> cache.Arrays:
        with task(f"Listening to {path.name}"):
            level, pulse = _level(file), NO_PULSE
            if given != ():
                from .find_pulse import find_pulse

                pulse = find_pulse(file, given, *level["audible_s"])
        cache.check_unchanged(path, identity)
        arrays = {**level, **pulse._asdict()}
        cache.store("music", key(tuple(pulse.beats_s.tolist())), arrays)  # As a cut will ask.
        return arrays

    found = cache.cached("music", key(given), measure)
    start_s, end_s = found["audible_s"].tolist()
    return Tune(
        file=file,
        samples=int(found["samples"]),
        start_s=start_s,
        end_s=end_s,
        peak_db=float(found["peak_db"]),
        loudness=found["loudness"],
        pulse=Pulse(*(found[name] for name in Pulse._fields)),
    )


def _level(file: SoundFile) -> cache.Arrays:
    step = PLAYBACK_SAMPLE_RATE // 1000
    peaks, samples = [np.zeros(0, np.float32)], 0

    def noted(chunk: Floats) -> Floats:
        nonlocal samples
        samples += chunk.shape[1]
        peaks.append(np.maximum.reduceat(abs(chunk).max(axis=0), range(0, chunk.shape[1], step)))
        return chunk

    chunks = read_chunks(file, PLAYBACK_SAMPLE_RATE, channels=2)
    loudness = momentary_lufs(map(noted, chunks), PLAYBACK_SAMPLE_RATE)
    if integrated_lufs(loudness) is None:
        raise InputError(
            f"{file.path}: is silent (under {SILENT_LUFS:g} LUFS), or lasts only an instant. "
            "Check that it is the right file."
        )
    peaks_db = 20 * np.log10(np.maximum(np.concatenate(peaks), 1e-9))
    audible = np.flatnonzero(peaks_db > peaks_db.max() - _AUDIBLE_UNDER_PEAK_DB)
    edges = np.array([audible[0] * step, min(samples, (audible[-1] + 1) * step)])
    return {
        "samples": np.array(round(samples * file.sample_rate / PLAYBACK_SAMPLE_RATE)),
        "audible_s": edges / PLAYBACK_SAMPLE_RATE,
        "peak_db": peaks_db.max(),
        "loudness": loudness,
    }
