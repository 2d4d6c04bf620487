"""Files that belong together by name: an episode, its subtitles and its promo."""

from pathlib import Path

from ..errors import InputError
from ..files import natural_order

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mxf", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".dv"}
    | {".ts", ".m2ts", ".mts", ".mpg", ".mpeg", ".m2v", ".vob"}
)
SUBTITLE_SUFFIXES = frozenset(
    {".srt", ".vtt", ".ass", ".ssa", ".stl", ".scc", ".ttml", ".dfxp", ".itt"}
)
_PICK_TAGS = frozenset({"promo", "picks"})


def is_subtitle(path: Path) -> bool:
    return path.suffix.lower() in SUBTITLE_SUFFIXES


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def tags(path: Path, episode: Path) -> list[str] | None:
    """What stands between an episode's name and the extension: ['nl'] for ep01.nl.srt.

    None if the file is not named after the episode.
    """
    name, stem = path.stem.casefold(), episode.stem.casefold()
    if name == stem:
        return []
    return name[len(stem) + 1 :].split(".") if name.startswith(stem + ".") else None


def companions(episode: Path) -> list[Path]:
    """Every other file beside an episode that is named after it, and not after a longer name.

    Beside ep1.mp4 and ep1.5.mp4, ep1.5.srt belongs to the second alone.
    """
    named = [
        path
        for path in _visible_files(episode.parent)
        if path.name != episode.name and tags(path, episode) is not None
    ]
    rivals = [path for path in named if is_video(path) and tags(path, episode)]
    rivals = [path for path in rivals if not holds_picks(path)]
    return [path for path in named if all(tags(path, rival) is None for rival in rivals)]


def holds_picks(path: Path) -> bool:
    """True for ep01.promo.* and ep01.picks.*, which are never episodes or their subtitles."""
    return not _PICK_TAGS.isdisjoint(path.stem.casefold().split(".")[1:])


def _visible_files(folder: Path) -> list[Path]:
    try:
        files = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be listed ({error.strerror}). Name a folder of episodes."
        ) from error
    return sorted(files, key=natural_order)
