"""What every list of picks comes down to. Readers raise ValueError with a cause and a remedy."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from ...analysis.episode import Episode
from ...media.companions import episode_name, holds_picks, is_video
from ...media.timecode import Span, to_frames

MAX_TIMELINE_BYTES = 50_000_000
MAX_DEPTH = 100
"""Of XML elements, and of sequences within sequences."""
MAX_EVENTS = 100_000


@dataclass(frozen=True, kw_only=True)
class Event:
    """A piece of some source that plays in a timeline."""

    names: tuple[str, ...]
    """Its file, or failing that its clip name and reel. Empty where the list does not say."""
    span: Span
    """In frames at the episode's rate."""
    from_midnight: bool = False
    """Whether `span` counts as timecode does, and not from the source's first picture."""
    is_picture: bool = True


def at_rate(frames: float, rate: float, episode: Episode) -> int:
    """Frames counted at some rate, as the episode's. 23.98 and 24 both stand for 23.976."""
    if episode.source and abs(rate / episode.rate - 1) < 0.002:
        return round(frames)
    return to_frames(frames / rate, episode.rate)


def spans_of_episode(events: Sequence[Event], episode: Episode) -> list[Span]:
    """The picture events that name the episode, or its sound events if there are no others."""
    if not events:
        return []
    own = _naming(episode, events)
    if not own:
        found = sorted({_file_name(event.names[0]) for event in events if event.names})
        raise ValueError(
            f"has no enabled clip of {episode.path.name}, but only of "
            f"{', '.join(map(repr, found[:4]))}. "
            "Give the episode the name that it has there, or export the right sequence."
        )
    own = [event for event in own if event.is_picture] or own
    origin = _origin([event.span for event in own if event.from_midnight], episode)
    day = _day(episode)
    spans = []
    for event in own:
        start = (event.span.start - origin) % day if event.from_midnight else event.span.start
        end = start + event.span.frames
        # Subtitles alone end with their last line, which the picture outlasts.
        if end <= 0 or (episode.source and start >= episode.frames):
            raise _outside(start, episode)
        if start < episode.frames:
            spans.append(Span(max(0, start), min(end, episode.frames)))
    if not spans:
        raise _outside(start, episode)
    return list(dict.fromkeys(spans))


def _day(episode: Episode) -> int:
    return episode.clock.frame("24:00:00:00") + episode.clock.start_frame


def _outside(frame: int, episode: Episode) -> ValueError:
    timecode = episode.clock.timecode
    return ValueError(
        f"a pick at {timecode(frame)} is outside {episode.path.name}, which runs from "
        f"{timecode(0)} to {timecode(episode.frames)}. Check that it was cut from this version."
    )


def _origin(spans: Sequence[Span], episode: Episode) -> int:
    """The timecode of the first picture. An NLE may ignore it, and a proxy may have lost it."""
    clock = episode.clock
    if not spans:
        return 0
    if clock.start_frame:
        day = _day(episode)
        fits = all((span.start - clock.start_frame) % day < episode.frames for span in spans)
        is_from_zero = max(span.end for span in spans) <= episode.frames
        return 0 if is_from_zero and not fits else clock.start_frame
    first = min(span.start for span in spans)
    hour = clock.frame("01:00:00:00")
    return 0 if first < episode.frames else first // hour * hour


def _naming(episode: Episode, events: Sequence[Event]) -> list[Event]:
    """Events of the episode's name or reel, or else of its only master, such as ep01_v2.mxf."""
    name = _folded(episode_name(episode.path))
    own = [event for event in events if name in map(_stem, event.names)]
    if own:
        return own
    reel = _folded(episode.source.reel or "") if episode.source else ""
    own = [event for event in events if reel and reel in map(_folded, event.names)]
    if own:
        return own
    versions = [
        event
        for event in events
        if event.is_picture and any(_is_version(name, other) for other in event.names)
    ]
    if len({event.names for event in versions}) == 1:
        return versions
    return [] if any(event.names for event in events) else list(events)


def _is_version(name: str, other: str) -> bool:
    shorter, longer = sorted((name, _stem(other)), key=len)
    tagged = re.fullmatch(re.escape(shorter) + r"[ _.-]+[^\W\d_].*", longer)
    return bool(tagged) and not holds_picks(Path(_file_name(other)))


def _file_name(link: str) -> str:
    return PureWindowsPath(unquote(link) if link.startswith("file:") else link).name


def _stem(link: str) -> str:
    path = Path(_file_name(link))
    return _folded(path.stem if is_video(path) else path.name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace(" ", "_")
