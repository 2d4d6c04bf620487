"""The one value that describes a cut. Every exporter reads it."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Literal

from ...core.spans import Floats
from ...core.timecode import Clock, Span, frames_at
from ...media.source import Source


@dataclass(frozen=True, kw_only=True)
class Clip:
    """A piece of a source, with its sound."""

    source: Source
    span: Span
    """In the source's own frames, from its first picture."""
    rank: int | None = None
    score: float | None = None
    text: str = ""
    reasons: tuple[str, ...] = ()

    def length_at(self, rate: Fraction) -> int:
        return frames_at(self.span.frames, self.source.rate, rate)


@dataclass(frozen=True, kw_only=True)
class Marker:
    """A note on the timeline."""

    span: Span
    """In timeline frames, from the cut's first."""
    name: str
    note: str = ""
    colour: Literal["red", "green", "blue", "yellow"] = "green"


@dataclass(frozen=True)
class Placed:
    """A clip, and the timeline frames that it covers, counted from the cut's first."""

    clip: Clip
    record: Span


@dataclass(frozen=True, eq=False)
class Curves:
    """A source's score at each frame: `fused` first, then each stream."""

    source: Source
    streams: Mapping[str, Floats]


@dataclass(frozen=True, kw_only=True)
class Cut:
    """Clips end to end."""

    name: str
    clips: tuple[Clip, ...]
    runners_up: tuple[Clip, ...] = ()
    """Within reach on disabled tracks above the cut, and never played."""
    markers: tuple[Marker, ...] = ()
    curves: tuple[Curves, ...] = ()
    moments: tuple[Clip, ...] = ()
    """What was chosen: the clips without any handles, or what is marked on a whole episode."""
    like: Source | None = None
    """The source that sets the timeline's rate and frame size, if not the first clip's."""

    def __post_init__(self) -> None:
        if not self.clips:
            raise ValueError("A cut needs at least one clip.")
        for clip in self.clips + self.runners_up:
            if not 0 <= clip.span.start < clip.span.end <= clip.source.frames:
                raise ValueError(f"{clip.span} is not inside {clip.source.path}.")

    @property
    def format(self) -> Source:
        return self.like or self.clips[0].source

    @property
    def clock(self) -> Clock:
        """Record timecode, from one hour."""
        source = self.format.clock
        return Clock.starting_at("01:00:00;00" if source.drop_frame else "01:00:00:00", source.rate)

    @property
    def frames(self) -> int:
        return self.track[-1].record.end

    @property
    def track(self) -> list[Placed]:
        """The first video track."""
        return self._end_to_end(self.clips)

    @property
    def runner_up_tracks(self) -> list[list[Placed]]:
        """Runners-up, best first, stacked so that none makes the timeline longer than the cut."""
        tracks: list[list[Clip]] = []
        room: list[int] = []
        frames = self.frames
        for clip in self.runners_up:
            length = clip.length_at(self.format.rate)
            if length > frames:
                continue
            index = next((i for i, left in enumerate(room) if length <= left), len(room))
            if index == len(room):
                tracks.append([])
                room.append(frames)
            tracks[index].append(clip)
            room[index] -= length
        return [self._end_to_end(tuple(clips)) for clips in tracks]

    def _end_to_end(self, clips: tuple[Clip, ...]) -> list[Placed]:
        edges = [0, *accumulate(clip.length_at(self.format.rate) for clip in clips)]
        return [Placed(clip, Span(*edges[i : i + 2])) for i, clip in enumerate(clips)]
