"""A model, and the one file that holds it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..analysis.genre import GenreModel
from ..core.cache import Arrays
from ..core.errors import ModelError
from ..core.weights_file import Header, WeightsFormat, prefixed, under
from ..encoders.pins import first_identity
from .scorer import Scorer
from .stream import Stream
from .streams import STREAMS, Recipe

BUILT_IN = Path(__file__).with_name("built-in.safetensors")
FORMAT = WeightsFormat(
    "cliffhanger-model", 2, "not a whole cliffhanger model. Make one with `cliffhanger learn`."
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """All that scoring needs besides the encoders."""

    recipe: Recipe = "default"
    streams: Mapping[str, Scorer]
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of each term in the default recipe's fusion."""
    threshold: float
    genres: GenreModel | None = None
    """The classifiers behind the interest stream, if it was not trained on zero-shot genres."""

    def with_untrained(self, only: Container[str] | None = None) -> "Model":
        """With the stand-in of each stream that it lacks. One prior will do."""
        streams, weights = dict(self.streams), dict(self.weights)
        known = STREAMS[self.recipe]
        has_prior = any(known[name].is_prior for name in streams)
        for name, stream in known.items():
            lacks = name not in streams and not (stream.is_prior and has_prior)
            if stream.untrained and lacks and (only is None or name in only):
                streams[name], weights[name] = stream.untrained
        return replace(self, streams=streams, weights=weights)


def save_model(model: Model, path: Path) -> None:
    arrays, records = dict(prefixed("genres", model.genres.arrays if model.genres else {})), {}
    for name, scorer in model.streams.items():
        stream = STREAMS[model.recipe][name]
        records[name] = _record(stream.version, stream.revisions, scorer.window)
        arrays |= prefixed(name, scorer.to_arrays())
    header = {"recipe": model.recipe, "weights": dict(model.weights), "threshold": model.threshold}
    FORMAT.write(path, {**header, "streams": records}, arrays)


def load_model(path: Path | None = None) -> Model:
    """The model in a file from `learn`, or else the built-in one."""
    return FORMAT.read(path or BUILT_IN, _assemble)


def _assemble(header: Header, arrays: Arrays) -> Model:
    records = _records_of_format_1(header) if header["version"] == 1 else header["streams"]
    known, genres = STREAMS[header["recipe"]], under("genres", arrays)
    for name in records:
        _check_stream(name, known.get(name), records[name])
    return Model(
        recipe=header["recipe"],
        streams={
            name: Scorer.from_arrays(under(name, arrays), records[name]["window"])
            for name in known
            if name in records
        },
        weights=header["weights"],
        threshold=header["threshold"],
        genres=GenreModel(genres) if genres else None,
    )


def _record(version: int, revisions: list[str], window: int) -> Header:
    return {"version": version, "encoders": revisions, "window": window}


def _records_of_format_1(header: Header) -> Mapping[str, Header]:
    """It names its two encoders once, without revisions, and its features are all of version 1."""
    said, seen = ([first_identity(header["encoders"][role])] for role in ("dialogue", "picture"))
    by_first_word = {"dialogue": said, "picture": seen, "interest": seen}
    return {
        name: _record(1, by_first_word.get(name.split("_")[0], []), window)
        for name, window in dict(header["windows"]).items()
    }


def _check_stream(name: str, stream: Stream | None, record: Header) -> None:
    if stream is None:
        fault = "is unknown to this release"
    elif record["version"] != stream.version:
        fault = f"has features of version {record['version']}, not {stream.version}"
    elif record["encoders"] != stream.revisions:
        then, now = (", ".join(each) or "none" for each in (record["encoders"], stream.revisions))
        fault = f"was trained on the encoder {then}, not {now}"
    else:
        return
    raise ModelError(
        f"its stream {name!r} {fault}. Use the cliffhanger that made it, or learn it again."
    )
