"""Programs take turns to save a cut, so that none comes between another's check and its write."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock

from .. import cache


@contextmanager
def turn_to_save() -> Iterator[None]:
    """It may be nested. Where the cache cannot be written, the check alone guards the file."""
    with ExitStack() as held:
        with suppress(OSError):
            cache.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(cache.folder() / "saving-a-cut.lock", is_singleton=True))
        yield
