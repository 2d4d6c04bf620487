"""Measuring how well a show can be learnt."""

from ..analysis.episode import AnalysisOptions
from ..core.errors import InputError
from ..core.files import PathLike, absolute
from ..scoring.model import load_model
from ..scoring.streams import Recipe
from ..scoring.streams.paper import PAPER_STREAMS
from ..training.default_recipe import streams_to_learn
from ..training.evaluation import DefaultRecipe, Evaluation, evaluate_season
from ..training.examples import prepare
from .learning_inputs import (
    FEWEST_TO_SPLIT,
    check_for_videos,
    checked_epochs,
    checked_season,
    checked_settings,
)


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
    classifiers = checked_settings(recipe, genres, kernel)
    epochs = checked_epochs(epochs, trains_networks=recipe == "paper" or baselines)
    check_for_videos(absolute(folder), {"--kernel": kernel, "--genres": genres})
    if seeds < 1:
        raise InputError(f"{seeds} seeds would measure nothing. Ask for 1 or more.")
    season = checked_season(absolute(folder), options, FEWEST_TO_SPLIT)
    default, device = None, options.device
    if recipe == "default":
        start = load_model()
        examples = prepare(season, streams_to_learn(start), genres=classifiers, device=device)
        default = DefaultRecipe(examples=examples, start=start, genres=classifiers, kernel=kernel)
    needs_paper = baselines or not default
    published = prepare(season, PAPER_STREAMS, device=device) if needs_paper else []
    return evaluate_season(published, default, seeds=seeds, epochs=epochs, baselines=baselines)
