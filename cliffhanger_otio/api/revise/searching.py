"""Finding the episodes that a cut does not yet have: a script's video, or another id's home."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...analysis.analyse import analyse
from ...core.errors import InputError
from ...core.files import check_input, checksum
from ...edit.cut import has_picture
from ...edit.ids import place_of
from ...edit.revision.recipe import Recipe
from ...media.folders.companions import find_episodes
from ...media.folders.filmed import videos_of
from ...media.folders.names import is_subtitle, is_video, programme_name
from ...media.subtitles.choice import subtitle_file


def check_places(media: Sequence[Path]) -> None:
    for path in media:
        if not path.is_dir():
            check_input(path)


def named_video(script: Path, recipe: Recipe, media: Sequence[Path]) -> Path | None:
    """By its name, or as the only video for the only script, unless it has other subtitles."""
    videos = [path for path in _unused_files(recipe, media) if is_video(path)]
    found = [video for video in videos if programme_name(video) == programme_name(script)]
    found = found or [v for folder in media if folder.is_dir() for v in videos_of(script, folder)]
    scripts = [origin for origin in recipe.origins if not has_picture(origin.source)]
    if not found and len(videos) == len(scripts) == 1:
        own = subtitle_file(videos[0], recipe.options.language, None)
        found = videos if own is None or checksum(own) == checksum(script) else []
    return only_video(script, found)


def only_video(script: Path, videos: Sequence[Path]) -> Path | None:
    if videos[1:]:
        names = " or ".join(video.name for video in videos)
        raise InputError(f"{script}: its video could be {names}. Name just one with --media.")
    return next(iter(videos), None)


def episode_with(name: str, recipe: Recipe, media: Sequence[Path]) -> Path | None:
    """Among the named files, and then by their subtitles, among the folders' episodes."""
    options = replace(recipe.options, subtitles=None)
    found = [p for p in _unused_files(recipe, media) if place_of(name, analyse(p, options))]
    if not found and name.upper().startswith("L"):
        for path in _others(recipe, media):
            script = path if is_subtitle(path) else subtitle_file(path, options.language, None)
            with suppress(InputError):
                if script and place_of(name, analyse(script, options)):
                    is_on_paper = not any(has_picture(o.source) for o in recipe.origins)
                    found.append(script if is_on_paper else path)
    if found[1:]:
        names = " and ".join(path.name for path in found)
        raise InputError(f"This id fits {names}. Name just one with --media.")
    return next(iter(found), None)


def episode_called(label: str, recipe: Recipe, media: Sequence[Path]) -> Path | None:
    paths = (*_unused_files(recipe, media), *_others(recipe, media))
    return next((path for path in paths if label in (path.name, path.stem)), None)


def _unused_files(recipe: Recipe, media: Sequence[Path]) -> list[Path]:
    used = {*recipe.identities, *(p for o in recipe.origins for p in (o.path, o.subtitles))}
    files = (path for path in dict.fromkeys(media) if is_video(path) or is_subtitle(path))
    return [path for path in files if path not in used and path.is_file()]


def _others(recipe: Recipe, media: Sequence[Path]) -> Iterator[Path]:
    """The episodes beside the cut's own and in the named folders, less versions of its own."""
    own = {programme_name(origin.path) for origin in recipe.origins}
    folders = [*filter(Path.is_dir, media), *(origin.path.parent for origin in recipe.origins)]
    for folder in dict.fromkeys(folders):
        with suppress(InputError):
            paths = find_episodes(folder, language=recipe.options.language, quiet=True)
            yield from (path for path in paths if programme_name(path) not in own)
