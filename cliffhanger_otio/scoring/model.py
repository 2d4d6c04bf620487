"""A model, and the one file that holds it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..analysis.genre import GenreModel
from ..core.cache import Arrays
from ..core.errors import ModelError
from ..core.files import check_input, write_atomically
from ..encoders import minilm, siglip
from .streams import DEFAULT_STREAMS, PAPER_STREAMS, Stream

Recipe = Literal["default", "paper"]

BUILT_IN = Path(__file__).with_name("built-in.safetensors")

_FORMAT, _VERSION = "cliffhanger-model", 1
_ENCODERS = {"dialogue": minilm.ENCODER.name, "picture": siglip.ENCODER.name}
_STREAMS = {"default": DEFAULT_STREAMS, "paper": PAPER_STREAMS}
_MAX_BYTES = 200_000_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """All that scoring needs besides the encoders."""

    recipe: Recipe = "default"
    streams: Mapping[str, Stream]
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of each term in the default recipe's fusion."""
    threshold: float
    genres: GenreModel | None = None
    """The classifiers behind the interest stream, if it was not trained on zero-shot genres."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(_serialise(self)).hexdigest()


def save_model(model: Model, path: Path) -> None:
    write_atomically(path, _serialise(model))


def load_model(path: Path | None = None) -> Model:
    """The model in a file from `learn`, or else the built-in one."""
    path = path or BUILT_IN
    check_input(path, max_bytes=_MAX_BYTES)
    try:
        with safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})["cliffhanger"])
            _check_header(header, path)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if header.pop("checksum") != _checksum(header, arrays):
            raise ModelError(f"{path}: the model is damaged. Copy it again, or learn it again.")
        return _assemble(header, arrays)
    except (SafetensorError, KeyError, ValueError, TypeError) as error:
        raise _not_a_model(path) from error


def _not_a_model(path: Path) -> ModelError:
    return ModelError(f"{path}: not a whole cliffhanger model. Make one with `cliffhanger learn`.")


def _check_header(header: Mapping[str, Any], path: Path) -> None:
    if header["format"] != _FORMAT:
        raise _not_a_model(path)
    if header["version"] != _VERSION:
        raise ModelError(f"{path}: made by a newer cliffhanger. Upgrade to open it.")
    if header["encoders"] != _ENCODERS:
        raise ModelError(f"{path}: trained on other encoders than this release's. Learn it again.")


def _assemble(header: Mapping[str, Any], arrays: Arrays) -> Model:
    def under(prefix: str) -> Arrays:
        found = (name for name in arrays if name.startswith(prefix))
        return {name.removeprefix(prefix): arrays[name] for name in found}

    streams = {
        name: Stream(
            weight=arrays.get(f"{name}/weight"),
            network=under(f"{name}/network/"),
            window=header["windows"][name],
            svm=under(f"{name}/svm/"),
        )
        for name in _STREAMS[header["recipe"]]
        if name in header["windows"]
    }
    genres = under("genres/")
    return Model(
        recipe=header["recipe"],
        streams=streams,
        weights=header["weights"],
        threshold=header["threshold"],
        genres=GenreModel(genres) if genres else None,
    )


def _serialise(model: Model) -> bytes:
    groups: dict[str, Arrays] = {"genres": model.genres.arrays if model.genres else {}}
    for name, stream in model.streams.items():
        groups[name] = {} if stream.weight is None else {"weight": stream.weight}
        groups |= {f"{name}/network": stream.network, f"{name}/svm": stream.svm}
    arrays = {
        f"{group}/{name}": np.ascontiguousarray(array)
        for group, members in groups.items()
        for name, array in members.items()
    }
    header = {
        "format": _FORMAT,
        "version": _VERSION,
        "encoders": _ENCODERS,
        "recipe": model.recipe,
        "windows": {name: stream.window for name, stream in model.streams.items()},
        "weights": dict(model.weights),
        "threshold": model.threshold,
    }
    header["checksum"] = _checksum(header, arrays)
    return save(arrays, {"cliffhanger": json.dumps(header, sort_keys=True)})


def _checksum(header: Mapping[str, Any], arrays: Arrays) -> str:
    total = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        total.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return total.hexdigest()
