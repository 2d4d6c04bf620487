"""The cut laid out on an NLE's tracks, with every channel of its sound."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..core.progress import log
from ..edit.cut import Cut, Placed
from ..media.source import Source
from .items import Item, ItemKind, card_items, clip_items, cover_items, music_items

T = TypeVar("T")

TRACK_TYPES = {1: "Mono", 2: "Stereo", 6: "5.1"}
"""The channel counts for which Resolve and Premiere both have a kind of track."""


@dataclass(frozen=True)
class Channels:
    """Channels of one source track that stay together on the timeline. All count from zero."""

    track: int
    in_track: range
    in_file: range


@dataclass(frozen=True)
class SoundTrack:
    channel_count: int
    clips: dict[int, Channels]
    """By the position of the item on its layer. Some items have no sound here."""


@dataclass(frozen=True)
class Layer:
    """Items that do not overlap: a video track, the sound tracks linked to it, or both."""

    items: list[Item]
    sound: list[SoundTrack]
    enabled: bool

    @property
    def kind(self) -> ItemKind:
        return self.items[0].kind


def layers(cut: Cut, *, kept_together: Container[int]) -> list[Layer]:
    """The clips and cards, the covers, the music, then the runners-up.

    Source tracks of other channel counts than those kept together are split to mono.
    """
    playing = [clip_items(cut.track) + card_items(cut), cover_items(cut), *music_tracks(cut)]
    spare = [clip_items(track) for track in runner_up_tracks(cut)]
    return [
        Layer(items, _sound_tracks(items, kept_together), enabled)
        for tracks, enabled in ((playing, True), (spare, False))
        for items in tracks
        if items
    ]


def music_tracks(cut: Cut) -> list[list[Item]]:
    """Pieces that overlap, as in a cross-fade, lie on different tracks."""
    tracks: list[list[Item]] = []
    for item in music_items(cut):
        free = (track for track in tracks if track[-1].record.end <= item.record.start)
        if track := next(free, None):
            track.append(item)
        else:
            tracks.append([item])
    return tracks


def runner_up_tracks(cut: Cut) -> list[list[Placed]]:
    """The cut's tracks of runners-up, with a warning for each clip that fits on none."""
    tracks = cut.runner_up_tracks
    placed = {item.clip for track in tracks for item in track}
    for clip in cut.runners_up:
        if clip not in placed:
            log.warning(
                "%s: the runner-up from %s to %s is longer than the cut, so no track holds it.",
                clip.source.path.name,
                *map(clip.source.clock.timecode, clip.span),
            )
    return tracks


def by_clip(track: Sequence[Placed], things: Iterable[tuple[int, T]]) -> list[list[T]]:
    """Sort things, each given with its timeline frame, into the clips that cover them."""
    starts = [placed.record.start for placed in track]
    covered: list[list[T]] = [[] for _ in track]
    for frame, thing in things:
        covered[bisect_right(starts, frame) - 1].append(thing)
    return covered


def channel_count(source: Source) -> int:
    return sum(track.channels for track in source.audio)


def _sound_tracks(items: list[Item], kept_together: Container[int]) -> list[SoundTrack]:
    """Sources share tracks of the same kind only: mono on a stereo track plays on one side."""
    tracks: dict[tuple[int, int], SoundTrack] = {}
    for position, item in enumerate(items):
        used: Counter[int] = Counter()
        for channels in _channel_groups(item.source, kept_together) if item.has_sound else ():
            count = len(channels.in_track)
            tracks.setdefault((count, used[count]), SoundTrack(count, {})).clips[position] = (
                channels
            )
            used[count] += 1
    return list(tracks.values())


def _channel_groups(source: Source, kept_together: Container[int]) -> Iterator[Channels]:
    before = 0
    for index, track in enumerate(source.audio):
        count = track.channels if track.channels in kept_together else 1
        for first in range(0, track.channels, count):
            in_file = before + first
            yield Channels(index, range(first, first + count), range(in_file, in_file + count))
        before += track.channels
