"""Learning a show from its past promos, and measuring how well that works."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ..analysis.episode import AnalysisOptions
from ..analysis.genre import GenreModel, load_genre_model
from ..core.errors import InputError
from ..core.files import PathLike, absolute, check_output
from ..core.progress import task
from ..media.folders.companions import companions, find_episodes
from ..media.folders.names import is_video
from ..picks.readers import file_to_read
from ..picks.season import LabelledEpisode, label_season, picks_files
from ..scoring.interest import KERNELS
from ..scoring.model import Model, Recipe, load_model, save_model
from ..scoring.score import fuse
from ..training.comparison import Comparison, fused_scores
from ..training.default_recipe import Lesson, learn_default
from ..training.evaluation import DefaultRecipe, Evaluation, evaluate_season
from ..training.examples import Example, folds, prepare, split
from ..training.paper_recipe import learn_paper

_FEWEST_TO_SPLIT = 3
_EPOCHS = 50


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
    classifiers = _checked_settings(recipe, genres, kernel)
    epochs = _checked_epochs(epochs, trains_networks=recipe == "paper")
    _check_for_videos(root, {"--kernel": kernel})
    check_output(target, inputs=_files_read(root, genres), force=force)
    season = _season(root, options, _FEWEST_TO_SPLIT if recipe == "paper" else 1)
    comparison: Comparison | None
    if recipe == "paper":
        model, comparison = _by_paper(season, epochs, seed, options.device)
    else:
        examples = prepare(season, genres=classifiers, device=options.device)
        model, comparison = _by_default(examples, classifiers, kernel, seed)
    save_model(model, target)
    origins = {labelled.episode.path: labelled.origin for labelled in season}
    return Learnt(path=target, model=model, origins=origins, comparison=comparison)


def evaluate(
    folder: PathLike,
    *,
    recipe: Recipe = "default",
    genres: PathLike | None = None,
    kernel: str | None = None,
    epochs: int | None = None,
    seeds: int = 5,
    baselines: bool = True,
    options: AnalysisOptions | None = None,
) -> Evaluation:
    """Train and test on a folder several times over. `baselines` adds the MLP and VASNet."""
    options = options or AnalysisOptions()
    classifiers = _checked_settings(recipe, genres, kernel)
    epochs = _checked_epochs(epochs, trains_networks=recipe == "paper" or baselines)
    _check_for_videos(absolute(folder), {"--kernel": kernel, "--genres": genres})
    if seeds < 1:
        raise InputError(f"{seeds} seeds would measure nothing. Ask for 1 or more.")
    season = _season(absolute(folder), options, _FEWEST_TO_SPLIT)
    default = None
    if recipe == "default":
        examples = prepare(season, genres=classifiers, device=options.device)
        default = DefaultRecipe(
            examples=examples, start=load_model(), genres=classifiers, kernel=kernel
        )
    published = prepare(season, "paper", device=options.device) if baselines or not default else []
    return evaluate_season(published, default, seeds=seeds, epochs=epochs, baselines=baselines)


def _checked_settings(
    recipe: str, genres: PathLike | None, kernel: str | None
) -> GenreModel | None:
    if recipe not in get_args(Recipe):
        raise InputError(f"There is no recipe {recipe!r}. Use default or paper.")
    if kernel is not None and kernel not in KERNELS:
        raise InputError(f"There is no kernel {kernel!r}. Use one of {', '.join(KERNELS)}.")
    if recipe == "paper" and (genres or kernel):
        raise InputError("The paper's recipe has no genre stream. Leave out --genres and --kernel.")
    return load_genre_model(absolute(genres)) if genres else None


def _checked_epochs(epochs: int | None, *, trains_networks: bool) -> int:
    if epochs is None:
        return _EPOCHS
    if not trains_networks:
        raise InputError(
            "The default recipe trains no network. Leave out --epochs, or use --recipe paper."
        )
    if epochs < 1:
        raise InputError(f"{epochs} epochs would train nothing. Ask for 1 or more.")
    return epochs


def _check_for_videos(folder: Path, settings: Mapping[str, object]) -> None:
    given = " and ".join(name for name, value in settings.items() if value)
    if given and not any(map(is_video, find_episodes(folder, quiet=True))):
        raise InputError(f"{folder}: has no videos, so no genres to tell. Leave out {given}.")


def _files_read(folder: Path, genres: PathLike | None) -> Iterator[Path]:
    if genres:
        yield absolute(genres)
    for path in find_episodes(folder, quiet=True):
        yield from (path, *companions(path), *map(file_to_read, picks_files(path)))


def _season(folder: Path, options: AnalysisOptions, fewest: int) -> list[LabelledEpisode]:
    season = label_season(folder, options)
    if len(season) < fewest:
        raise InputError(
            f"{folder}: the picks of {len(season)} episodes are known, and this needs {fewest} or "
            "more. Put NAME.promo.mp4, NAME.promo.srt or NAME.picks.csv beside each episode."
        )
    return season


def _by_default(
    examples: Sequence[Example], genres: GenreModel | None, kernel: str | None, seed: int
) -> tuple[Model, Comparison | None]:
    """The comparison repeats all of the learning, fusion included, without each fold in turn."""
    start, fold_of = load_model(), folds(len(examples))
    learnt, built_in = [], []
    with task("Learning", fold_of.max() + 2) as advance:
        lessons = [Lesson.of(example, start, seed=seed) for example in examples]
        model = learn_default(lessons, start, genres=genres, kernel=kernel, seed=seed)
        advance(1)
        if len(lessons) == 1:
            return model, None
        for fold in np.unique(fold_of):
            others = [lessons[row] for row in np.flatnonzero(fold_of != fold)]
            unaware = learn_default(others, start, genres=genres, kernel=kernel, seed=seed)
            for lesson in (lessons[row] for row in np.flatnonzero(fold_of == fold)):
                learnt.append(lesson.example.recall(fused_scores(unaware, lesson.example)))
                built_in.append(lesson.example.recall(fuse(start, lesson.start)[0]))
            advance(1)
    return model, Comparison.of(learnt, built_in)


def _by_paper(
    season: Sequence[LabelledEpisode], epochs: int, seed: int, device: str
) -> tuple[Model, Comparison]:
    training, validation, test = split(prepare(season, "paper", device=device))
    model, start = learn_paper(training, validation, epochs=epochs, seed=seed), load_model()
    same_episodes = prepare(split(season)[2], device=device)
    return model, Comparison.of(
        [example.recall(fused_scores(model, example)) for example in test],
        [example.recall(fused_scores(start, example)) for example in same_episodes],
    )
