"""Text files in whatever encoding they were saved."""

from pathlib import Path

from .files import check_input

MAX_TEXT_BYTES = 20_000_000


def read_text(path: Path, *, max_bytes: int = MAX_TEXT_BYTES) -> str:
    """The file's text, with no byte order mark and with every line ending as a newline."""
    import chardet

    check_input(path, max_bytes=max_bytes)
    guess = chardet.detect(path.read_bytes(), max_bytes=max_bytes, prefer_superset=True)
    # A few control characters make chardet give up. Each reader refuses what is not its format.
    return path.read_text(guess["encoding"] or "utf-8", errors="replace")
