"""Learning genres from trailers."""

import re
from pathlib import Path

from ..analysis.analyse import probe_with
from ..analysis.episode import AnalysisOptions, Footage
from ..analysis.footage import load_footage
from ..analysis.genre import GENRES, GenreModel, save_genre_model
from ..errors import InputError
from ..files import PathLike, absolute, check_output
from ..media.companions import find_episodes, is_video
from ..progress import log, task


def learn_genres(
    folder: PathLike,
    output: PathLike,
    *,
    seed: int = 0,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> GenreModel:
    """Train the genre classifiers on trailers, held in one subfolder for each genre."""
    options, target = options or AnalysisOptions(), absolute(output)
    paths = _trailers(absolute(folder))
    check_output(target, inputs=[path for group in paths.values() for path in group], force=force)
    sources = [(genre, probe_with(path, options)) for genre in paths for path in paths[genre]]
    trailers: dict[str, list[Footage]] = {genre: [] for genre in GENRES}
    with task("Trailers", len(sources)) as advance:
        for genre, source in sources:
            trailers[genre].append(load_footage(source, options.device)[1])
            advance(1)
    with task("Training the genre classifiers"):
        from ..scoring.genre_training import train_genres

        model = train_genres(trailers, seed=seed)
    if not model.hears:
        log.warning("A genre has too little sound, so this model goes by the picture alone.")
    save_genre_model(model, target)
    return model


def _trailers(folder: Path) -> dict[str, list[Path]]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Name one with a subfolder for each genre.")
    genres = {_letters(genre): genre for genre in GENRES} | {"sciencefiction": "sci-fi"}
    found: dict[str, list[Path]] = {genre: [] for genre in GENRES}
    for subfolder in sorted(path for path in folder.iterdir() if path.is_dir()):
        videos = list(filter(is_video, find_episodes(subfolder)))
        if genre := genres.get(_letters(subfolder.name)):
            found[genre] += videos
        elif videos:
            log.warning("%s: not one of %s, so it is left out.", subfolder, ", ".join(GENRES))
    if missing := [genre for genre, videos in found.items() if not videos]:
        raise InputError(
            f"{folder}: has no trailers for {', '.join(missing)}. Put some in a subfolder for each."
        )
    return found


def _letters(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.casefold())
