"""The settings and the season that `learn` and `evaluate` both start from, checked."""

from collections.abc import Mapping
from pathlib import Path

from ..analysis.episode import AnalysisOptions
from ..analysis.genre import GenreModel, load_genre_model
from ..core.errors import InputError
from ..core.files import PathLike, absolute
from ..media.folders.companions import find_episodes
from ..media.folders.names import is_video
from ..picks.season import LabelledEpisode, label_season
from ..scoring.streams import STREAMS
from ..scoring.svm import KERNELS

FEWEST_TO_SPLIT = 3

_EPOCHS = 50


def checked_settings(recipe: str, genres: PathLike | None, kernel: str | None) -> GenreModel | None:
    if recipe not in STREAMS:
        raise InputError(f"There is no recipe {recipe!r}. Use default or paper.")
    if kernel is not None and kernel not in KERNELS:
        raise InputError(f"There is no kernel {kernel!r}. Use one of {', '.join(KERNELS)}.")
    if recipe == "paper" and (genres or kernel):
        raise InputError("The paper's recipe has no genre stream. Leave out --genres and --kernel.")
    return load_genre_model(absolute(genres)) if genres else None


def checked_epochs(epochs: int | None, *, trains_networks: bool) -> int:
    if epochs is None:
        return _EPOCHS
    if not trains_networks:
        raise InputError(
            "The default recipe trains no network. Leave out --epochs, or use --recipe paper."
        )
    if epochs < 1:
        raise InputError(f"{epochs} epochs would train nothing. Ask for 1 or more.")
    return epochs


def check_for_videos(folder: Path, settings: Mapping[str, object]) -> None:
    given = " and ".join(name for name, value in settings.items() if value)
    if given and not any(map(is_video, find_episodes(folder, quiet=True))):
        raise InputError(f"{folder}: has no videos, so no genres to tell. Leave out {given}.")


def checked_season(folder: Path, options: AnalysisOptions, fewest: int) -> list[LabelledEpisode]:
    season = label_season(folder, options)
    if len(season) < fewest:
        raise InputError(
            f"{folder}: the picks of {len(season)} episodes are known, and this needs {fewest} or "
            "more. Put NAME.promo.mp4, NAME.promo.srt or NAME.picks.csv beside each episode."
        )
    return season
