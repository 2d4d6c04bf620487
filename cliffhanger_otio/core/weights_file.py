"""The file that holds a trained model: named arrays under a checksummed header, with no pickle."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from .cache import Arrays
from .errors import ModelError
from .files import check_input, write_atomically

Header = Mapping[str, Any]
Loaded = TypeVar("Loaded")

_MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class WeightsFormat:
    name: str
    version: int
    refusal: str
    """What to say of any other file."""

    def write(self, path: Path, header: Header, arrays: Arrays) -> None:
        header = {**header, "format": self.name, "version": self.version}
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        text = json.dumps({**header, "checksum": checksum(header, arrays)}, sort_keys=True)
        write_atomically(path, save(arrays, {"cliffhanger": text}))

    def read(self, path: Path, assemble: Callable[[Header, Arrays], Loaded]) -> Loaded:
        """`assemble` gets this version or an earlier one. Its `ModelError` needs no path."""
        check_input(path, max_bytes=_MAX_BYTES)
        try:
            with safe_open(path, "np") as file:
                header = dict(json.loads((file.metadata() or {})["cliffhanger"]))
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if header["format"] != self.name:
                raise ModelError(self.refusal)
            if header["version"] > self.version:
                raise ModelError("made by a newer cliffhanger. Upgrade to open it.")
            # The first genre models have no checksum.
            if header.pop("checksum", None) not in (None, checksum(header, arrays)):
                raise ModelError("the model is damaged. Copy it again, or learn it again.")
            return assemble(header, arrays)
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None
        except (SafetensorError, KeyError, ValueError, TypeError) as error:
            raise ModelError(f"{path}: {self.refusal}") from error


def checksum(header: Header, arrays: Arrays) -> str:
    total = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        total.update(f"{name} {array.dtype} {array.shape}".encode() + array.tobytes())
    return total.hexdigest()


def prefixed(group: str, arrays: Arrays) -> Arrays:
    return {f"{group}/{name}": array for name, array in arrays.items()}


def under(group: str, arrays: Arrays) -> Arrays:
    found = (name for name in arrays if name.startswith(f"{group}/"))
    return {name.removeprefix(f"{group}/"): arrays[name] for name in found}
