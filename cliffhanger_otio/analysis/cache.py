"""Results of slow work, stored as checksummed arrays under what they were made from."""

import hashlib
import os
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ..errors import InputError, OutputError
from ..files import PARTIAL_SUFFIX, atomic
from ..progress import log

Arrays = Mapping[str, NDArray[Any]]

DEFAULT_LIMIT_GB = 10.0
_SUFFIX = ".cliffhanger-cache"
_SAMPLES, _SAMPLE_BYTES = 16, 4096
_ABANDONED_AFTER_S = 3600


def folder() -> Path:
    chosen = os.environ.get("CLIFFHANGER_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("cliffhanger", appauthor=False)


def limit_bytes() -> int:
    setting = os.environ.get("CLIFFHANGER_CACHE_GB") or DEFAULT_LIMIT_GB
    try:
        return int(float(setting) * 1e9)
    except (ValueError, OverflowError):
        raise InputError(f"CLIFFHANGER_CACHE_GB is {setting!r}. Set it to a number.") from None


def digest(*parts: object) -> str:
    """A key for plain values. Their `repr` must be complete and stable, so pass no arrays."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def file_identity(path: Path) -> str:
    """A key that changes whenever the file is written, from 64 kB of it at most."""
    with path.open("rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        samples = hashlib.sha256()
        for index in range(_SAMPLES):
            file.seek(max(0, status.st_size - _SAMPLE_BYTES) * index // (_SAMPLES - 1))
            samples.update(file.read(_SAMPLE_BYTES))
    return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns, samples.digest())


def cached(kind: str, key: str, compute: Callable[[], Arrays]) -> Arrays:
    """The stored arrays, or else those that `compute` makes, which are then stored.

    `key` must cover the inputs, and a version of the code that turns them into the result.
    """
    arrays = fetch(kind, key)
    if arrays is None:
        arrays = compute()
        store(kind, key, arrays)
    return arrays


def fetch(kind: str, key: str) -> Arrays | None:
    path = _entry(kind, key)
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = {name: archive[name] for name in archive["_names"].tolist()}
    except Exception:  # Missing, or damaged in whatever way: either means work it out again.
        return None
    with suppress(OSError):
        path.touch()
    return arrays


def store(kind: str, key: str, arrays: Arrays) -> None:
    """Keep a result if the disk allows. The caller has it in hand either way."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic(_entry(kind, key)) as scratch, open(scratch, "wb", opener=_private) as file:
            np.savez(file, allow_pickle=False, _names=np.array(list(arrays), dtype=str), **arrays)
    except (OSError, OutputError):
        log.warning("%s: the cache cannot be written, so this work will be repeated.", folder())
    _trim()


def entries() -> dict[Path, os.stat_result]:
    """Every file of ours in the cache folder, least recently used first."""
    found = {}
    for pattern in (f"*{_SUFFIX}", f".*{PARTIAL_SUFFIX}"):
        for path in folder().glob(pattern):
            with suppress(OSError):
                found[path] = path.stat()
    return dict(sorted(found.items(), key=lambda item: item[1].st_mtime_ns))


def clear() -> None:
    for path in entries():
        path.unlink(missing_ok=True)


def _trim() -> None:
    stored = entries()
    excess = sum(status.st_size for status in stored.values()) - limit_bytes()
    for path, status in stored.items():
        unfinished = path.name.endswith(PARTIAL_SUFFIX)
        if time.time() - status.st_mtime > _ABANDONED_AFTER_S if unfinished else excess > 0:
            with suppress(OSError):
                path.unlink()
                excess -= status.st_size


def _entry(kind: str, key: str) -> Path:
    return folder() / f"{kind}-{key}{_SUFFIX}"


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
