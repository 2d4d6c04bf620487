"""A stored cut as JSON that a person can read."""

import json
from pathlib import Path

import msgspec

from ..errors import InputError
from ..files import check_input
from .schema import FORMAT, StoredCut

MAX_BYTES = 20_000_000


def read_cut_file(path: Path) -> StoredCut:
    check_input(path, max_bytes=MAX_BYTES)
    try:
        fields = json.loads(path.read_bytes())
        version = fields.get("cliffhanger_cut") if isinstance(fields, dict) else None
        if version is None:
            raise InputError(f"{path}: this is not a saved cut. Make one with `draft -o NAME.cut`.")
        if isinstance(version, int) and version > FORMAT:
            raise InputError(f"{path}: a newer cliffhanger saved this cut. Upgrade to open it.")
        return msgspec.convert(fields, StoredCut)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise damaged(path, error) from error


def damaged(path: Path, cause: object) -> InputError:
    return InputError(
        f"{path}: cannot be read as a saved cut ({str(cause)[:300].rstrip('.')}). "
        "Undo any edit by hand, use an earlier copy, or draft it again."
    )


def cut_file_bytes(stored: StoredCut) -> bytes:
    """A byte of a file's name that is no character is written as JSON's escape for it."""
    return (_laid_out(msgspec.to_builtins(stored), "") + "\n").encode(errors="backslashreplace")


def _laid_out(value: object, indent: str) -> str:
    """A field to a line, and a list of plain values on one."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        rows = (f'{inner}"{name}": {_laid_out(item, inner)}' for name, item in value.items())
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(value, list | tuple) and any(isinstance(v, dict | list | tuple) for v in value):
        return "[\n" + ",\n".join(inner + _laid_out(v, inner) for v in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
