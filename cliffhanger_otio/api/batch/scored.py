"""A season's episodes, analysed and scored by workers a little ahead of their use."""

import logging
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any, cast

from ...analysis.analyse import analyse
from ...analysis.episode import AnalysisOptions, Episode
from ...core.errors import CliffhangerError
from ...core.progress import log
from ...edit.options import RankOptions
from ...scoring.fusion import Frames
from ..rank import Ranker
from .workers import Workers

_POLL_S = 0.01


@dataclass(frozen=True)
class Scored:
    episode: Episode
    streams: Frames


class ScoredEpisodes:
    """Gives each episode's scores, or the reason that it has none."""

    def __init__(
        self,
        expected: Iterable[Path],
        workers: Workers,
        ranking: RankOptions,
        options: AnalysisOptions,
    ) -> None:
        """The `expected` episodes are started ahead, in order. Any other starts when asked for."""
        self._waiting, self._workers = deque(expected), workers
        self._score = partial(_score, ranking=ranking, options=options)
        self._asked: set[Path] = set()
        self._running: dict[Path, Any] = {}
        self._held: dict[Path, Scored | str] = {}

    def __getitem__(self, path: Path) -> Scored | str:
        if path not in self._held:
            self._asked.add(path)
            if path not in self._running:
                self._running[path] = self._submit(path)
            while self._waiting and len(self._running) < self._workers.ahead():
                following = self._waiting.popleft()
                if following not in self._asked:
                    self._running[following] = self._submit(following)
            self._held[path] = self._result(path)
        return self._held[path]

    def episode(self, path: Path) -> Episode | None:
        return result.episode if isinstance(result := self[path], Scored) else None

    def keep_only(self, paths: Iterable[Path]) -> None:
        self._held = {path: self._held[path] for path in paths if path in self._held}

    def _submit(self, path: Path) -> Any:
        return self._workers.submit(partial(self._score, path))

    def _result(self, path: Path) -> Scored | str:
        try:
            result, messages = _outcome(self._running.pop(path))
        except Exception:  # A worker died, perhaps over another file. Try this one again.
            try:
                result, messages = _outcome(self._submit(path))
            except Exception as error:
                return f"{path}: its worker failed ({error!r}). Try it alone."
        for level, message in messages:
            log.log(level, "%s", message)
        return cast(Scored | str, result)


def _outcome(future: Any) -> Any:
    """Polls, as a blocking wait sleeps through a signal that came just before it or to a thread."""
    while not future.done():
        time.sleep(_POLL_S)
    return future.result()


def _score(
    path: Path, *, ranking: RankOptions, options: AnalysisOptions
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
