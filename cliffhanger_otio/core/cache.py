"""Results of slow work, stored as checksummed arrays under what they were made from."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from .errors import InputError, OutputError
from .files import atomic, checksum, naming_failures, remove_abandoned
from .progress import log, task

Arrays = Mapping[str, NDArray[Any]]

DEFAULT_LIMIT_GB = 10.0
_SUFFIX = ".cliffhanger-cache"
_ENTRY_NAME = re.compile(r"[\w-]+-[0-9a-f]{32}" + re.escape(_SUFFIX))
_SAMPLES, _SAMPLE_BYTES = 64, 4096
_HASHED_EVERY_TIME_BYTES = 4 * 10**6
_HASHED_AT_ALL_BYTES = 4 * 10**9  # The system still holds this much for the decoding that follows.
_ROOM_AFTER_TRIMMING = 0.01
_room_bytes: dict[tuple[Path, int], int] = {}
"""What this process may still store before it trims again, by folder and limit."""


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
    """A key for a file's content, whatever its name, times, tags and permissions.

    A video's hash is remembered until the file is next disturbed. One that is too large to be
    read twice is known by its size, its modification time and samples of its bytes.
    """
    status = path.stat()
    if status.st_size <= _HASHED_EVERY_TIME_BYTES:
        return checksum(path)[:32]
    outline = status.st_size, status.st_mtime_ns, _hash_samples(path, status.st_size)
    if status.st_size > _HASHED_AT_ALL_BYTES:
        return digest(outline)

    def read() -> Arrays:
        with task(f"Checking {path.name}"):
            return {"hash": np.array(checksum(path)[:32])}

    return str(cached("identity", digest(outline, status.st_ino, status.st_ctime_ns), read)["hash"])


def check_unchanged(path: Path, identity: str) -> None:
    """Call this between reading a file and storing the result under its identity."""
    if not path.is_file() or file_identity(path) != identity:
        raise InputError(f"{path}: changed while being read. Let its copy or export finish.")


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
        os.utime(path)
    return arrays


def store(kind: str, key: str, arrays: Arrays) -> None:
    """Keep a result if the disk allows. The caller has it in hand either way."""
    path = _entry(kind, key)
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic(path) as scratch, open(scratch, "wb", opener=_private) as file:
            np.savez(file, allow_pickle=False, _names=np.array(list(arrays), dtype=str), **arrays)
        stored_bytes = path.stat().st_size
    except (OSError, OutputError):
        log.warning("%s: the cache cannot be written, so this work will be repeated.", folder())
        stored_bytes = None
    _keep_to_limit(stored_bytes)


def entries() -> dict[Path, os.stat_result]:
    """Every entry in the cache folder, which may hold others' files, least recently used first."""
    found = {}
    for path in folder().glob(f"*{_SUFFIX}"):
        with suppress(OSError):
            if _ENTRY_NAME.fullmatch(path.name) and path.is_file():
                found[path] = path.stat()
    return dict(sorted(found.items(), key=lambda item: item[1].st_mtime_ns))


def clear() -> None:
    remove_abandoned(folder())
    for path in entries():
        with naming_failures(path, "deleted", "Check the folder's permissions."):
            path.unlink(missing_ok=True)


def _keep_to_limit(stored_bytes: int | None) -> None:
    """Trims a little below the limit, so that most stores need not list the whole cache."""
    limit = limit_bytes()
    place = folder(), limit
    if stored_bytes is not None and stored_bytes <= _room_bytes.get(place, 0):
        _room_bytes[place] -= stored_bytes
    else:
        _room_bytes[place] = int(limit * _ROOM_AFTER_TRIMMING)
        _trim_to(limit - _room_bytes[place])


def _trim_to(size_bytes: int) -> None:
    remove_abandoned(folder())
    stored = entries()
    excess = sum(status.st_size for status in stored.values()) - size_bytes
    for path, status in stored.items():
        if excess > 0:
            with suppress(OSError):
                path.unlink()
                excess -= status.st_size


def _entry(kind: str, key: str) -> Path:
    return folder() / f"{kind}-{digest(key)}{_SUFFIX}"


def _hash_samples(path: Path, size: int) -> str:
    samples = hashlib.sha256()
    with path.open("rb", buffering=0) as file:
        for index in range(_SAMPLES):
            file.seek((size - _SAMPLE_BYTES) * index // (_SAMPLES - 1))
            samples.update(file.read(_SAMPLE_BYTES))
    return samples.hexdigest()


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
