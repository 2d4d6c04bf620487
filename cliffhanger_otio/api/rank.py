"""Ranking episodes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..analysis.analyse import CheckedInput, analyse, check_options_apply, open_input
from ..analysis.episode import AnalysisOptions, Episode
from ..analysis.genre import load_genre_model
from ..core.errors import InputError
from ..core.files import PathLike, absolute
from ..core.progress import log
from ..core.spans import runs, to_mask
from ..edit.options import RankOptions
from ..edit.options.ranking import check_query
from ..edit.ranking import Ranking, rank_segments
from ..edit.ranking.notices import tell_of_leaving_out
from ..edit.usable.material import included_frames
from ..inserts.find import find_inserts
from ..inserts.neighbours import outward
from ..inserts.zones import Insert
from ..media.folders.companions import find_episodes
from ..media.folders.names import episode_order, on_each_side, subtitle_tags, tagged_language
from ..media.subtitles.choice import spoken_language, subtitle_file
from ..scoring.fusion import Frames
from ..scoring.model import load_model
from ..scoring.reader.reading import Reading
from ..scoring.scores import fuse_streams, run_streams
from ..scoring.stream import Material
from .checking import checked_ranking
from .readings import Readings, check_something_was_read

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
    inputs = open_all(episodes, options)
    return Ranker(checked_ranking(ranking or RankOptions(), inputs), options).rank_all(inputs)


def as_paths(paths: Paths) -> list[Path]:
    return [absolute(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def open_all(episodes: Paths, options: AnalysisOptions) -> list[CheckedInput]:
    """Check every input before any long work starts."""
    paths = as_paths(episodes)
    if not paths:
        raise InputError("No episode was given. Name a video.")
    if options.subtitles and len(paths) > 1:
        raise InputError(
            f"{options.subtitles}: one subtitle file cannot serve several episodes. "
            "Put each episode's subtitles beside it, under its name."
        )
    inputs = [open_input(path, options) for path in paths]
    check_options_apply(paths, options)
    return inputs


class Ranker:
    """The models and settings that all the episodes of one job share."""

    def __init__(self, ranking: RankOptions | None, options: AnalysisOptions) -> None:
        self._ranking = ranking = ranking or RankOptions()
        self._options = options
        if ranking.about is not None:
            check_query(ranking.about)
        self._model = load_model(absolute(ranking.model) if ranking.model else None)
        self._genres = load_genre_model(absolute(ranking.genres)) if ranking.genres else None
        if self._model.recipe == "paper":
            if ranking.reader or ranking.reading:
                raise InputError(f"{ranking.model}: the paper's recipe takes no reading. Drop one.")
            ranking = replace(ranking, use_reading=False, reader_model=None)
        self.readings = Readings.of(ranking)

    @property
    def files(self) -> list[Path]:
        named = self._ranking.model, self._ranking.genres, self._ranking.reading
        return [absolute(path) for path in named if path]

    def rank_all(self, inputs: Sequence[CheckedInput]) -> Iterator[Ranking]:
        if self._ranking.reading and inputs[1:]:
            raise InputError(
                f"{self._ranking.reading}: one reading cannot serve several episodes. "
                "Save each beside its episode, as NAME.reading.txt."
            )
        episodes = [opened.analyse() for opened in inputs]
        check_something_was_read(self._ranking, episodes)
        neighbours = episodes if episodes[1:] else _neighbours_by_subtitles(inputs[0], episodes[0])
        for episode in episodes:
            yield self.rank(episode, self.score(episode), neighbours)

    def score(self, episode: Episode) -> Frames:
        """The streams that need no reading, which a worker can run."""
        return run_streams(self._model, self._material(episode))

    def rank(self, episode: Episode, streams: Frames, neighbours: Sequence[Episode]) -> Ranking:
        reading = self.readings(episode)
        read = run_streams(self._model, self._material(episode, reading), done=streams)
        inserts = find_inserts(episode, neighbours)
        self._report(episode, inserts)
        return rank_segments(
            episode,
            fuse_streams(episode, self._model, {**streams, **read}),
            self._ranking,
            inserts=[insert.span for insert in inserts],
            reading=reading,
            genres=self._genres,
            device=self._options.device,
        )

    def _material(self, episode: Episode, reading: Reading | None = None) -> Material:
        return Material(episode, self._model.genres, self._options.device, reading)

    def _report(self, episode: Episode, inserts: Sequence[Insert]) -> None:
        included = included_frames(episode, self._ranking)
        for span, kind in inserts:
            for left_out in runs(to_mask([span], episode.frames) & ~included):
                tell_of_leaving_out(episode, left_out, kind)


def _neighbours_by_subtitles(opened: CheckedInput, episode: Episode) -> list[Episode]:
    """The numbered episodes on either side in its folder, as far as their subtitles tell."""
    try:
        paths = find_episodes(opened.path.parent, language=opened.options.language, quiet=True)
    except InputError:  # A file can be readable in a folder that is not.
        return []
    series = episode_order(opened.path)[0]
    sides = on_each_side(opened.path, (path for path in paths if episode_order(path)[0] == series))
    read = partial(_read_like, opened)
    return [other for side in sides for other in outward(episode, side, read) if other]


def _read_like(opened: CheckedInput, episode: Path) -> Episode | None:
    """An episode's dialogue, if it has a subtitle file in the language of `opened`."""
    own = subtitle_tags(opened.transcript.path) if opened.transcript else []
    language = tagged_language(own) or opened.options.language
    spoken = spoken_language(opened.source) if opened.source else None
    if subtitles := subtitle_file(episode, language, spoken):
        try:
            return replace(analyse(subtitles), path=episode)
        except InputError as error:
            log.warning("Not compared with %s: %s", opened.path.name, error)
    return None
