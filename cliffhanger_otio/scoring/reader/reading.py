"""What a language model made of an episode. A line is an index into the episode's cues."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

KINDS = (
    *("threat", "accusation", "reveal", "question", "joke", "confession", "vow", "plea"),
    *("warning", "romance", "comeback", "set-up"),
)

Lines = frozenset[int]


@dataclass(frozen=True, kw_only=True)
class Moment:
    """A line or an exchange that a promo is likely to use."""

    lines: range
    grade: float
    """Up to 100. Grades compare only within one answer."""
    kind: str = ""
    speaker: str = ""
    why: str = ""


class Topic(NamedTuple):
    """A storyline or a spoiler: what it is, and the lines that carry it."""

    name: str
    lines: Lines


@dataclass(frozen=True, kw_only=True)
class SuggestedPromo:
    """Each bite is a run of lines."""

    opening: range | None = None
    build: tuple[range, ...] = ()
    last: range | None = None

    @property
    def bites(self) -> list[tuple[str, range]]:
        """In playing order, each with the name of its part."""
        parts = [
            ("opening", self.opening),
            *(("build", b) for b in self.build),
            ("last", self.last),
        ]
        return [(name, lines) for name, lines in parts if lines]


@dataclass(frozen=True, kw_only=True)
class Answer:
    """The reply to one brief."""

    lines: Lines
    """Those that the brief showed."""
    moments: tuple[Moment, ...]
    """Best first."""
    storylines: tuple[Topic, ...] = ()
    spoilers: tuple[Topic, ...] = ()
    plan: SuggestedPromo = SuggestedPromo()

    def within(self, kept: Lines, early: int) -> "Answer":
        """With nothing that points to other lines or tells what they say, counted from `early`."""

        def bite(lines: range | None) -> range | None:
            is_kept = lines and kept.issuperset(lines)
            return range(lines.start - early, lines.stop - early) if lines and is_kept else None

        def moved(lines: Lines) -> Lines:
            return Lines(line - early for line in lines & kept)

        def trimmed(topics: Iterable[Topic], *, unnamed: str = "") -> tuple[Topic, ...]:
            return tuple(
                Topic(unnamed if unnamed and lines - kept else name, moved(lines))
                for name, lines in topics
                if lines & kept
            )

        plan = self.plan
        return Answer(
            lines=moved(self.lines),
            moments=tuple(replace(m, lines=b) for m in self.moments if (b := bite(m.lines))),
            storylines=trimmed(self.storylines),
            spoilers=trimmed(self.spoilers, unnamed="a spoiler"),
            plan=SuggestedPromo(
                opening=bite(plan.opening),
                build=tuple(filter(None, map(bite, plan.build))),
                last=bite(plan.last),
            ),
        )


@dataclass(frozen=True)
class Reading:
    answers: tuple[Answer, ...]
    """One, or one for each part of an episode that was too long for the model. In story order."""

    @property
    def lines(self) -> Lines:
        return Lines().union(*(answer.lines for answer in self.answers))

    @property
    def moments(self) -> Iterator[Moment]:
        return (moment for answer in self.answers for moment in answer.moments)

    @property
    def spoilers(self) -> list[Topic]:
        return [spoiler for answer in self.answers for spoiler in answer.spoilers]

    @property
    def storylines(self) -> list[Topic]:
        """Parts that give a storyline the same name mean the same one."""
        merged: dict[str, Topic] = {}
        for topic in (topic for answer in self.answers for topic in answer.storylines):
            known = merged.get(topic.name.casefold(), topic)
            merged[topic.name.casefold()] = Topic(known.name, known.lines | topic.lines)
        return list(merged.values())

    @property
    def plan(self) -> SuggestedPromo:
        """Of several parts' plans: the first opening, and the last line with the best grade."""
        plans = [answer.plan for answer in self.answers]
        return SuggestedPromo(
            opening=next((plan.opening for plan in plans if plan.opening), None),
            build=tuple(bite for plan in plans for bite in plan.build),
            last=max((plan.last for plan in plans if plan.last), key=self._grade, default=None),
        )

    def within(self, kept: Iterable[int], *, early: int = 0) -> "Reading":
        lines = Lines(kept)
        return Reading(tuple(answer.within(lines, early) for answer in self.answers))

    def _grade(self, bite: range) -> float:
        return max((m.grade for m in self.moments if bite[-1] in m.lines), default=0)
