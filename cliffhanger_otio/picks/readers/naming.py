"""Which of a timeline's clips are the episode's, by their files, names and reels."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from ...analysis.episode import Episode
from ...media.folders.companions import holds_picks
from ...media.folders.names import episode_name, folded, is_video
from .events import Event

_DERIVED = re.compile(
    r"[. ](?:new|sub|subclip|copy|sync|grp|exported|transfer)(?:[. ]?\d{1,4}){0,3}$", re.IGNORECASE
)
"""What an NLE adds to the name of a clip made from another: EP01.NEW.01, ep01.mov.Subclip."""
_LONGEST_NAME = 300
_SHORT_REEL = 8
"""An EDL may cut reels to this length, at which those of a whole season can be the same."""


def of_episode(events: Sequence[Event], episode: Episode) -> list[Event]:
    """The events that the surest evidence gives to the episode."""
    name = _folded(episode_name(episode.path))
    reel = _folded(episode.source.reel or "") if episode.source else ""
    if own := _with_name(events, name, reel):
        return own
    # The file may be the NLE's own copy, under a name that says nothing.
    possible = [event for event in events if not _is_another_episode(event, name)]
    if own := [event for event in possible if name in _names(event.clip) + _names(event.reel)]:
        return own
    if own := [event for event in possible if reel and reel in _all_names(event)]:
        return own
    versions = {
        version
        for event in events
        if event.is_picture and (version := next(_versions(event, name), None))
    }
    if len(versions) == 1:
        [version] = versions
        return _with_name(events, version, reel) or [e for e in events if version in _all_names(e)]
    return [] if any(map(shown_name, events)) else list(events)


def names_an_episode(events: Sequence[Event], episode: Episode) -> bool:
    """Whether any event is named as this episode, or as another of its series."""
    name = _folded(episode_name(episode.path))
    return bool(of_episode(events, episode)) or any(_is_another_episode(e, name) for e in events)


def shown_name(event: Event) -> str:
    return _file_name(event.file) or event.clip or event.reel


def is_same_source(first: str, second: str) -> bool:
    return not set(_names(first)).isdisjoint(_names(second))


def _with_name(events: Sequence[Event], name: str, reel: str) -> list[Event]:
    """A clip goes by its file. With none, it goes by its names, or by clips that share them."""

    def is_named(event: Event) -> bool:
        return name in (_names(event.file) if event.file else _all_names(event))

    ours = {tie for event in events if event.file and is_named(event) for tie in _ties(event)}
    ours |= {(reel, "")} if reel else set()
    for event in events:
        if not is_named(event) and (event.file or _is_another_episode(event, name)):
            ours.difference_update(_ties(event))
    return [
        event
        for event in events
        if is_named(event) or (not event.file and ours.intersection(_ties(event)))
    ]


def _ties(event: Event) -> Iterator[tuple[str, str]]:
    """The reel and clip name by which events are known to come from one file."""
    reel = _folded(event.reel)
    if event.clip:
        yield reel, _folded(event.clip)
    is_cut_short = len(event.reel) == _SHORT_REEL and any(
        name != reel and name.startswith(reel) for name in _names(event.file)
    )
    if reel and not is_cut_short:
        yield reel, ""


def _is_another_episode(event: Event, name: str) -> bool:
    """Whether it is named as the episode is, but for a number."""
    return any(
        other != name and re.split(r"\d+", other) == re.split(r"\d+", name)
        for other in _names(event.file) + _names(event.clip)
    )


def _versions(event: Event, name: str) -> Iterator[str]:
    """Its names that are the episode's with a tag more or less, such as ep01_master."""
    for text in filter(None, (event.file, event.clip, event.reel)):
        other = _names(text)[-1]
        shorter, longer = sorted((name, other), key=len)
        is_tagged = re.fullmatch(re.escape(shorter) + r"[_.-]+[^\W\d_].*", longer)
        if is_tagged and not holds_picks(Path(_file_name(text))):
            yield other


def _all_names(event: Event) -> tuple[str, ...]:
    return _names(event.file) + _names(event.clip) + _names(event.reel)


@lru_cache(maxsize=4096)
def _names(text: str) -> tuple[str, ...]:
    """A name, then those of the clips that it was made from, with no folder or extension."""
    name, found = _file_name(text)[:_LONGEST_NAME], []
    while name and not is_video(Path(name)):
        found.append(_folded(name))
        name, was_derived = _DERIVED.subn("", name)
        if not was_derived:
            return tuple(found)
    return (*found, _folded(Path(name).stem)) if name else tuple(found)


def _file_name(link: str) -> str:
    return PureWindowsPath(unquote(link) if link.startswith("file:") else link).name


def _folded(name: str) -> str:
    return folded(name).replace(" ", "_")
