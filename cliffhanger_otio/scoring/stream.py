"""What a stream declares, and what it is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, cast

import numpy as np

from ..analysis.episode import Episode, Footage
from ..analysis.genre import GenreModel
from ..core.cache import digest
from ..core.spans import Mask
from ..core.weights_file import checksum
from ..encoders.hub import Encoder
from .reader.reading import Reading
from .scorer import Scorer
from .units import Units

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Material:
    """All that a stream may read of one episode."""

    episode: Episode
    genres: GenreModel | None = None
    device: str = "auto"
    reading: Reading | None = None
    shortlist: Mask | None = None
    """The only key frames that need be embedded, if not all."""
    _results: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def footage(self) -> Footage:
        """For streams that need the picture."""
        assert self.episode.footage
        return self.episode.footage

    def once(self, work: Callable[["Material"], Result]) -> Result:
        """The result of work that several streams share."""
        if work not in self._results:
            self._results[work] = work(self)
        return cast(Result, self._results[work])


Input = Callable[[Material], str | None]
"""A part of the material. It gives a key for that part's content, or None where it is absent."""


def dialogue(material: Material) -> str | None:
    return digest(material.episode.cues) if material.episode.cues else None


def picture(material: Material) -> str | None:
    return _content(material.episode.footage)


def sound(material: Material) -> str | None:
    return _content(material.episode.footage and material.footage.sound)


def key_frame_shortlist(material: Material) -> str | None:
    return None if material.shortlist is None else checksum({}, {"keys": material.shortlist})


def genre_model(material: Material) -> str | None:
    return checksum({}, material.genres.arrays) if material.genres else None


def _content(measures: Any) -> str | None:
    if measures is None:
        return None
    values = {name: getattr(measures, name) for name in measures.__dataclass_fields__}
    return checksum({}, {n: value for n, value in values.items() if isinstance(value, np.ndarray)})


class Untrained(NamedTuple):
    scorer: Scorer
    weight: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Stream:
    """One view of an episode. A model holds a `Scorer` for each stream that it reads."""

    name: str
    version: int
    """Of its features. Models of any other are refused, so once released, declare a new stream."""
    units: Callable[[Material], Units]
    needs: tuple[Input, ...] = ()
    """It drops out for an episode that lacks one of these."""
    may_use: tuple[Input, ...] = ()
    encoders: tuple[Encoder, ...] = ()
    learnt_by: Literal["discriminant", "svm", "transformer"] | None
    """With None, only its weight in the fusion is learnt."""
    added_by_learn: bool = False
    """Otherwise `learn` trains it only if the starting model has it."""
    untrained: Untrained | None = None
    """Stands in where a model lacks the stream."""
    least_weight: float = 0.0
    """What `learn` leaves it, however little it earns, for episodes that have nothing else."""
    marks_speech: bool = False
    """Its units cover the dialogue and nothing else, so fusion takes the rest as wordless."""
    is_prior: bool = False
    """It judges every frame of picture without a show's picks, and decides where nobody speaks."""
    is_main: bool = False
    """One of the picture and dialogue streams that `evaluate` fuses in every combination."""

    @property
    def revisions(self) -> list[str]:
        return sorted(encoder.identity for encoder in self.encoders)

    def can_read(self, material: Material) -> bool:
        return all(map(material.once, self.needs))

    def key(self, material: Material) -> str:
        """Covers all that its units are made from."""
        inputs = [material.once(each) for each in (*self.needs, *self.may_use)]
        clock = material.episode.frames, material.episode.rate
        return digest(self.name, self.version, self.revisions, clock, inputs)
