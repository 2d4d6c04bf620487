"""Ranking episodes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..analysis.analyse import Opened, analyse, open_input
from ..analysis.episode import AnalysisOptions, Episode
from ..analysis.genre import load_genre_model
from ..edit.material import parse_ranges
from ..edit.options import RankOptions
from ..edit.ranking import Ranking, rank_segments
from ..edit.relevance import check_query
from ..errors import InputError
from ..files import PathLike, absolute, natural_order
from ..labels.structure import find_inserts
from ..media.companions import companions, find_episodes, is_subtitle
from ..progress import log
from ..scoring.model import load_model
from ..scoring.score import score
from ..scoring.scores import Scores

Paths = PathLike | Iterable[PathLike]


def rank(
    episode: PathLike, *, ranking: RankOptions | None = None, options: AnalysisOptions | None = None
) -> Ranking:
    """Rank the segments of a video, or of a subtitle file alone."""
    return next(rank_each([episode], ranking=ranking, options=options))


def rank_each(
    episodes: Paths, *, ranking: RankOptions | None = None, options: AnalysisOptions | None = None
) -> Iterator[Ranking]:
    """Rank several, in order. Each is compared with its neighbours, to find recaps and titles."""
    options = options or AnalysisOptions()
    return Ranker(ranking, options).rank_all(open_all(episodes, options))


def as_paths(paths: Paths) -> list[Path]:
    return [absolute(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def open_all(episodes: Paths, options: AnalysisOptions) -> list[Opened]:
    """Check every input before any long work starts."""
    paths = as_paths(episodes)
    if not paths:
        raise InputError("No episode was given. Name a video.")
    if options.subtitles and len(paths) > 1:
        raise InputError(
            f"{options.subtitles}: one subtitle file cannot serve several episodes. "
            "Put each episode's subtitles beside it, under its name."
        )
    return [open_input(path, options) for path in paths]


class Ranker:
    """The models and settings that all the episodes of one job share."""

    def __init__(self, ranking: RankOptions | None, options: AnalysisOptions) -> None:
        self._ranking = ranking = ranking or RankOptions()
        self._options = options
        if ranking.about is not None:
            check_query(ranking.about)
        self._model = load_model(absolute(ranking.model) if ranking.model else None)
        self._genres = load_genre_model(absolute(ranking.genres)) if ranking.genres else None

    @property
    def files(self) -> list[Path]:
        return [absolute(path) for path in (self._ranking.model, self._ranking.genres) if path]

    def rank_all(self, inputs: Sequence[Opened]) -> Iterator[Ranking]:
        for opened in inputs:
            parse_ranges(self._ranking.skip, opened.clock)
        episodes = [opened.analyse() for opened in inputs]
        for episode in episodes:
            neighbours = episodes if len(episodes) > 1 else self._neighbours_by_subtitles(episode)
            yield self.rank(episode, self.score(episode), neighbours)

    def score(self, episode: Episode) -> Scores:
        return score(episode, self._model, device=self._options.device)

    def rank(self, episode: Episode, scores: Scores, neighbours: Sequence[Episode]) -> Ranking:
        inserts = find_inserts(episode, neighbours)
        for span, kind in inserts:
            start, end = map(episode.clock.timecode, span)
            log.info("%s: leaving out the %s from %s to %s.", episode.path.name, kind, start, end)
        return rank_segments(
            episode,
            scores,
            self._ranking,
            inserts=[insert.span for insert in inserts],
            genres=self._genres,
            device=self._options.device,
        )

    def _neighbours_by_subtitles(self, episode: Episode) -> list[Episode]:
        """The numbered episodes on either side in its folder, as far as their subtitles tell."""
        series = natural_order(episode.path)[0]
        found = []
        with suppress(InputError):
            paths = find_episodes(episode.path.parent, language=self._options.language)
            paths = [path for path in paths if natural_order(path)[0] == series]
            place = paths.index(episode.path) if episode.path in paths else len(paths) + 1
            for path in paths[max(0, place - 1) : place] + paths[place + 1 : place + 2]:
                for subtitles in list(filter(is_subtitle, [path, *companions(path)]))[:1]:
                    found.append(analyse(subtitles))
        return found
