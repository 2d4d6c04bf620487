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
        is_in_place = output.is_file() and not self._staged(output).exists()
        return (
            record["notes"]
            if record.get("key") == key and is_in_place and not self._force
            else None
        )

    def is_edited(self, output: Path) -> bool:
        """Whether someone has changed a file since it was written here, and it is to be kept."""
        return bool(self._read(output)) and output.is_file() and not self._may_replace(output)

    def check(self, output: Path) -> None:
        check_output(output, inputs=self._inputs, force=self._may_replace(output))

    def write(self, output: Path, key: str, writer: Callable[[Path], None], notes: Any) -> None:
        """In an order that leaves the truth on record, wherever a kill falls."""
        if self.finished(output, key) is not None:
            return
        self.check(output)
        staged = self._staged(output)
        ours = [_checksum(output)] if output.is_file() else []
        self._record(output, {"checksums": ours})
        writer(staged)
        self._record(output, {"key": key, "checksums": [*ours, _checksum(staged)], "notes": notes})
        staged.replace(output)

    def _may_replace(self, output: Path) -> bool:
        ours = self._read(output).get("checksums", ())
        return self._force or (output.is_file() and _checksum(output) in ours)

    def _staged(self, output: Path) -> Path:
        return self._records / f"staged-{output.name}"

    def _record(self, output: Path, fields: dict[str, Any]) -> None:
        content = json.dumps({"version": _VERSION, **fields}).encode()
        write_atomically(self._records / f"{output.name}.json", content)

    def _read(self, output: Path) -> dict[str, Any]:
        try:
            record = dict(json.loads((self._records / f"{output.name}.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
        return record if record.get("version") == _VERSION else {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
