"""Learning genres from trailers."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

from ..analysis.analyse import probe_with
from ..analysis.episode import AnalysisOptions, Footage
from ..analysis.footage import load_footage
from ..analysis.genre import GENRES, GenreModel, save_genre_model
from ..core.errors import InputError
from ..core.files import PathLike, absolute, check_output, natural_order
from ..core.omissions import briefly, left_out_if_unusable
from ..core.progress import log, task
from ..media.folders.names import is_video
from ..media.source import Source


def learn_genres(
    folder: PathLike,
    output: PathLike,
    *,
    seed: int = 0,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> GenreModel:
    """Train the genre classifiers on trailers, held in one subfolder for each genre."""
    options, root, target = options or AnalysisOptions(), absolute(folder), absolute(output)
    if options.subtitles or options.subtitle_offset_s is not None:
        raise InputError("Genres are learnt without subtitles. Leave out the options for them.")
    paths = _trailers(root)
    check_output(target, inputs=[path for group in paths.values() for path in group], force=force)
    sources: list[tuple[str, Source]] = []
    for genre in paths:
        for path in paths[genre]:
            with left_out_if_unusable(path):
                sources.append((genre, probe_with(path, options)))
    _check_every_genre(root, {genre for genre, _ in sources})
    trailers: dict[str, list[Footage]] = {genre: [] for genre in GENRES}
    with task("Trailers", len(sources)) as advance:
        for genre, source in sources:
            with left_out_if_unusable(source.path):
                trailers[genre].append(load_footage(source, options.device)[1])
            advance(1)
    _check_every_genre(root, {genre for genre in trailers if trailers[genre]})
    with task("Training the genre classifiers"):
        from ..training.genres import train_genres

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
    strays, others = [], []
    for path in sorted(_visible_files(folder), key=lambda path: (natural_order(path), path)):
        name = path.relative_to(folder)
        if not is_video(path):
            others.append(str(name))
        elif genre := genres.get(_letters(name.parts[0])):
            found[genre].append(path)
        else:
            strays.append(name.parts[0])
    if strays:
        log.warning("Left out, as in no folder for %s: %s.", ", ".join(GENRES), briefly(strays))
    if others:
        log.info("Left out, as no videos: %s.", briefly(others))
    return found


def _visible_files(folder: Path) -> Iterator[Path]:
    """A genre's folder may be a link, and may have folders of its own."""
    for child in folder.glob("*"):
        for path in child.rglob("*") if child.is_dir() else [child]:
            is_hidden = any(part[0] == "." for part in path.relative_to(folder).parts)
            if not is_hidden and not path.is_dir():
                yield path


def _check_every_genre(folder: Path, present: Container[str]) -> None:
    if missing := [genre for genre in GENRES if genre not in present]:
        raise InputError(
            f"{folder}: has no trailers for {', '.join(missing)}. Put some in a subfolder for each."
        )


def _letters(name: str) -> str:
    return re.sub(r"[^a-z]", "", name.casefold())
