"""The mix, or one of its stems, as a 48 kHz, 24-bit Broadcast Wave file."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

from ...core.progress import log
from ...core.spans import Floats
from ...edit.cut import Cut
from ...media.seek import PLAYBACK_SAMPLE_RATE
from .mastering import mastered
from .sound import audio_frames, sample_at

_FULL_SCALE = 2**23


def write(cut: Cut, path: Path) -> None:
    """The stems are rounded first, so that their files sum to this one exactly."""
    _write(cut, path, (_rounded(each.dialogue) + _rounded(each.music) for each in mastered(cut)))


def write_dialogue(cut: Cut, path: Path) -> None:
    _write(cut, path, (_rounded(each.dialogue) for each in mastered(cut, quiet=True)))


def write_music(cut: Cut, path: Path) -> None:
    if not cut.music:
        log.warning("%s has no music, so its music stem is silent. --music adds some.", cut.name)
    _write(cut, path, (_rounded(each.music) for each in mastered(cut, quiet=True)))


def _rounded(sound: Floats) -> Floats:
    return np.asarray(np.round(sound * _FULL_SCALE) / _FULL_SCALE, np.float32)


def _write(cut: Cut, path: Path, blocks: Iterable[Floats]) -> None:
    options = {"write_bext": "1", "rf64": "auto"}
    with av.open(f"file:{path}", "w", format="wav", options=options) as file:
        file.metadata["time_reference"] = str(sample_at(cut.clock.start_frame, cut.format.rate))
        stream = file.add_stream("pcm_s24le", PLAYBACK_SAMPLE_RATE, layout="stereo")
        for frame in audio_frames(blocks):
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
