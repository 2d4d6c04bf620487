"""A piece of an episode, with all that moves with it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import isfinite
from typing import Literal, NamedTuple, get_args

from ...core.cues import Cue
from ...core.timecode import Span, frames_at
from ...media.source import Source
from .checks import require
from .framing import Framing

Role = Literal["hook", "build", "button"]


class Cover(NamedTuple):
    """Another picture, laid over a clip's sound on the track above. Its own sound is not used."""

    picture: "Clip"
    offset: int
    """From the start of the covered clip, in the frames of that clip's source."""


@dataclass(frozen=True, kw_only=True)
class Clip:
    """A piece of a source, with its sound in sync."""

    source: Source
    span: Span
    id: str | None = None
    """Such as `L123kq`, or `2:L123kq` where that would fit another of the cut's episodes too."""
    rank: int | None = None
    score: float | None = None
    text: str = ""
    lines: tuple[Cue, ...] = ()
    """What is said, timed in seconds from the source's first picture. Edges may cut into them."""
    reasons: tuple[str, ...] = ()
    spoiler: bool = False
    flags: tuple[str, ...] = ()
    """What else an editor should be warned of, such as `strong language`."""
    role: Role | None = None
    locked: bool = False
    """No revision moves its edges unasked."""
    gain_db: float = 0
    handles: tuple[int, int] = (0, 0)
    """How many frames at the start and the end of `span` are extra, in a selects reel."""
    reach: Span | None = None
    """The unbroken stretch around it that is not skipped, avoided or damaged, if that is known."""
    framing: Framing | None = None
    """With none, the whole picture is fitted into the frame."""
    covers: tuple[Cover, ...] = ()

    def __post_init__(self) -> None:
        span, name = self.span, f"{self.span} of {self.source.path}"
        require(0 <= span.start < span.end <= self.source.frames, f"{name} is not inside it.")
        handles_fit = min(self.handles) >= 0 and sum(self.handles) < span.frames
        require(handles_fit, f"{name} has handles that do not fit it.")
        require(self.role in (None, *get_args(Role)), f"{name} has an unknown role.")
        require(isfinite(self.gain_db), f"{name} has a gain that is no number.")
        end = 0
        for picture, offset in self.covers:
            require(offset >= end and not picture.covers, f"{name} has covers that overlap.")
            end = offset + picture.length_at(self.source.rate)
        require(end <= span.frames, f"{name} ends before its cover does.")

    @property
    def plain_id(self) -> str:
        """Without its episode's number. Empty if it has no id."""
        return (self.id or "").rpartition(":")[2]

    @property
    def cautions(self) -> tuple[str, ...]:
        """Its flags, and whether it is a spoiler."""
        return tuple(dict.fromkeys(("spoiler",) * self.spoiler + self.flags))

    @property
    def extendable(self) -> Span:
        """The frames that may be handed on with it. With nothing known, only its own."""
        is_known = self.reach and self.reach.overlap(self.span) == self.span.frames
        return self.reach.inside(self.source.frames) if self.reach and is_known else self.span

    def length_at(self, rate: Fraction) -> int:
        return frames_at(self.span.frames, self.source.rate, rate)

    def under(self, cover: Cover) -> Span:
        """The frames of its source that one of its covers hides."""
        start = self.span.start + cover.offset
        return Span(start, start + cover.picture.length_at(self.source.rate))

    def part(self, span: Span) -> "Clip":
        """Some of its frames, with no handles, and with the covers that lie wholly over them."""
        covers = (Cover(p, offset + self.span.start - span.start) for p, offset in self.covers)
        rate = self.source.rate
        inside = (c for c in covers if 0 <= c.offset <= span.frames - c.picture.length_at(rate))
        return replace(self, span=span, handles=(0, 0), covers=tuple(inside))

    def without_handles(self) -> "Clip":
        return self.part(Span(self.span.start + self.handles[0], self.span.end - self.handles[1]))
