"""The stretches of an episode that a stream scores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..analysis.episode import Episode
from ..core.sentences import Sentences
from ..core.spans import Floats, Ints, Mask

CLIP_FRAMES = 64
TRACEABLE_WORDS = 4


@dataclass(frozen=True, kw_only=True, eq=False)
class Units:
    """Sentences, exchanges, clips or shots, in order."""

    features: Floats
    spans: Ints
    """Rows of start and end frames."""
    embedded: int = 0
    """How many of the leading features come from an encoder. The rest are plain measures."""
    short: Mask | None = None
    """Lines too short to trace by their words, so that a missing pick says nothing of them."""
    pauses: Ints | None = None
    """Spans between units that the stream covers all the same, with its mean of 0."""

    def means(self, by_frame: NDArray[np.generic]) -> Floats:
        return span_means(by_frame, self.spans)

    def to_frames(self, values: Floats, frames: int) -> Floats:
        """Upsample. Where units overlap the best one counts, and where there is none, NaN."""
        by_frame = np.full(frames, np.nan, dtype=np.float32)
        for start, end in () if self.pauses is None else self.pauses.tolist():
            by_frame[start:end] = 0
        order = np.argsort(values)
        for (start, end), value in zip(self.spans[order].tolist(), values[order], strict=True):
            by_frame[start:end] = value
        return by_frame


UnitsByStream = Mapping[str, Units]
"""A stream that the episode has no data for is absent."""
Division = Callable[[Episode], Ints]
"""Into clips or shots."""


def span_means(by_frame: NDArray[np.generic], spans: ArrayLike) -> Floats:
    """The mean of a value, or of a row of them, over each span."""
    starts, ends = np.asarray(spans, dtype=np.int64).reshape(-1, 2).T
    sums = np.zeros((len(by_frame) + 1, *by_frame.shape[1:]))
    np.cumsum(by_frame, axis=0, dtype=np.float64, out=sums[1:])
    return np.asarray(((sums[ends] - sums[starts]).T / (ends - starts)).T, dtype=np.float32)


def clip_spans(frames: int) -> Ints:
    starts = np.arange(0, frames, CLIP_FRAMES)
    return np.column_stack([starts, np.minimum(starts + CLIP_FRAMES, frames)])


def clips(episode: Episode) -> Ints:
    return clip_spans(episode.frames)


def shots(episode: Episode) -> Ints:
    assert episode.footage
    return np.array(episode.footage.shot_spans)


def sentence_spans(sentences: Sentences, episode: Episode) -> Ints:
    frames = np.round(sentences.times_s * float(episode.rate)).astype(np.int64)
    starts = np.clip(frames[:, 0], 0, episode.frames - 1)
    return np.column_stack([starts, np.clip(frames[:, 1], starts + 1, episode.frames)])


def standardised(columns: NDArray[np.generic], *, least_deviation: float = 0.05) -> Floats:
    """Each column in deviations from the episode's own mean."""
    values = columns.astype(np.float32)
    deviations = np.maximum(values.std(axis=0), least_deviation)
    return np.asarray(((values - values.mean(axis=0)) / deviations).clip(-4, 4))


def centred(vectors: Floats, typical: Mask | slice = slice(None)) -> Floats:
    """Embeddings less the mean of the `typical` ones, scaled so that their values spread by 1."""
    offsets = vectors - vectors[typical].mean(axis=0)
    least = 0.05 * float(np.sqrt(np.mean(vectors**2))) + 1e-6
    return np.asarray(offsets / max(float(np.sqrt(np.mean(offsets[typical] ** 2))), least))
