"""Cues as arrays, for the cache."""

from collections.abc import Sequence

import numpy as np

from ...core.cache import Arrays
from ...core.cues import Cue


def cues_to_arrays(cues: Sequence[Cue]) -> Arrays:
    text = "".join(f"{cue.text}\n" for cue in cues)
    return {
        "times_s": np.array([(cue.start_s, cue.end_s) for cue in cues], dtype=np.float64),
        "text": np.frombuffer(text.encode(), dtype=np.uint8),
    }


def cues_from_arrays(arrays: Arrays) -> tuple[Cue, ...]:
    lines = arrays["text"].tobytes().decode().split("\n")[:-1]
    times = arrays["times_s"].tolist()
    return tuple(Cue(start, end, line) for (start, end), line in zip(times, lines, strict=True))
