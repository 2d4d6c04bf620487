"""Carrying the progress of work in other processes to whoever watches this one."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ...core.progress import Advance, Reporter, task

_SEND_EVERY_S = 0.5


class TaskProgress(NamedTuple):
    """How far one task of a worker's job has come. `done` is None once the task has ended."""

    job: int
    task: int
    description: str
    total: float | None
    done: float | None


def forwarding(job: int, send: Callable[[TaskProgress], None]) -> Reporter:
    """The worker's end."""
    numbers = count()

    @contextmanager
    def report(description: str, total: float | None) -> Iterator[Advance]:
        step = TaskProgress(job, next(numbers), description, total, None)
        done, sent_at = 0.0, time.monotonic()

        def advance(amount: float) -> None:
            nonlocal done, sent_at
            done += amount
            if time.monotonic() - sent_at > _SEND_EVERY_S:
                sent_at = time.monotonic()
                send(step._replace(done=done))

        send(step._replace(done=0))
        try:
            yield advance
        finally:
            send(step)

    return report


@dataclass
class _Shown:
    advance: Advance
    ending: ExitStack
    done: float = 0


class Relay:
    """The watcher's end. Steps may arrive on any thread, and late."""

    def __init__(self) -> None:
        self._jobs: dict[int, dict[int, _Shown]] = {}
        self._numbers, self._lock, self._context = count(), threading.Lock(), copy_context()

    def begin(self) -> int:
        with self._lock:
            job = next(self._numbers)
            self._jobs[job] = {}
        return job

    def show(self, step: TaskProgress) -> None:
        with self._lock:
            tasks = self._jobs.get(step.job)
            if tasks is None:
                return
            if step.task not in tasks:
                ending = ExitStack()
                work = self._context.run(task, step.description, step.total)
                tasks[step.task] = _Shown(ending.enter_context(work), ending)
            shown = tasks[step.task]
            if step.done is None:
                tasks.pop(step.task).ending.close()
            else:
                shown.advance(step.done - shown.done)
                shown.done = step.done

    def end(self, job: int) -> None:
        """Take down whatever a job still shows, as after a crash."""
        with self._lock:
            for shown in self._jobs.pop(job, {}).values():
                shown.ending.close()

    def close(self) -> None:
        for job in list(self._jobs):
            self.end(job)
