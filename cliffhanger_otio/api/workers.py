"""Analysing and scoring many episodes in other processes, here or on a Dask cluster."""

import logging
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from ..analysis.analyse import analyse
from ..analysis.episode import AnalysisOptions, Episode
from ..edit.options import RankOptions
from ..errors import CliffhangerError, InputError
from ..progress import log
from ..scoring.scores import Scores
from .ranking import Ranker

_CORES_FOR_EACH_JOB, _GB_FOR_EACH_JOB = 4, 3
_IDLE_WORKER_S = 20


@dataclass(frozen=True)
class Scored:
    episode: Episode
    scores: Scores


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Any]
    """Starts a call, and returns its future."""
    ahead: Callable[[], int]
    """How many calls to keep under way."""


def score_each(
    paths: Sequence[Path], workers: Workers, ranking: RankOptions, options: AnalysisOptions
) -> Iterator[Scored | str]:
    """For each episode in order, its scores or the reason that it has none."""
    waiting = deque(paths)
    running: deque[Any] = deque()
    for path in paths:
        while waiting and len(running) < workers.ahead():
            running.append(workers.submit(_score, waiting.popleft(), ranking, options))
        try:
            result, messages = running.popleft().result()
        except Exception:  # A worker died, perhaps over another file. Try this one again.
            try:
                result, messages = workers.submit(_score, path, ranking, options).result()
            except Exception as error:
                result, messages = f"{path}: its worker failed ({error!r}). Try it alone.", []
        for level, message in messages:
            log.log(level, "%s", message)
        yield result


def _score(
    path: Path, ranking: RankOptions, options: AnalysisOptions
) -> tuple[Scored | str, list[tuple[int, str]]]:
    """The one task. Encoders stay loaded in the worker from one call to the next."""
    messages = BufferingHandler(capacity=1000)
    log.setLevel(logging.INFO)
    log.addHandler(messages)
    result: Scored | str
    try:
        episode = analyse(path, options)
        result = Scored(episode, Ranker(ranking, options).score(episode))
    except CliffhangerError as error:
        result = str(error)
    finally:
        log.removeHandler(messages)
    return result, [(record.levelno, record.getMessage()) for record in messages.buffer]


@contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    import loky
    import psutil

    cores = loky.cpu_count(only_physical_cores=True)
    fitting = psutil.virtual_memory().available // (_GB_FOR_EACH_JOB * 2**30)
    count = jobs or max(1, min(-(-cores // _CORES_FOR_EACH_JOB), fitting))
    pools = set()

    def submit(*call: Any) -> Any:
        pool = loky.get_reusable_executor(  # A new one, where a crash has broken the last.
            count,
            timeout=_IDLE_WORKER_S,
            initializer=signal.signal,
            initargs=(signal.SIGINT, signal.SIG_IGN),
            env={
                "OMP_NUM_THREADS": str(max(1, cores // count)),
                "LOKY_MAX_MEMORY_LEAK_SIZE": "1e12",  # Or it takes the encoders for a leak.
            },
        )
        pools.add(pool)
        return pool.submit(*call)

    try:
        yield Workers(submit, lambda: 2 * count)
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=True)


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
    with client:
        if not client.nthreads():
            log.warning("%s has no workers yet. Waiting for one.", address)
        yield Workers(
            lambda *call: client.submit(*call, pure=False), lambda: 4 * len(client.nthreads()) + 1
        )
