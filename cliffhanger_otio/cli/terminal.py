"""Progress, warnings and errors, on standard error."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)

from ..core.progress import Advance, log, reporting
from .common import plain

_LOG_EVERY_S = 10


def _console() -> Console:
    return Console(stderr=True, highlight=False)


def show_error(message: str) -> None:
    _console().print(plain("Error: ", "bold red") + plain(message), soft_wrap=True)


class _Messages(logging.Handler):
    """Shows each message once, and tasks as bars on a terminal or as lines in a log."""

    def __init__(self) -> None:
        super().__init__()
        self._console = _console()
        self._shown: set[str] = set()
        self._bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if message not in self._shown:
            self._shown.add(message)
            prefix = "Warning: " if record.levelno >= logging.WARNING else ""
            self._console.print(plain(prefix, "yellow") + plain(message), soft_wrap=True)

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Advance]:
        bars, on_terminal = self._bars, self._console.is_terminal
        task_id = bars.add_task(plain(description).plain, total=total)
        task = next(task for task in bars.tasks if task.id == task_id)
        ended = threading.Event()
        if on_terminal:
            bars.start()
        else:
            threading.Thread(target=self._log_until, args=(ended, task), daemon=True).start()
        try:
            yield partial(bars.advance, task_id)
        finally:
            ended.set()
            bars.remove_task(task_id)
            if on_terminal and not bars.tasks:
                bars.stop()

    def _log_until(self, ended: threading.Event, task: Task) -> None:
        """A line now and then for a task that takes long, unless it has not moved."""
        logged = None
        while not ended.wait(_LOG_EVERY_S):
            if logged != (logged := task.completed):
                done = f": {task.percentage:.0f}%" if task.total else "..."
                left = f", {task.time_remaining:.0f} s left" if task.time_remaining else ""
                self._console.print(plain(f"{task.description}{done}{left}"), soft_wrap=True)


@contextmanager
def messages() -> Iterator[None]:
    handler = _Messages()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with reporting(handler.task):
            yield
    finally:
        log.removeHandler(handler)
