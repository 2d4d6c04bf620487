"""The stretches of an episode that hold speech, packed into windows of a fixed length."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ....core.spans import Floats, moving_mean
from ....core.timecode import to_frames, to_seconds
from ....media.decode import SAMPLE_RATE
from ...sound.utterances import Times

_BEFORE_S, _AFTER_S = 0.6, 0.4
_PAUSE_S = 0.3
_MOST_SPARE = 0.3
"""The share of a window that may stay empty. It costs as much as a full one."""


@dataclass(frozen=True, eq=False)
class Window:
    passages: Times
    """Rows of start and end seconds in the episode, which are played end to end."""

    @property
    def length_s(self) -> float:
        return float(np.diff(self.passages).sum())

    def episode_time_s(self, time_s: float) -> float:
        ends_s = np.cumsum(np.diff(self.passages))
        index = min(int(np.searchsorted(ends_s, time_s)), len(ends_s) - 1)
        return float(self.passages[index, 1] - (ends_s[index] - time_s))


def pack(spoken: Times, speech: Floats, rate: Fraction, *, longest_s: float) -> list[Window]:
    """Each utterance with a little air. Windows are filled by splitting where talk is weakest."""
    merged: list[list[float]] = []
    for start_s, end_s in np.clip(np.add(spoken, (-_BEFORE_S, _AFTER_S)), 0, None).tolist():
        if merged and start_s <= merged[-1][1]:
            merged[-1][1] = end_s
        else:
            merged.append([start_s, end_s])
    talk = moving_mean(speech, to_frames(_PAUSE_S, rate))
    windows: list[list[tuple[float, float]]] = []
    room_s, spare_s = 0.0, _MOST_SPARE * longest_s
    for start_s, end_s in merged:
        while start_s < end_s:
            if room_s < min(end_s - start_s, spare_s):
                windows.append([])
                room_s = longest_s
            stop_s = end_s
            if end_s - start_s > room_s:
                full_s = start_s + room_s
                first, last = (to_frames(full_s - s, rate) for s in (spare_s, _PAUSE_S))
                stop_s = to_seconds(first + int(np.argmin(talk[first:last])), rate)
            windows[-1].append((start_s, stop_s))
            room_s = room_s - (stop_s - start_s) if stop_s == end_s else 0
            start_s = stop_s
    return [Window(np.array(passages)) for passages in windows]


def samples_of(windows: Iterable[Window], sound: Iterator[Floats]) -> Iterator[Floats]:
    """The sound of each window, from one pass over consecutive chunks."""
    chunk, chunk_start = np.zeros(0, dtype=np.float32), 0
    for window in windows:
        pieces = [np.zeros(0, dtype=np.float32)]
        for start, end in np.round(window.passages * SAMPLE_RATE).astype(int).tolist():
            while True:
                pieces.append(chunk[max(0, start - chunk_start) : max(0, end - chunk_start)].copy())
                if chunk_start + len(chunk) >= end or (following := next(sound, None)) is None:
                    break
                chunk, chunk_start = following, chunk_start + len(chunk)
        yield np.concatenate(pieces)
