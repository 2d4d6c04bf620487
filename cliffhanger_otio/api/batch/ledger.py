"""What `batch` has written into a folder: to resume, and never to replace an editor's work."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...core import files
from ...core.errors import OutputError
from ...core.progress import log

_VERSION = 1
_STAGED = ".cliffhanger-staged-"
"""A staged file lies beside its output, as a saved cut holds paths from its own folder."""
_TO_REPLACE = "Close it in other programs, and check its permissions."


class Ledger:
    """A small record for each output and episode. Losing one costs only the work behind it."""

    def __init__(self, folder: Path, *, inputs: Iterable[Path], force: bool) -> None:
        self._records = folder / ".cliffhanger"
        self._episodes, self._outdated = self._records / "episodes", self._records / "outdated"
        self._inputs = {_place_on_disk(path): path for path in inputs}
        self._force = force
        files.make_folder(self._episodes)

    def tidy(self) -> None:
        """Delete what a killed run left unfinished."""
        for folder in (self._records.parent, self._records, self._episodes):
            files.remove_abandoned(folder)
        for staged in self._records.parent.glob(f"{_STAGED}*"):
            if self._record_of(Path(staged.name.removeprefix(_STAGED))):
                with suppress(OSError):
                    staged.unlink()

    def recall(self, episode: Path) -> dict[str, Any]:
        return {} if self._force else self._read(self._episodes / f"{episode.name}.json")

    def remember(self, episode: Path, **notes: Any) -> None:
        _save(self._episodes / f"{episode.name}.json", notes)

    def holds(self, output: Path, key: str) -> bool:
        """Whether the file was made under this key. An editor may have changed it since."""
        is_in_place = os.path.isfile(output)  # noqa: PTH113, as pathlib raises where it is locked
        return is_in_place and self._record_of(output).get("key") == key

    def has_written(self, output: Path) -> bool:
        return bool(self._record_of(output)) and os.path.isfile(output)  # noqa: PTH113

    def is_edited(self, output: Path) -> bool:
        """Whether someone has changed a file since it was written here, and it is to be kept."""
        return self.has_written(output) and not self._force and not self._is_ours(output)

    def check(self, output: Path) -> None:
        same = [self._inputs[place]] if (place := _place_on_disk(output)) in self._inputs else []
        files.check_output(output, inputs=same, force=self._force or self._is_ours(output))

    def write(self, output: Path, key: str, writer: Callable[[Path], None]) -> None:
        """In an order that leaves the truth on record, wherever a kill falls."""
        if self.holds(output, key) and not self._force:
            return
        self.check(output)
        staged = output.with_name(_STAGED + output.name)
        with files.naming_failures(output, "replaced", _TO_REPLACE):
            ours = [files.checksum(output)] if self._is_ours(output) else []
            self._record(output, checksums=ours)
            try:
                writer(staged)
                made = files.checksum(staged)
                self._record(output, checksums=[*ours, made])
                staged.replace(output)
            except OutputError as error:
                raise OutputError(str(error).replace(str(staged), str(output))) from error
            finally:
                staged.unlink(missing_ok=True)
            self._record(output, checksums=[made], key=key)
        with suppress(OSError):
            (self._outdated / output.name).unlink()

    def set_aside(self, output: Path) -> None:
        """Move a file that could not be brought up to date, unless someone has changed it."""
        if not self.has_written(output):
            return
        with suppress(OSError, OutputError):
            if self._is_ours(output):
                files.make_folder(self._outdated)
                output.replace(self._outdated / output.name)
                log.warning("%s: out of date, so it was moved to %s.", output, self._outdated)
                return
        log.warning("%s: this is from an earlier run, and is out of date.", output)

    def _is_ours(self, output: Path) -> bool:
        if not self.has_written(output):
            return False
        with files.naming_failures(output, "replaced", _TO_REPLACE):
            return files.checksum(output) in self._record_of(output).get("checksums", ())

    def _record(self, output: Path, **fields: Any) -> None:
        _save(self._records / f"{output.name}.json", fields)

    def _record_of(self, output: Path) -> dict[str, Any]:
        return self._read(self._records / f"{output.name}.json")

    @staticmethod
    def _read(path: Path) -> dict[str, Any]:
        try:
            record = dict(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
        return record if record.get("version") == _VERSION else {}


def _save(path: Path, fields: dict[str, Any]) -> None:
    files.write_atomically(path, json.dumps({"version": _VERSION, **fields}).encode())


def _place_on_disk(path: Path) -> object:
    """The same for every name of one file."""
    try:
        status = path.stat()
    except OSError:
        return path
    return status.st_dev, status.st_ino
