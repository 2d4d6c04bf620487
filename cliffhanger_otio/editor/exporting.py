"""Exports from the page, which never take the place of a file."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import export
from ..api.revise import Session
from ..core.errors import OutputError
from ..core.files import naming_failures
from ..core.progress import log


def formats(session: Session) -> list[dict[str, str | None]]:
    """Each one, with what keeps this cut from being written in it."""
    return [{"suffix": each, "obstacle": _obstacle(session, each)} for each in export.SUFFIXES]


def export_beside(session: Session, suffix: str) -> Path:
    """As the next free one of NAME-edit-1.otio, NAME-edit-2.otio..."""
    for number in count(1):
        path = _named(session, f"-edit-{number}", suffix)
        with naming_failures(path), suppress(FileExistsError):
            path.touch(exist_ok=False)  # It stays ours, however long a render takes.
            break
    try:
        session.export([path], force=True)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path


def export_to_download(session: Session, suffix: str) -> tuple[str, bytes]:
    with TemporaryDirectory() as folder:
        path = Path(folder, _named(session, "-edit", suffix).name)
        session.export([path])
        return path.name, path.read_bytes()


class _ThisThreadsNotes(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.heard: list[str] = []
        self._thread = threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.heard.append(record.getMessage())


@contextmanager
def hearing_notes() -> Iterator[list[str]]:
    """Such as what a format left out, which the page must show since nobody reads the terminal."""
    handler = _ThisThreadsNotes()
    log.addHandler(handler)
    try:
        yield handler.heard
    finally:
        log.removeHandler(handler)


def _named(session: Session, tail: str, suffix: str) -> Path:
    """With no dot before the tail, so that it is taken for no episode's promo or subtitles."""
    if suffix not in export.SUFFIXES:
        raise OutputError(f"{suffix} is no format. Choose from {', '.join(export.SUFFIXES)}.")
    return session.path.with_name(session.path.stem.replace(".", "-") + tail + suffix)


def _obstacle(session: Session, suffix: str) -> str | None:
    path = Path(session.path.with_suffix(suffix).name)
    try:
        export.check_format(path, session.cut.sources, session.cut.format.rate)
    except OutputError as error:
        return str(error)
    return None
