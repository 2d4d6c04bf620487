"""Files that belong together in a folder: an episode, its subtitles and its promo."""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from ...core.errors import InputError
from ...core.progress import log
from .names import (
    episode_order,
    folded,
    is_picture_subtitle,
    is_subtitle,
    is_video,
    lineage,
    namesakes,
    promoted_name,
    subtitle_tags,
    tags,
)
from .offers import SubtitleOffer, best_first

_UNREAD_SUFFIXES = frozenset(
    {".3gp", ".asf", ".braw", ".r3d", ".ari", ".gxf", ".lxf", ".qt", ".f4v", ".y4m", ".rm"}
    | {".h264", ".h265", ".hevc", ".m2t", ".mpv", ".divx", ".iso"}
    | {".wav", ".bwf", ".aif", ".aiff", ".mp3", ".m4a", ".aac", ".ac3", ".flac", ".ogg"}
    | {".sub", ".smi", ".sami", ".sbv", ".cap", ".pac", ".mcc", ".890", ".sup", ".idx"}
)
"""Pictures, sound and subtitles that someone could expect to be taken for an episode."""
_FOLDERS_KEPT, _NAMES_KEPT = 8, 2**16
_SECOND_NS = 10**9
_FINE_TICK_NS, _COARSE_TICK_NS = _SECOND_NS // 50, 2 * _SECOND_NS
"""How long a folder's date may stand still while it changes, by the kind of file system."""


def find_episodes(folder: Path, *, language: str | None = None, quiet: bool = False) -> list[Path]:
    """Each video, and one subtitle file for each episode that has no video, in order.

    Unless `quiet`, the other media files are logged, with the reason that each is no episode.
    """
    listing = _listing(folder, every_file=not quiet)
    alone = [_preferred(paths, language) for paths in listing.unfilmed.values()]
    episodes = sorted(listing.videos + alone, key=episode_order)
    if not quiet:
        passed_over = defaultdict(list)
        for path, level, reason in listing.passed_over(episodes, language):
            passed_over[level, reason].append(path.name)
        for (level, reason), names in passed_over.items():
            log.log(level, "Not taken for episodes, being %s: %s", reason, ", ".join(names))
    return episodes


def passed_over(folder: Path, episodes: list[Path], language: str | None) -> dict[Path, str]:
    """Each media file that is neither one of `episodes` nor read with one, and why."""
    listing = _listing(folder, every_file=True)
    return {path: why for path, _, why in listing.passed_over(episodes, language)}


def similar_subtitles(video: Path) -> list[Path]:
    """Those without a video whose name starts this one's, as ep01.srt does ep01_R2.mov."""
    name, unfilmed = folded(video.stem), _listing(video.parent).unfilmed
    starts = (name[:end] for end in range(1, len(name)) if not name[end].isalnum())
    return [path for start in starts for path in unfilmed.get(start, ())]


def companions(episode: Path) -> list[Path]:
    """The subtitles, picks and readings beside an episode, its own before another version's."""
    return list(_listing(episode.parent).companions(episode))


def videos_named(folder: Path, stem: str) -> list[Path]:
    """Its episodes that have this name, in any case and with any extension."""
    return _listing(folder).videos_by_stem.get(stem.casefold(), [])


def subtitle_offers(episode: Path) -> list[SubtitleOffer]:
    """The subtitle files that may hold an episode's dialogue, itself included if it is one."""
    return _listing(episode.parent).subtitle_offers(episode)


def passes_for_subtitles(path: Path, episode: Path) -> bool:
    """Whether a file of that name, which need not exist yet, could be read as its dialogue."""
    is_named_so = tags(path, episode) is not None or lineage(path)[-1] == lineage(episode)[-1]
    is_beside = path.parent.resolve() == episode.parent.resolve()
    return is_subtitle(path) and is_beside and is_named_so and not holds_picks(path)


def holds_picks(path: Path) -> bool:
    """True for ep01.promo.* and ep01.picks.*, and for Staff.Picks.* only beside Staff.*."""
    promoted = promoted_name(path)
    if promoted is None:
        return False
    return promoted[1] or not path.exists() or path in _listing(path.parent).picks


class _Listing:
    """One folder's files, indexed by name."""

    def __init__(self, folder: Path, names: frozenset[str]) -> None:
        self._files = sorted((folder / name for name in sorted(names)), key=episode_order)
        media = [path for path in self._files if is_video(path) or is_subtitle(path)]
        titles = {name for path in media if not _is_tagged_as_picks(path) for name in lineage(path)}
        self.picks = {
            path
            for path in self._files
            if (promoted := promoted_name(path)) and (promoted[1] or promoted[0] in titles)
        }
        self.videos = [path for path in media if is_video(path) and path not in self.picks]
        self._filmed = {name for video in self.videos for name in lineage(video)}
        self.unfilmed: dict[str, list[Path]] = {}
        """The subtitle files of each episode that has no video."""
        self._versions: dict[str, list[Path]] = {}
        """The subtitle files of versions that have no video, under the name of one that has."""
        for path in filter(is_subtitle, media):
            if path not in self.picks and self._filmed.isdisjoint(namesakes(path)):
                own, plain = lineage(path)[0], lineage(path)[-1]
                if plain in self._filmed:
                    self._versions.setdefault(plain, []).append(path)
                else:
                    self.unfilmed.setdefault(own, []).append(path)
        self._named = self._by_owner()

    def _by_owner(self) -> dict[str, list[Path]]:
        """Each file under the longest episode's name that it starts with.

        Beside ep1.mp4 and ep1.recap.mp4, ep1.recap.srt belongs to the second alone.
        """
        owners = self._filmed.union(*(lineage(paths[0]) for paths in self.unfilmed.values()))
        named: dict[str, list[Path]] = {}
        for path in self._files:
            if path in self.picks or not is_video(path):
                for name in namesakes(path):
                    named.setdefault(name, []).append(path)
                    if name in owners:
                        break
        return named

    @cached_property
    def videos_by_stem(self) -> dict[str, list[Path]]:
        named = defaultdict(list)
        for video in self.videos:
            named[video.stem.casefold()].append(video)
        return named

    def companions(self, episode: Path) -> dict[Path, int]:
        """Each with its distance. Only the nearest version that has any picks gives them."""
        names = lineage(episode)
        found: dict[Path, int] = {}
        for distance, name in enumerate(names):
            has_picks = not self.picks.isdisjoint(found)
            for path in self._named.get(name, ()):
                if path.name != episode.name and not (has_picks and path in self.picks):
                    found.setdefault(path, distance)
        for path in self._versions.get(names[-1], ()) if is_video(episode) else ():
            found.setdefault(path, len(names))
        return found

    def subtitle_offers(self, episode: Path) -> list[SubtitleOffer]:
        files = {episode: 0} | self.companions(episode)
        return [
            SubtitleOffer(path, _labels(path, episode), distance)
            for path, distance in files.items()
            if (is_subtitle(path) or is_picture_subtitle(path)) and path not in self.picks
        ]

    def passed_over(
        self, episodes: list[Path], language: str | None
    ) -> Iterator[tuple[Path, int, str]]:
        """Each media file that is no episode and no video's first subtitles: a level, and why."""
        owned = {path for episode in episodes for path in self.companions(episode)}
        used: set[object] = set(episodes)
        for video in self.videos:
            offers = (o for o in self.subtitle_offers(video) if o.is_dialogue)
            used.update(offer.place for offer in best_first(offers, language)[:1])
        for path in self._files:
            is_media = is_video(path) or is_subtitle(path)
            if path in self.picks and path not in owned:
                yield path, logging.WARNING, "named as the promo or picks of one that is not there"
            elif path in self.picks and is_media:
                yield path, logging.INFO, "promos"
            elif is_media and path not in used:
                yield path, logging.INFO, "further subtitles of one"
            elif path.suffix.lower() in _UNREAD_SUFFIXES:
                yield path, logging.INFO, "neither videos nor text subtitles of a known kind"


def _is_tagged_as_picks(path: Path) -> bool:
    return (promoted := promoted_name(path)) is not None and promoted[1]


def _labels(path: Path, episode: Path) -> list[str]:
    found = tags(path, episode) if is_video(episode) else None
    return subtitle_tags(path) if found is None else found


def _preferred(paths: list[Path], language: str | None) -> Path:
    best = best_first((SubtitleOffer(path, subtitle_tags(path)) for path in paths), language)[
        0
    ].place
    assert isinstance(best, Path)
    return best


def _listing(folder: Path, *, every_file: bool = False) -> _Listing:
    """A folder is read again when it has changed, and indexed again when its inputs have.

    So outputs that are written among the episodes cost only a look at the names.
    """
    try:
        status = folder.stat()
        tick_ns = _FINE_TICK_NS if status.st_mtime_ns % _SECOND_NS else _COARSE_TICK_NS
        if abs(time.time_ns() - status.st_mtime_ns) < tick_ns:
            return _read(folder, every_file)
        stamp = status.st_ino, status.st_mtime_ns, status.st_ctime_ns
        return _kept_listing(folder, every_file, stamp)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be listed ({error.strerror}). Name a folder of episodes."
        ) from error


@lru_cache(_FOLDERS_KEPT)
def _kept_listing(folder: Path, every_file: bool, _stamp: tuple[int, ...]) -> _Listing:
    return _read(folder, every_file)


def _read(folder: Path, every_file: bool) -> _Listing:
    with os.scandir(folder) as entries:
        names = frozenset(
            entry.name
            for entry in entries
            if entry.name[0] != "."
            and (every_file or _may_be_input(entry.name))
            and not _is_folder(entry)
        )
    return _indexed(folder, names)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """`DirEntry` raises for a link that loops."""
    return Path(entry).is_dir() if entry.is_symlink() else entry.is_dir()


@lru_cache(_FOLDERS_KEPT)
def _indexed(folder: Path, names: frozenset[str]) -> _Listing:
    return _Listing(folder, names)


@lru_cache(_NAMES_KEPT)
def _may_be_input(name: str) -> bool:
    path = Path(name)
    is_media = is_video(path) or is_subtitle(path) or is_picture_subtitle(path)
    return is_media or promoted_name(path) is not None or "reading" in name.casefold()
