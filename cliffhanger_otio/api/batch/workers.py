"""Other processes to work in, here or on a Dask cluster. None outlives its work."""

import os
import secrets
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing import Pipe, resource_tracker
from typing import Any

from ...core.errors import InputError
from ...core.progress import log, reporting
from .progress_relay import Relay, TaskProgress, forwarding

_CORES_FOR_EACH_JOB, _GB_FOR_EACH_JOB = 4, 3
_IDLE_WORKER_S = 20
_WATCH_EVERY_S = 0.25

_to_parent: Any = None
"""In a local worker, the pipe for its progress."""


@dataclass(frozen=True)
class Workers:
    start: Callable[..., Any]
    """Starts a call, and returns its future."""
    ahead: Callable[[], int]
    """How many calls to keep under way."""
    send: Callable[[TaskProgress], None]
    """How a worker reaches `relay`."""
    relay: Relay

    def submit(self, call: Callable[[], Any]) -> Any:
        """The future of a call whose progress shows here."""
        job = self.relay.begin()
        future = self.start(_reported, call, job, self.send)
        future.add_done_callback(lambda _future: self.relay.end(job))
        return future


def _reported(call: Callable[[], Any], job: int, send: Callable[[TaskProgress], None]) -> Any:
    with reporting(forwarding(job, send)):
        return call()


@contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    import loky
    import psutil

    cores = loky.cpu_count(only_physical_cores=True)
    fitting = psutil.virtual_memory().available // (_GB_FOR_EACH_JOB * 2**30)
    count = jobs or max(1, min(-(-cores // _CORES_FOR_EACH_JOB), fitting))
    pools: set[Any] = set()

    def start(*call: Any) -> Any:
        pool = loky.get_reusable_executor(  # A new one, where a crash has broken the last.
            count,
            timeout=_IDLE_WORKER_S,
            initializer=_start_worker,
            initargs=(os.getpid(), pipe),
            env={
                "OMP_NUM_THREADS": str(max(1, cores // count)),
                "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",  # Or it takes the encoders for a leak.
            },
        )
        pools.add(pool)
        with _children_deaf_to_ctrl_c():
            return pool.submit(*call)

    with closing(Relay()) as relay, _pipe_to(relay) as pipe:
        try:
            yield Workers(start, lambda: 2 * count, _send_to_parent, relay)
        finally:
            for pool in pools:
                pool.shutdown(kill_workers=True)


@contextmanager
def _pipe_to(relay: Relay) -> Iterator[Any]:
    """Workers share it with no lock, which a killed one would keep: each step is a single write."""
    incoming, outgoing = Pipe(duplex=False)

    def listen() -> None:
        with incoming, suppress(EOFError, OSError):
            while True:
                relay.show(incoming.recv())

    threading.Thread(target=listen, daemon=True).start()
    with outgoing:
        yield outgoing


@contextmanager
def _children_deaf_to_ctrl_c() -> Iterator[None]:
    """It reaches every process on the terminal, and one still starting would print a traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting it lifts the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent_id: int, pipe: Any) -> None:
    global _to_parent
    _to_parent = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent_id,), daemon=True).start()


def _exit_after(process_id: int) -> None:
    """A parent that is killed outright cannot end its workers."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_EVERY_S)
    os._exit(1)


def _send_to_parent(step: TaskProgress) -> None:
    with suppress(OSError):  # The work counts, though nobody watches it.
        _to_parent.send(step)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install cliffhanger-otio with its `cluster` extra."
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers there. Check it.") from error
    with closing(Relay()) as relay, client:
        if not client.nthreads():
            log.warning("%s has no workers yet. Waiting for one.", address)
        topic = f"cliffhanger-{secrets.token_hex(8)}"
        client.subscribe_topic(topic, lambda event: relay.show(TaskProgress(*event[1])))
        yield Workers(
            partial(client.submit, pure=False),
            lambda: 4 * len(client.nthreads()) + 1,
            partial(_send_to_client, topic),
            relay,
        )


def _send_to_client(topic: str, step: TaskProgress) -> None:
    from distributed import get_worker

    get_worker().log_event(topic, tuple(step))
