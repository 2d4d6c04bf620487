"""The picks of an approved `.cut`: the clips that play, and their covers."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from ...analysis.episode import Episode
from ...core.cut_file.identity import is_same_file, name_of
from ...core.cut_file.schema import StoredClip, StoredMedia
from ...core.cut_file.text import read_cut_file
from ...core.spans import hull
from ...core.timecode import Span
from ...media.folders.names import episode_name
from .events import Event, span_at_rate


def read_saved_cut(path: Path, episode: Episode) -> list[Event]:
    stored = read_cut_file(path)
    names = [_name(media, episode) for media in stored.media]
    events = []
    for clip in _played(stored.marked or stored.clips):
        (start, end), (head, tail) = clip.frames, clip.handles or (0, 0)
        if clip.media > len(names) or start + head >= end - tail:
            raise ValueError("has a clip with no frames or no episode. Use an earlier copy.")
        media, name = stored.media[clip.media - 1], names[clip.media - 1]
        rate = float(Fraction(media.fps))
        span = span_at_rate(start + head, end - tail, rate, episode)
        is_timed_otherwise = (media.kind == "script") == bool(episode.source)
        if is_timed_otherwise and clip.lines and episode.cues:
            span = _by_lines(clip, episode) or span
        events.append(Event(file=name, span=span))
    return events


def _played(clips: tuple[StoredClip, ...]) -> Iterator[StoredClip]:
    for clip in clips:
        yield clip
        yield from (cover.picture for cover in clip.covers)


def _name(media: StoredMedia, episode: Episode) -> str:
    """The episode's present name, if the cut knows it by its content."""
    files = [file for file in (media.file, media.master, media.subtitles) if file]
    if any(is_same_file(file, episode.path) for file in files):
        return episode.path.name
    if episode.path.name in (name_of(file) for file in (media.file, media.master) if file):
        raise ValueError(
            f"{episode.path.name} has changed since this was cut from it. "
            "Use the version that was cut, or draft again."
        )
    name = name_of(media.file)
    return episode_name(Path(name)) if media.kind == "script" else name


def _by_lines(clip: StoredClip, episode: Episode) -> Span | None:
    """Where its words are, as alignment moves subtitles against the picture."""
    said = [line.text for line in clip.lines]
    texts = [cue.text for cue in episode.cues]
    places = (n for n in range(len(texts)) if texts[n : n + len(said)] == said)
    start_s = clip.lines[0].start_s
    first = min(places, key=lambda n: abs(episode.cues[n].start_s - start_s), default=None)
    if first is None:
        return None
    return hull(episode.cue_spans[first : first + len(said)])
