"""Learning a show from its past promos."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.episode import AnalysisOptions
from ..analysis.genre import GenreModel
from ..core.files import PathLike, absolute, check_output
from ..core.progress import task
from ..media.folders.companions import companions, find_episodes
from ..picks.readers import file_to_read
from ..picks.season import LabelledEpisode, picks_files
from ..scoring.fusion import fuse
from ..scoring.model import Model, load_model, save_model
from ..scoring.streams import Recipe
from ..scoring.streams.paper import PAPER_STREAMS
from ..training.comparison import Comparison
from ..training.default_recipe import ScoredExample, learn_default, streams_to_learn
from ..training.examples import Example, folds, prepare, split
from .learning_inputs import (
    FEWEST_TO_SPLIT,
    check_for_videos,
    checked_epochs,
    checked_season,
    checked_settings,
)


@dataclass(frozen=True, kw_only=True)
class Learnt:
    path: Path
    model: Model
    origins: dict[Path, str]
    """For each episode that was used, where its picks came from."""
    comparison: Comparison | None
    """None with a single episode, which leaves nothing to hold out."""

    def to_json(self) -> dict[str, Any]:
        return {
            "model": str(self.path),
            "recipe": self.model.recipe,
            "episodes": [{"source": str(p), "picks": found} for p, found in self.origins.items()],
            "streams": list(self.model.streams),
            "weights": dict(self.model.weights),
            "threshold": self.model.threshold,
            "recall_at_10": self.comparison and self.comparison.to_json(),
        }


def learn(
    folder: PathLike,
    output: PathLike,
    *,
    recipe: Recipe = "default",
    genres: PathLike | None = None,
    kernel: str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> Learnt:
    """Train a model on a folder of episodes and their promos, and write it to `output`.

    `genres` and `kernel` are for the default recipe's interest stream, `epochs` for the paper's.
    """
    options, root, target = options or AnalysisOptions(), absolute(folder), absolute(output)
    classifiers = checked_settings(recipe, genres, kernel)
    epochs = checked_epochs(epochs, trains_networks=recipe == "paper")
    check_for_videos(root, {"--kernel": kernel})
    check_output(target, inputs=_files_read(root, genres), force=force)
    season = checked_season(root, options, FEWEST_TO_SPLIT if recipe == "paper" else 1)
    start = load_model()
    comparison: Comparison | None
    if recipe == "paper":
        model, comparison = _by_paper(season, start, epochs, seed, options.device)
    else:
        examples = prepare(
            season, streams_to_learn(start), genres=classifiers, device=options.device
        )
        model, comparison = _by_default(examples, start, classifiers, kernel, seed)
    save_model(model, target)
    origins = {labelled.episode.path: labelled.origin for labelled in season}
    return Learnt(path=target, model=model, origins=origins, comparison=comparison)


def _files_read(folder: Path, genres: PathLike | None) -> Iterator[Path]:
    if genres:
        yield absolute(genres)
    for path in find_episodes(folder, quiet=True):
        yield from (path, *companions(path), *map(file_to_read, picks_files(path)))


def _by_default(
    examples: Sequence[Example],
    start: Model,
    genres: GenreModel | None,
    kernel: str | None,
    seed: int,
) -> tuple[Model, Comparison | None]:
    """The comparison repeats all of the learning, fusion included, without each fold in turn."""
    fold_of = folds(len(examples))
    learnt, built_in = [], []
    with task("Learning", fold_of.max() + 2) as advance:
        season = [ScoredExample.of(example, start, seed=seed) for example in examples]
        model = learn_default(season, start, genres=genres, kernel=kernel, seed=seed)
        advance(1)
        if len(season) == 1:
            return model, None
        for fold in np.unique(fold_of):
            others = [season[row] for row in np.flatnonzero(fold_of != fold)]
            unaware = learn_default(others, start, genres=genres, kernel=kernel, seed=seed)
            for scored in (season[row] for row in np.flatnonzero(fold_of == fold)):
                learnt.append(scored.example.recall(scored.example.fused(unaware)))
                built_in.append(scored.example.recall(fuse(start, scored.start)[0]))
            advance(1)
    return model, Comparison.of(learnt, built_in)


def _by_paper(
    season: Sequence[LabelledEpisode], start: Model, epochs: int, seed: int, device: str
) -> tuple[Model, Comparison]:
    from ..training.paper_recipe import learn_paper

    training, validation, test = split(prepare(season, PAPER_STREAMS, device=device))
    model = learn_paper(training, validation, epochs=epochs, seed=seed)
    same_episodes = prepare(split(season)[2], streams_to_learn(start), device=device)
    return model, Comparison.of(
        [example.recall(example.fused(model)) for example in test],
        [example.recall(example.fused(start)) for example in same_episodes],
    )
