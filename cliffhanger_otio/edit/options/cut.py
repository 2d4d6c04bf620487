"""What an editor can ask of a cut."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from ...core.errors import InputError
from .checks import LONGEST_CLIP_S, check_choice, check_count, check_range, make_tuples
from .durations import Duration

Order = Literal["promo", "story", "rank", "build"]
Layout = Literal["cut", "selects", "markers"]

RUNNERS_UP = 8


@dataclass(frozen=True, kw_only=True)
class CutOptions:
    duration_s: float | str | None = None
    """In timecode seconds, so that 30 is 720 frames at 23.976. Or as typed: `"00:00:29:12"`."""
    order: Order | None = None
    """By default `promo` with a duration, and `story` without."""
    keep: Sequence[int | str] = ()
    drop: Sequence[int | str] = ()
    """Ids or ranks. With several episodes, `"2:5"` is rank 5 of the second."""
    covers: bool = True
    """Whether a promo's lines may run on under other pictures."""
    layout: Layout = "cut"
    handles_s: float | None = None
    """Extra at each end of each clip, which makes the layout `selects`. There, 1 by default."""
    runners_up: int | None = None
    """By default 8."""

    def __post_init__(self) -> None:
        make_tuples(self, "keep", "drop")
        for option, ranks in (("--keep", self.keep), ("--drop", self.drop)):
            if not all(re.search(r"[^,\s]", str(rank)) for rank in ranks):
                raise InputError(f"{option} names no clip. Give an id or a rank, or leave it out.")
        if (duration := self.duration) and not duration.frames:
            object.__setattr__(self, "duration_s", duration.seconds)
        check_range("--handles", self.handles_s, 0, LONGEST_CLIP_S)
        check_count("--runners-up", self.runners_up, 0, 100)
        check_choice("--order", self.order, (None, *get_args(Order)))
        check_choice("--layout", self.layout, get_args(Layout))
        if self.duration_s and (self.is_selects or self.layout == "markers"):
            raise InputError("--duration is for a cut. Leave out --handles and --layout.")
        if self.handles_s is not None and self.layout == "markers":
            raise InputError("--handles is for a selects reel. Leave out --layout markers.")

    @property
    def duration(self) -> Duration | None:
        return None if self.duration_s is None else Duration.of(self.duration_s)

    @property
    def is_selects(self) -> bool:
        return self.layout == "selects" or self.handles_s is not None
