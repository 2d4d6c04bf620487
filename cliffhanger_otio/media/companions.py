"""Files that belong together by name: an episode, its subtitles and its promo."""

import re
import unicodedata
from pathlib import Path

from ..errors import InputError
from ..files import natural_order
from .languages import is_language_tag, same_language

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mxf", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".dv"}
    | {".ts", ".m2ts", ".mts", ".mpg", ".mpeg", ".m2v", ".vob"}
)
SUBTITLE_SUFFIXES = frozenset(
    {".srt", ".vtt", ".ass", ".ssa", ".stl", ".scc", ".ttml", ".dfxp", ".itt"}
)
_PICTURE_SUBTITLE_SUFFIXES = frozenset({".sup", ".idx"})
_PICK_TAGS = frozenset({"promo", "picks"})
_FORCED_TAGS = frozenset({"forced", "foreign", "signs"})
_NEGATIONS = frozenset({"non", "not", "full", "dialogue"})
_ROLE_TAGS = _FORCED_TAGS | {"sdh", "cc", "hoh", "full", "default"}
_DECIMAL_POINT = re.compile(r".*\d\.\d{1,2}")  # ep1.5 is an episode, and no version of ep1.


def is_subtitle(path: Path) -> bool:
    return path.suffix.lower() in SUBTITLE_SUFFIXES


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def is_picture_subtitle(path: Path) -> bool:
    return path.suffix.lower() in _PICTURE_SUBTITLE_SUFFIXES


def find_episodes(folder: Path, *, language: str | None = None) -> list[Path]:
    """Each video, and one subtitle file for each episode that has no video, in natural order."""
    files = [path for path in _visible_files(folder) if not holds_picks(path)]
    videos = [path for path in files if is_video(path)]
    filmed = {_folded(video.stem) for video in videos}
    versions: dict[str, list[Path]] = {}
    for path in filter(is_subtitle, files):
        if filmed.isdisjoint(_namesakes(path)):
            versions.setdefault(_folded(episode_name(path)), []).append(path)

    def preference(path: Path) -> tuple[bool, bool, int]:
        labels = _version_tags(path)
        wanted = same_language(tagged_language(labels), language)
        return is_forced(labels), not wanted, len(labels)

    alone = [min(paths, key=preference) for paths in versions.values()]
    return sorted(videos + alone, key=natural_order)


def episode_name(episode: Path) -> str:
    """The name that an episode's files share: ep01 for ep01.mp4, and for ep01.nl.sdh.srt."""
    count = len(_version_tags(episode)) if is_subtitle(episode) else 0
    return episode.stem.rsplit(".", count)[0]


def tags(path: Path, episode: Path) -> list[str] | None:
    """What stands between an episode's name and the extension: ['nl'] for ep01.nl.srt.

    None if the file is not named after the episode.
    """
    namesakes = _namesakes(path)
    found = namesakes.get(_folded(episode.stem))
    return namesakes.get(_folded(episode_name(episode))) if found is None else found


def tagged_language(labels: list[str]) -> str | None:
    """The tag that names a language. In ep01.en.hi.srt, `hi` is for the hard of hearing."""
    return next((tag for tag in labels if tag not in _ROLE_TAGS and is_language_tag(tag)), None)


def is_forced(labels: list[str]) -> bool:
    """Whether these tags or title words mark subtitles for signs and foreign speech alone."""
    return not _FORCED_TAGS.isdisjoint(labels) and _NEGATIONS.isdisjoint(labels)


def companions(episode: Path) -> list[Path]:
    """Every other file beside an episode that is named after it, and not after a longer name.

    Beside ep1.mp4 and ep1.recap.mp4, ep1.recap.srt belongs to the second alone.
    """
    named = [
        path
        for path in _visible_files(episode.parent)
        if path.name != episode.name and tags(path, episode) is not None
    ]
    rivals = [
        path
        for path in named
        if (is_video(path) or (is_subtitle(path) and is_subtitle(episode)))
        and not holds_picks(path)
        and _folded(episode_name(path)) != _folded(episode_name(episode))
    ]
    return [path for path in named if all(tags(path, rival) is None for rival in rivals)]


def holds_picks(path: Path) -> bool:
    """True for ep01.promo.* and ep01.picks.*, which are never episodes or their subtitles."""
    return not _PICK_TAGS.isdisjoint(path.stem.casefold().split(".")[1:])


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _namesakes(path: Path) -> dict[str, list[str]]:
    """Each name that a file could be named after, with the tags that would then follow it."""
    parts = _folded(path.stem).split(".")
    return {
        ".".join(parts[:count]): parts[count:]
        for count in range(1, len(parts) + 1)
        if not _DECIMAL_POINT.fullmatch(".".join(parts[count - 1 : count + 1]))
    }


def _version_tags(path: Path) -> list[str]:
    """The language and roles that end a subtitle file's name."""
    parts = _folded(path.stem).split(".")[1:]
    found: list[str] = []
    for part in reversed(parts):
        first_language = tagged_language(found) in (None, "hi") and is_language_tag(part)
        if part not in _ROLE_TAGS and not first_language:
            break
        found.insert(0, part)
    return found


def _visible_files(folder: Path) -> list[Path]:
    try:
        files = [path for path in folder.iterdir() if path.name[0] != "." and not path.is_dir()]
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be listed ({error.strerror}). Name a folder of episodes."
        ) from error
    return sorted(files, key=natural_order)
