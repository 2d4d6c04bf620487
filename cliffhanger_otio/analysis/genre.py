"""Each shot's genre, as a distribution, from its picture and its sound."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.cache import Arrays
from ..core.errors import ModelError
from ..core.spans import Floats, runs
from ..core.timecode import Span
from ..core.weights_file import Header, WeightsFormat
from ..encoders.pins import first_identity
from ..encoders.siglip import ENCODER
from .episode import Footage, Sound
from .picture.concepts import QUESTIONS, answers

GENRES = tuple(QUESTIONS["genre"])
FORMAT = WeightsFormat(
    "cliffhanger-genres", 2, "not a genre model. Make one with `cliffhanger learn-genres`."
)

_SHORTEST_SEGMENT, _LONGEST_SEGMENT = 12, 250
_PICTURE_ARRAYS = {"hidden.weight", "hidden.bias", "output.weight", "output.bias"}


@dataclass(frozen=True, eq=False)
class GenreModel:
    """The trained classifiers, as plain arrays. Silent trailers leave out those for sound."""

    arrays: Arrays

    @property
    def hears(self) -> bool:
        return "sound.weight" in self.arrays

    def from_picture(self, embeddings: NDArray[np.float16]) -> Floats:
        hidden = np.maximum(self._layer("hidden", embeddings.astype(np.float32)), 0)
        logits = self._layer("output", hidden)
        return _normalised(np.exp(logits - logits.max(axis=1, keepdims=True)))

    def from_sound(self, features: Floats) -> Floats:
        """One linear SVM for each genre, with Platt's scaling folded into its weights."""
        return _normalised(1 / (1 + np.exp(-self._layer("sound", features).clip(-30, 30))))

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return np.asarray(inputs @ self.arrays[f"{name}.weight"].T + self.arrays[f"{name}.bias"])


def key_frame_genres(footage: Footage, model: GenreModel | None = None) -> Floats:
    """Key frames by `GENRES`. With no model, by likeness to descriptions of the genres."""
    return model.from_picture(footage.embeddings) if model else answers("genre", footage.embeddings)


def shot_genres(footage: Footage, model: GenreModel | None = None) -> Floats:
    """Shots by `GENRES`: the mean of the picture's verdict and, once trained, the sound's."""
    seen = key_frame_genres(footage, model)[shot_keys(footage)]
    if not (model and model.hears and footage.sound):
        return seen
    segments, features = sound_segments(footage.sound)
    by_frame = np.repeat(model.from_sound(features), [span.frames for span in segments], axis=0)
    return np.asarray((seen + _normalised(np.add.reduceat(by_frame, footage.shots))) / 2)


def shot_keys(footage: Footage) -> NDArray[np.int64]:
    """The key frame nearest to the middle of each shot."""
    return footage.key_of_frame[[(start + end) // 2 for start, end in footage.shot_spans]]


def sound_segments(sound: Sound) -> tuple[list[Span], Floats]:
    """The sound, split where speech starts or stops, and each piece's log-mel statistics."""
    edges, frames = [0], len(sound.speech)
    for edge in (*(edge for span in runs(sound.speech > 0.5) for edge in span), frames):
        edges += range(edges[-1] + _LONGEST_SEGMENT, edge - _SHORTEST_SEGMENT, _LONGEST_SEGMENT)
        if edge - edges[-1] >= _SHORTEST_SEGMENT and frames - edge >= _SHORTEST_SEGMENT:
            edges.append(edge)
    segments = [Span(start, end) for start, end in zip(edges, [*edges[1:], frames], strict=True)]

    def statistics(span: Span) -> Floats:
        mel = sound.log_mel[span.slice].astype(np.float32)
        change = np.abs(np.diff(mel, axis=0, prepend=mel[:1])).mean(axis=0)
        return np.concatenate([mel.mean(0), mel.std(0), change, [sound.speech[span.slice].mean()]])

    return segments, np.array([statistics(span) for span in segments], np.float32)


def save_genre_model(model: GenreModel, path: Path) -> None:
    FORMAT.write(path, {"encoder": ENCODER.identity}, model.arrays)


def load_genre_model(path: Path) -> GenreModel:
    return FORMAT.read(path, _assemble)


def _assemble(header: Header, arrays: Arrays) -> GenreModel:
    if not arrays.keys() >= _PICTURE_ARRAYS:
        raise ModelError(FORMAT.refusal)
    encoder = first_identity(header["encoder"]) if header["version"] == 1 else header["encoder"]
    if encoder != ENCODER.identity:
        raise ModelError(
            f"was trained on the encoder {encoder}, not {ENCODER.identity}. "
            "Use the cliffhanger that made it, or learn it again."
        )
    return GenreModel(arrays)


def _normalised(weights: NDArray[Any]) -> Floats:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)
