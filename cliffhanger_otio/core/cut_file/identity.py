"""Knowing a cut's files again, wherever they have gone. The way of hashing must not change."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import msgspec
import numpy as np

from ..cache import Arrays, cached, file_identity
from ..errors import InputError
from ..files import absolute
from .schema import StoredFile

_HASHED_WHOLE_BYTES = 4 * 10**9
_SAMPLES, _SAMPLE_BYTES = 8192, 1024
"""Of an hour's master, more than two for each second."""


def content_identity(path: Path) -> str:
    """The start of its SHA-256, or of that of even samples. Names and dates play no part."""
    size = path.stat().st_size
    if size <= _HASHED_WHOLE_BYTES:
        return f"sha256:{file_identity(path)}"

    def sample() -> Arrays:
        samples = hashlib.sha256()
        with path.open("rb", buffering=0) as file:
            for index in range(_SAMPLES):
                file.seek((size - _SAMPLE_BYTES) * index // (_SAMPLES - 1))
                samples.update(file.read(_SAMPLE_BYTES))
        return {"hash": np.array(samples.hexdigest()[:32])}

    return f"samples:{cached('samples', file_identity(path), sample)['hash']}"


def describe(path: Path, folder: Path, known: StoredFile | None = None) -> StoredFile:
    """As a cut in `folder` refers to it. One that is `known` is not read again."""
    try:
        relative = Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        relative = path.name
    if known:
        return msgspec.structs.replace(known, path=relative, was=str(path))
    size, identity = path.stat().st_size, content_identity(path)
    return StoredFile(path=relative, was=str(path), size=size, identity=identity)


def is_same_file(stored: StoredFile, path: Path) -> bool:
    with suppress(OSError):
        is_alike = path.is_file() and path.stat().st_size == stored.size
        return is_alike and content_identity(path) == stored.identity
    return False


def name_of(stored: StoredFile) -> str:
    return PureWindowsPath(stored.was).name


class Finder:
    """Looks where a file lay from the cut, where it was, and then in the places that were named."""

    def __init__(self, cut: Path, places: Sequence[Path] = ()) -> None:
        self._cut, self._places = cut, [*places, cut.parent]

    def same(self, stored: StoredFile) -> Path | None:
        """Under whatever name."""
        return next((path for path in self._tried(stored) if is_same_file(stored, path)), None)

    def namesake(self, stored: StoredFile) -> Path | None:
        """What stands in its place, changed or not."""
        return next(filter(os.path.isfile, self._expected(stored)), None)

    def last_place(self, stored: StoredFile) -> Path:
        return absolute(self._cut.parent / stored.path)

    def required(self, stored: StoredFile) -> Path:
        """A changed one that lies with the cut is refused, though the original is elsewhere."""
        first = self.namesake(stored)
        places = self._tried(stored) if first is None else [first, *self._offered()]
        if found := next((path for path in places if is_same_file(stored, path)), None):
            self._places.append(found.parent)
            return found
        if first:
            raise InputError(
                f"{first}: has changed since {self._cut.name} was made from it. "
                "Name the version that was cut with --media, or draft again from this one."
            )
        raise InputError(
            f"{self._cut}: cannot find {name_of(stored)}, which was at {stored.was}. "
            "Put it beside the cut, or name it or its folder with --media."
        )

    def _expected(self, stored: StoredFile) -> list[Path]:
        was = [Path(stored.was)] if Path(stored.was).is_absolute() else []
        return [self.last_place(stored), *was, *(p / name_of(stored) for p in self._places)]

    def _tried(self, stored: StoredFile) -> Iterator[Path]:
        yield from self._expected(stored)
        yield from self._offered()

    def _offered(self) -> Iterator[Path]:
        for place in dict.fromkeys(self._places):
            with suppress(OSError):
                yield from sorted(place.iterdir()) if place.is_dir() else [place]
