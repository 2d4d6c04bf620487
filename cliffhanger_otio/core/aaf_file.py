"""Opening an AAF with pyaaf2."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

Aaf = Any
"""A file or object of pyaaf2, which has no types."""


@contextmanager
def open_aaf(path: Path, mode: Literal["r", "w"]) -> Iterator[Aaf]:
    import aaf2

    # It logs to the root logger, which with no handler would start printing everything twice.
    root, silent = logging.getLogger(), logging.NullHandler()
    root.addHandler(silent)
    try:
        with aaf2.open(str(path), mode) as file:
            yield file
    finally:
        root.removeHandler(silent)
