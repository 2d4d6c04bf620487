"""What an NLE needs to know about a media file."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ..core.timecode import Clock, to_seconds


@dataclass(frozen=True, kw_only=True)
class AudioTrack:
    stream_index: int
    channels: int
    sample_rate: int = 48000
    language: str | None = None
    title: str | None = None


@dataclass(frozen=True, kw_only=True)
class SubtitleTrack:
    stream_index: int
    codec: str
    is_text: bool
    language: str | None = None
    title: str | None = None
    forced: bool = False
    default: bool = False


@dataclass(frozen=True, kw_only=True)
class Source:
    """A probed video. Frame n is on screen `first_picture_s + n / rate` into the container."""

    path: Path
    clock: Clock
    frames: int
    """The header's count after probing, and the exact one after decoding."""
    width: int
    height: int
    """The stored size, before `pixel_aspect` and `rotation`."""
    pixel_aspect: Fraction = Fraction(1)
    rotation: int = 0
    """Degrees counter-clockwise that put the picture upright: 0, 90, 180 or 270."""
    field_order: str = "progressive"
    """`progressive`, `upper` or `lower`."""
    stream_index: int = 0
    first_picture_s: Fraction = Fraction(0)
    can_seek: bool = True
    """False where only reading from the top tells which frame is which."""
    audio: tuple[AudioTrack, ...] = ()
    undecodable_tracks: tuple[int, ...] = ()
    """The file's sound tracks, counted from 1, that no decoder reads. They are not in `audio`."""
    dialogue_tracks: tuple[int, ...] = ()
    """Positions in `audio` of what is listened to: one track, or a pair of mono tracks."""
    dialogue_channels: tuple[int, ...] = ()
    """The one or two channels of those tracks that are listened to, where their usual mix will not
    do. They count from 1 across the tracks, and a negative one has its polarity reversed."""
    dialogue_candidates: tuple[int, ...] = ()
    """Positions in `audio` that the tags do not rule out as dialogue, likeliest first."""
    subtitles: tuple[SubtitleTrack, ...] = ()
    reel: str | None = None
    remapped_path: str | None = None

    @property
    def rate(self) -> Fraction:
        return self.clock.rate

    @property
    def length_s(self) -> float:
        return to_seconds(self.frames, self.rate)

    @property
    def states_length(self) -> bool:
        """A header that states none counts one frame."""
        return self.frames > 1

    @property
    def link(self) -> str:
        """The absolute path, POSIX or Windows, at which the NLE will find the file."""
        return self.remapped_path or str(self.path)

    def track_number(self, position: int) -> int:
        """The number by which `--audio-track` names a position in `audio`."""
        numbers = range(1, len(self.audio) + len(self.undecodable_tracks) + 1)
        return [number for number in numbers if number not in self.undecodable_tracks][position]

    @property
    def display_size(self) -> tuple[int, int]:
        """Width and height in square pixels, upright."""
        size = round(self.width * self.pixel_aspect), self.height
        return (size[1], size[0]) if self.rotation % 180 else size
