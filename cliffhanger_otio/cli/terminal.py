"""Progress, warnings and errors, on standard error."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..progress import Advance, log, reporting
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
        logged_at = time.monotonic()

        def advance(amount: float) -> None:
            nonlocal logged_at
            bars.advance(task_id, amount)
            if not on_terminal and time.monotonic() - logged_at > _LOG_EVERY_S:
                logged_at = time.monotonic()
                left = f", {task.time_remaining:.0f} s left" if task.time_remaining else ""
                done = f"{task.percentage:.0f}%" if total else f"{task.completed:.0f} so far"
                line = f"{description}: {done}{left}"
                self._console.print(plain(line), soft_wrap=True)

        if on_terminal:
            bars.start()
        try:
            yield advance
        finally:
            bars.remove_task(task_id)
            if on_terminal and not bars.tasks:
                bars.stop()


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
