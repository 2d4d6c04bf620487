"""A piece of an episode that could be a clip."""

from dataclasses import dataclass
from typing import Any

from ...core.cues import Cue
from ...core.timecode import Span
from ...media.source import Source
from ..cut import Clip

STRONG_LANGUAGE, UNSUBTITLED = "strong language", "unsubtitled speech"


@dataclass(frozen=True, kw_only=True)
class Segment:
    id: str
    """Names its place in the episode, whatever the model and the options."""
    rank: int
    span: Span
    score: float
    text: str
    reasons: tuple[str, ...] = ()
    spoiler: bool = False
    """It holds a frame that gives the story away, so `draft` leaves it out."""
    flags: tuple[str, ...] = ()
    """`strong language`, which `draft` leaves out unless it is allowed, or `unsubtitled speech`."""

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "rank": self.rank,
            "start_frame": self.span.start,
            "end_frame": self.span.end,
            "score": round(self.score, 6),
            "text": self.text,
            "reasons": list(self.reasons),
            "spoiler": self.spoiler,
            "flags": list(self.flags),
        }

    @staticmethod
    def from_json(fields: dict[str, Any]) -> "Segment":
        return Segment(
            span=Span(fields["start_frame"], fields["end_frame"]),
            reasons=tuple(fields["reasons"]),
            flags=tuple(fields.get("flags", ())),
            **{name: fields[name] for name in ("id", "rank", "score", "text", "spoiler")},
        )

    def clip(self, source: Source, lines: tuple[Cue, ...] = ()) -> Clip:
        """The segment in its episode's file, or in that file's master."""
        return Clip(
            source=source,
            span=self.span.inside(source.frames),
            id=self.id,
            rank=self.rank,
            score=self.score,
            text=self.text,
            lines=lines,
            reasons=self.reasons,
            spoiler=self.spoiler,
            flags=self.flags,
        )
