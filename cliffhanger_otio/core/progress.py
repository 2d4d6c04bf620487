"""How long work tells whoever is watching. Silent until a reporter is set."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Reporter = Callable[[str, float | None], AbstractContextManager[Advance]]

log = logging.getLogger("cliffhanger")

_reporter: ContextVar[Reporter | None] = ContextVar("reporter", default=None)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce a piece of work. Call the yielded function with each amount of `total` done."""
    reporter = _reporter.get()
    return reporter(description, total) if reporter else nullcontext(lambda _amount: None)


@contextmanager
def reporting(reporter: Reporter | None) -> Iterator[None]:
    """Send the tasks that start inside the block to `reporter`."""
    token = _reporter.set(reporter)
    try:
        yield
    finally:
        _reporter.reset(token)
