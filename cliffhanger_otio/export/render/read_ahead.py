"""Making an iterator's next items in another thread, while the last ones are used."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")


def read_ahead(items: Iterator[_Item], count: int) -> Generator[_Item, None, None]:
    """No item may be None. A failure is raised in its turn, and closing ends the thread."""
    worker = ThreadPoolExecutor(1)

    def following() -> _Item | None:
        return next(items, None)

    try:
        coming = deque(worker.submit(following) for _ in range(count))
        while (item := coming.popleft().result()) is not None:
            coming.append(worker.submit(following))
            yield item
    finally:
        worker.shutdown(cancel_futures=True)
