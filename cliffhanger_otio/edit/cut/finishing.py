"""What a cut holds besides its episodes: music, cards, and how it is to be delivered."""

from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import NamedTuple

from ...core.timecode import Span
from .checks import ascends, require
from .clip import Clip

MAX_GAIN_DB = 12
"""The most that every NLE holds on one item."""


class Level(NamedTuple):
    """A keyframe. The level is linear in decibels between two, and holds beyond the outer ones."""

    frame: int
    """In timeline frames, from the start of its item."""
    gain_db: float


@dataclass(frozen=True, kw_only=True)
class Music:
    """One unbroken piece of a sound file."""

    path: Path
    remapped_path: str | None = None
    """Where the NLE will find the file, if not at `path`."""
    channels: int
    sample_rate: int
    samples: int
    """The whole file's length, in each channel."""
    start_frame: int = 0
    """The in-point: how far into the file it starts, in timeline frames."""
    record: Span
    levels: tuple[Level, ...] = ()
    beats_s: tuple[float, ...] = ()
    """From the start of the file. Empty for music with no pulse."""

    def __post_init__(self) -> None:
        name, frames = self.path, [level.frame for level in self.levels]
        require(min(self.channels, self.sample_rate, self.samples) > 0, f"{name} has no sound.")
        is_placed = self.start_frame >= 0 and 0 <= self.record.start < self.record.end
        require(is_placed, f"{name} starts too early, or has no length.")
        is_inside = ascends([-1, *frames, self.record.frames + 1])
        require(is_inside, f"The levels of {name} are out of order, or outside it.")
        require(all(isfinite(db) for _, db in self.levels), f"A level of {name} is no number.")
        require(ascends(self.beats_s), f"The beats of {name} are out of order.")


@dataclass(frozen=True, kw_only=True)
class Card:
    """An end board. With neither a still nor a clip, it is a placeholder under its name."""

    name: str
    frames: int
    """On the timeline."""
    still: Path | None = None
    remapped_path: str | None = None
    """Where the NLE will find the still, if not at `still`."""
    clip: Clip | None = None

    def __post_init__(self) -> None:
        require(self.frames > 0, f"The card {self.name} has no length.")
        require(not (self.still and self.clip), f"The card {self.name} has two pictures.")


@dataclass(frozen=True, kw_only=True)
class Delivery:
    burns_in_captions: bool = False
    caption_font: Path | None = None
    """Tried before the fonts that are installed."""
    burns_in_timecode: bool = False
    """The source timecode and file name of whichever picture shows."""
    is_full_size: bool = False
    """An .mp4 has the size of the timeline, and the quality to be posted."""
    loudness_lufs: float | None = None
    """The integrated loudness of the mix. With none, levels are left as they are."""

    def __post_init__(self) -> None:
        require(-70 <= (self.loudness_lufs or 0) <= 0, "A loudness is from -70 to 0 LUFS.")
