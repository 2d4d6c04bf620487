"""Threads that each run a network by themselves."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_MOST_WORKERS = 8


@contextmanager
def network_workers() -> Iterator[ThreadPoolExecutor]:
    """Many workers, not one team of threads, which would wait whenever one has lost its core."""
    import torch

    cores = torch.get_num_threads()
    workers = min(cores, _MOST_WORKERS)
    pool = ThreadPoolExecutor(
        workers, initializer=torch.set_num_threads, initargs=(cores // workers,)
    )
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)
