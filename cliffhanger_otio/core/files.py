"""Checks on the files that users name, and writes that lose nothing."""

import hashlib
import os
import platform
import re
import secrets
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError, OutputError

PathLike = str | os.PathLike[str]

_SCRATCH_NAME = re.compile(r"\.cliffhanger-([0-9a-f]{8})-([0-9]{1,9})-[0-9a-f]{16}\.partial")
_TO_WRITE = "Check the name, the folder's permissions and the free space."
_ABANDONED_ELSEWHERE_AFTER_S = 7 * 86400


def absolute(path: PathLike) -> Path:
    """The full path as the user knows it: links and mapped drives are not followed.

    One file can so have several paths. Compare them with `samefile`, or after `resolve`.
    """
    given = Path(os.path.expanduser(path))  # noqa: PTH111, as pathlib refuses a name like ~a.mp4
    full = given if given.is_absolute() else (_working_folder() / given).absolute()
    tidy = os.path.normpath(full)
    if ".." in full.parts and os.path.realpath(tidy) != os.path.realpath(full):
        tidy = os.path.normpath(full.parent.resolve() / full.name)  # It steps out of a link.
    return Path(tidy)


def check_input(path: Path, *, max_bytes: int | None = None) -> None:
    """Refuse anything but a readable, non-empty file within the size limit."""
    try:
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a file inside it.")
        if not path.is_file():
            raise InputError(f"{path}: no such file. Check the name and the folder.")
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check access.") from error
    if size == 0:
        raise InputError(f"{path}: the file is empty. Export or copy it again.")
    if max_bytes is not None and size > max_bytes:
        raise InputError(
            f"{path}: {size / 1e6:.0f} MB is over the limit of {max_bytes / 1e6:.0f} MB for this "
            "kind of file. Check that it is the right one."
        )


def check_output(path: Path, *, inputs: Iterable[Path], force: bool) -> None:
    """Refuse an output that cannot be written, or that would destroy something."""
    with naming_failures(path):
        if path.is_dir():
            raise OutputError(f"{path}: this is a folder. Give a file name.")
        if path.exists():
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise OutputError(f"{path}: this is one of the inputs. Choose another name.")
            if not force:
                raise OutputError(f"{path}: already exists. Use --force to replace it.")
        if not path.parent.is_dir():
            raise OutputError(f"{path}: there is no folder {path.parent}. Create it first.")
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def naming_failures(path: Path, action: str = "written", remedy: str = _TO_WRITE) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise OutputError(f"{path}: cannot be {action} ({cause}). {remedy}") from error


def make_folder(path: Path) -> None:
    with naming_failures(path):
        path.mkdir(parents=True, exist_ok=True)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` only once the block has succeeded."""
    writer = f"{_machine()}-{os.getpid()}"
    scratch = path.with_name(f".cliffhanger-{writer}-{secrets.token_hex(8)}.partial")
    try:
        with naming_failures(path):
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.replace(path)
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def remove_abandoned(folder: Path) -> None:
    """Delete the scratch files that `atomic` left in a folder because their writer was killed.

    A writer on another machine cannot be asked after, so its file must have lain for a week.
    """
    with suppress(OSError):
        for path in folder.iterdir():
            if name := _SCRATCH_NAME.fullmatch(path.name):
                with suppress(OSError):
                    is_old = time.time() - path.stat().st_mtime > _ABANDONED_ELSEWHERE_AFTER_S
                    if _has_ended(int(name[2])) if name[1] == _machine() else is_old:
                        path.unlink()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def natural_order(path: Path) -> list[int | str]:
    """A sort key under which ep2 comes before ep10."""
    parts = re.split(r"(\d+)", path.name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _working_folder() -> Path:
    """By the name that the shell reached it under, which the system has forgotten."""
    typed = Path(os.environ.get("PWD", ""))
    with suppress(OSError):
        if typed.is_absolute() and typed.samefile("."):
            return typed
    return Path.cwd()


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _has_ended(pid: int) -> bool:
    import psutil

    try:
        return bool(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
