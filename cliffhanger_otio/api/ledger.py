"""What `batch` has written into a folder: to resume, and never to replace an editor's work."""

import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..files import check_output, make_folder, write_atomically

_VERSION = 1


class Ledger:
    """A small record for each output. Losing one costs only the work of making it again."""

    def __init__(self, folder: Path, *, inputs: Iterable[Path], force: bool) -> None:
        self._records = folder / ".cliffhanger"
        self._inputs, self._force = list(inputs), force
        make_folder(self._records)

    def finished(self, output: Path, key: str) -> Any:
        """The notes kept with an output that was made under this key, or else None."""
        record = self._read(output)
        is_current = record.get("key") == key and record.get("checksum") and output.is_file()
        return record["notes"] if is_current and not self._force else None

    def check(self, output: Path) -> None:
        """Refuse to replace a file that someone else made or changed."""
        record = self._read(output)
        is_ours = output.is_file() and record and record["checksum"] in (None, _checksum(output))
        check_output(output, inputs=self._inputs, force=self._force or bool(is_ours))

    def write(self, output: Path, key: str, writer: Callable[[Path], None], notes: Any) -> None:
        if self.finished(output, key) is None:
            self.check(output)
            self._record(output, key, None, notes)  # Claimed first, in case of a kill in between.
            writer(output)
            self._record(output, key, _checksum(output), notes)

    def _record(self, output: Path, key: str, checksum: str | None, notes: Any) -> None:
        record = {"version": _VERSION, "key": key, "checksum": checksum, "notes": notes}
        write_atomically(self._records / f"{output.name}.json", json.dumps(record).encode())

    def _read(self, output: Path) -> dict[str, Any]:
        try:
            record = dict(json.loads((self._records / f"{output.name}.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
        return record if record.get("version") == _VERSION else {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
