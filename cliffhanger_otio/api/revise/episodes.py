"""Ranking a saved cut's episodes again, with the options that it was drafted with."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ...analysis.analyse import CheckedInput, open_input
from ...analysis.episode import Episode
from ...core.cut_file.identity import is_same_file
from ...core.files import PathLike, absolute
from ...core.progress import log
from ...edit.cut import paper_source
from ...edit.links.linking import linked_source
from ...edit.options import LinkOptions
from ...edit.revision.recipe import KeptReading, Origin, Recipe
from ...edit.revision.rushes import Rushes
from ...scoring.reader.excerpt import Excerpt
from ...scoring.reader.reading import Reading
from ..rank import Ranker
from ..readings import Readings


@dataclass(frozen=True)
class _KeptReadings(Readings):
    """The cut's own, or else a reply beside the episode. It has no server, whatever is set."""

    origins: Sequence[Origin]

    def __call__(self, episode: Episode) -> Reading | None:
        kept = next(origin.reading for origin in self.origins if origin.path == episode.path)
        if kept is None:
            return super().__call__(episode)
        if kept.code == Excerpt(episode.cues, ()).code and kept.last_line <= len(episode.cues):
            return kept.reading
        message = "%s: the cut's reading is of other subtitles, so this goes on without it."
        log.warning(message, episode.path.name)
        return None


@contextmanager
def _warnings_only() -> Iterator[None]:
    """What the draft said of its episodes would bury what the revision has to say."""

    def is_warning(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.WARNING

    log.addFilter(is_warning)
    try:
        yield
    finally:
        log.removeFilter(is_warning)


@_warnings_only()
def rank_origins(recipe: Recipe, origins: Sequence[Origin] | None = None) -> list[Rushes]:
    """All of them, unless some are named."""
    origins = origins or recipe.origins
    inputs = [_open(origin, recipe) for origin in origins]
    ranking = replace(
        recipe.ranking,
        model=_present(recipe.ranking.model, "the built-in model scores what is added"),
        genres=_present(recipe.ranking.genres, "the built-in genres are used"),
        master_clocks={origin.path: origin.source.clock for origin in origins},
    )
    ranker = Ranker(replace(ranking, use_reading=False), recipe.options)
    ranker.readings = _KeptReadings(ranking, None, origins)
    return list(map(Rushes, origins, ranker.rank_all(inputs)))


def new_origin(
    path: Path, recipe: Recipe, *, subtitles: Path | None = None, reading: KeptReading | None = None
) -> tuple[Origin, Episode]:
    """An episode that is new to the cut, analysed, and linked as the cut's others are."""
    opened = open_input(path, replace(recipe.options, subtitles=subtitles))
    episode = opened.analyse()
    if episode.source is None:
        return Origin(path=path, source=paper_source(path, episode.clock, episode.frames)), episode
    masters = (o.source.path.parent for o in recipe.origins if o.source.path != o.path)
    master = recipe.link.master or next(masters, None)
    source = linked_source(episode.source, LinkOptions(master=master, remap=recipe.link.remap))
    return replace(Origin.of(opened, source), reading=reading), episode


def _open(origin: Origin, recipe: Recipe) -> CheckedInput:
    subtitles = _present(origin.subtitles, "ids may name other lines than they did")
    stored = recipe.identities.get(subtitles) if subtitles else None
    if subtitles and stored and not is_same_file(stored, subtitles):
        message = "%s: has changed since the cut was made, so ids may name other lines."
        log.warning(message, subtitles.name)
    return open_input(origin.path, replace(recipe.options, subtitles=subtitles))


def _present(path: PathLike | None, consequence: str) -> Path | None:
    if path and not absolute(path).is_file():
        message = "%s: cannot be found, so %s. Name its folder with --media."
        log.warning(message, absolute(path).name, consequence)
        return None
    return absolute(path) if path else None
