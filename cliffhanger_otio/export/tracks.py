"""The cut laid out on an NLE's tracks, with every channel of its sound."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..edit.cut import Cut, Placed
from ..media.source import Source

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
    """By the position of the linked picture on its layer. Some pictures have no sound here."""


@dataclass(frozen=True)
class Layer:
    """A video track, and the sound tracks linked to it."""

    pictures: list[Placed]
    sound: list[SoundTrack]
    enabled: bool


def layers(cut: Cut) -> list[Layer]:
    """The cut itself, then the runners-up."""
    return [
        Layer(pictures, _sound_tracks(pictures), enabled=index == 0)
        for index, pictures in enumerate([cut.track, *cut.runner_up_tracks])
    ]


def channel_count(source: Source) -> int:
    return sum(track.channels for track in source.audio)


def _sound_tracks(pictures: list[Placed]) -> list[SoundTrack]:
    """Sources share tracks of the same kind only: mono on a stereo track plays on one side."""
    tracks: dict[tuple[int, int], SoundTrack] = {}
    for position, placed in enumerate(pictures):
        used: Counter[int] = Counter()
        for channels in _channel_groups(placed.clip.source):
            count = len(channels.in_track)
            tracks.setdefault((count, used[count]), SoundTrack(count, {})).clips[position] = (
                channels
            )
            used[count] += 1
    return list(tracks.values())


def _channel_groups(source: Source) -> Iterator[Channels]:
    """Each source track whole, or as mono channels where no kind of track fits it."""
    before = 0
    for index, track in enumerate(source.audio):
        count = track.channels if track.channels in TRACK_TYPES else 1
        for first in range(0, track.channels, count):
            in_file = before + first
            yield Channels(index, range(first, first + count), range(in_file, in_file + count))
        before += track.channels
