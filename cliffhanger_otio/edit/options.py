"""What an editor can ask of a ranking and of a cut, with the defaults."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Literal, get_args

from ..core.errors import InputError
from ..core.files import PathLike
from ..core.timecode import Clock

Mood = Literal["action", "drama", "horror", "romance", "sci-fi"]
Order = Literal["story", "rank", "build"]
Layout = Literal["cut", "selects", "markers"]

LONGEST_CLIP_S, LONGEST_CUT_S = 120, 3600
RUNNERS_UP = 8

_MOST_CLIPS = 10**9


@dataclass(frozen=True, kw_only=True)
class RankOptions:
    model: PathLike | None = None
    genres: PathLike | None = None
    top: int | None = None
    """How many segments. By default a handful, to suit the episode."""
    threshold: float | None = None
    min_length_s: float | None = None
    max_length_s: float | None = None
    """By default 1.5 and 10, each giving way to the other where only that is set."""
    skip: Sequence[str] = ()
    """Ranges such as `0-90`, `20:00-` or `01:00:00:00-01:01:30:00`."""
    include: Sequence[str] = ()
    """Ranges that are story, though taken for a recap, preview, titles, credits or textless."""
    spoiler_percent: float = 15
    mood: Mood | None = None
    about: str | None = None
    master_clocks: Mapping[Path, Clock] = field(default_factory=dict, repr=False, compare=False)
    """For each proxy, its master's timecode, in which ranges may be given. Commands set this."""

    def __post_init__(self) -> None:
        _make_tuples(self, "skip", "include")
        _check_count("--top", self.top, 1, _MOST_CLIPS)
        _check_range("--threshold", self.threshold, 0, 1)
        _check_range("--min-length", self.min_length_s, 0, LONGEST_CLIP_S)
        _check_range("--max-length", self.max_length_s, 0.1, LONGEST_CLIP_S)
        _check_range("--spoiler-guard", self.spoiler_percent, 0, 100)
        _check_choice("--mood", self.mood, (None, *get_args(Mood)))
        if self.lengths_s[0] > self.lengths_s[1]:
            raise InputError("--min-length is over --max-length. Lower the one or raise the other.")

    @property
    def lengths_s(self) -> tuple[float, float]:
        """The shortest and the longest that a segment may be."""
        shortest = self.min_length_s
        longest = self.max_length_s or max(10, 1.5 * (shortest or 0))
        return min(1.5, longest / 2) if shortest is None else shortest, longest


@dataclass(frozen=True, kw_only=True)
class CutOptions:
    duration_s: float | None = None
    """In timecode seconds: 30 is 720 frames at 23.976."""
    order: Order = "story"
    keep: Sequence[int | str] = ()
    drop: Sequence[int | str] = ()
    """Ids or ranks. With several episodes, `"2:5"` is rank 5 of the second."""
    layout: Layout = "cut"
    handles_s: float | None = None
    """Extra at each end of each clip, which makes the layout `selects`. There, 1 by default."""
    runners_up: int | None = None
    """By default 8."""

    def __post_init__(self) -> None:
        _make_tuples(self, "keep", "drop")
        for option, ranks in (("--keep", self.keep), ("--drop", self.drop)):
            if not all(re.search(r"[^,\s]", str(rank)) for rank in ranks):
                raise InputError(f"{option} names no clip. Give an id or a rank, or leave it out.")
        _check_range("--duration", self.duration_s, 0.5, LONGEST_CUT_S)
        _check_range("--handles", self.handles_s, 0, LONGEST_CLIP_S)
        _check_count("--runners-up", self.runners_up, 0, 100)
        _check_choice("--order", self.order, get_args(Order))
        _check_choice("--layout", self.layout, get_args(Layout))
        if self.duration_s and (self.is_selects or self.layout == "markers"):
            raise InputError("--duration is for a cut. Leave out --handles and --layout.")
        if self.handles_s is not None and self.layout == "markers":
            raise InputError("--handles is for a selects reel. Leave out --layout markers.")

    @property
    def is_selects(self) -> bool:
        return self.layout == "selects" or self.handles_s is not None


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    """Which file the timeline points to, and under what name."""

    master: PathLike | None = None
    """The file that the analysed proxy stands for, or a folder of such files, by name."""
    remap: Sequence[str] = ()
    """Rules of the form `HERE=THERE`, for the start of a path."""
    reel: str | None = None

    def __post_init__(self) -> None:
        _make_tuples(self, "remap")
        if self.reel is not None and not self.reel.strip():
            raise InputError("--reel is empty. Give a name, or leave it out.")


def _make_tuples(options: object, *names: str) -> None:
    """A lone string is one item, and not its characters."""
    for name in names:
        value = getattr(options, name)
        object.__setattr__(
            options, name, (value,) if isinstance(value, str | int) else tuple(value)
        )


def _check_count(name: str, value: int | None, lowest: int, highest: int) -> None:
    _check_range(name, value, lowest, highest)
    if value is not None and not isinstance(value, Integral):
        raise InputError(f"{name} is {value}. Give a whole number.")


def _check_range(name: str, value: float | None, lowest: float, highest: float) -> None:
    if value is not None and not lowest <= value <= highest:
        shown = f"{value:g}" if isinstance(value, float) else value
        raise InputError(f"{name} is {shown}. Give a number from {lowest} to {highest}.")


def _check_choice(name: str, value: str | None, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        raise InputError(f"{name} is {value!r}. Choose from {', '.join(filter(None, choices))}.")
