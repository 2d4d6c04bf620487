"""From a model's reply to an answer, with what was wrong or missing in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from ...core.errors import UnreadableError
from .excerpt import Excerpt, read_numbers
from .reading import Answer, Lines, Moment, SuggestedPromo, Topic
from .records import Record

_LEAST_COVERED_SHARE = 0.1
_LONGEST_NAME, _LONGEST_NOTE = 60, 120
_LONGEST_BITE_LINES = 12
_GRADE = re.compile(r"\d{1,9}(?:\.\d{1,9})?")
_UNKNOWN_SPEAKERS = frozenset({"unknown", "unclear", "n/a", "none", "?", "-"})


@dataclass(frozen=True)
class Reply:
    answer: Answer
    faults: tuple[str, ...]
    """What was missing or passed over, each to follow "the reply"."""
    checks: Mapping[int, bool]
    """For each line that had a check word, in order, whether the word came back."""

    @property
    def unseen(self) -> list[int]:
        """A model may overlook one check word. Where it lacks two in a row, they were cut away."""
        pairs = (pair for pair in pairwise(self.checks) if not any(map(self.checks.get, pair)))
        return sorted(set(chain(*pairs)))


def read_reply(records: Sequence[Record], excerpt: Excerpt, *, is_closed: bool) -> Reply:
    shown = Lines(excerpt.lines)
    graded = [record for record in records if is_graded(record)]
    moments = [moment for record in graded if (moment := _moment(record, shown))]
    if not graded:
        raise UnreadableError("holds no graded lines in the form that the brief asks for")
    if 2 * len(moments) < len(graded):
        raise UnreadableError("mostly names lines that are not in the brief")
    spoilers = _topics(records, "spoiler", shown)
    # Taken at its word, such a reply would leave nothing to cut but spoilers.
    spoils_all = 2 * len(Lines().union(*(spoiler.lines for spoiler in spoilers))) > len(shown)
    answer = Answer(
        lines=shown,
        moments=tuple(sorted(moments, key=lambda moment: (-moment.grade, len(moment.lines)))),
        storylines=_topics(records, "storyline", shown),
        spoilers=() if spoils_all else spoilers,
        plan=_plan(records, shown),
    )
    faults = list(_faults(answer, strays=len(graded) - len(moments), is_closed=is_closed))
    if ungraded := sum("grade" in record for record in records) - len(graded):
        faults.append(f"lacks a line or a number for the grade in {ungraded} of its picks")
    if unplaced := sum("spoiler" in record for record in records) - len(spoilers):
        faults.append(f"gives no line of the brief for {unplaced} of its spoilers")
    if spoils_all:
        faults.append("calls most lines spoilers, so only the ending is guarded")
    given = " ".join(record.get("checks", "") for record in records).casefold()
    return Reply(answer, tuple(faults), {n: word in given for n, word in excerpt.checks.items()})


def is_graded(record: Record) -> bool:
    return bool(_GRADE.search(record.get("grade", "")) and _runs(record))


def _runs(record: Record) -> list[range]:
    ends = [record.get(key, "") for key in ("from", "to")]
    return read_numbers(record.get("lines") or "-".join(filter(None, ends)))


def _is_shown(run: range, shown: Lines) -> bool:
    return run[0] in shown and run[-1] in shown


def _moment(record: Record, shown: Lines) -> Moment | None:
    bite, grade = _runs(record)[0], _GRADE.search(record["grade"])
    if not (grade and _is_shown(bite, shown)):
        return None
    speaker = record.get("speaker", "")[:_LONGEST_NAME]
    return Moment(
        lines=bite,
        grade=float(grade[0]),
        kind=record.get("kind", "")[:_LONGEST_NAME].lower(),
        speaker="" if speaker.lower() in _UNKNOWN_SPEAKERS else speaker,
        why=record.get("why", "")[:_LONGEST_NOTE],
    )


def _topics(records: Iterable[Record], key: str, shown: Lines) -> tuple[Topic, ...]:
    found = []
    for record in records:
        runs = _runs(record) if key in record else []
        if lines := Lines(line for run in runs for line in shown if line in run):
            found.append(Topic(record[key][:_LONGEST_NOTE] or f"a {key}", lines))
    return tuple(found)


def _plan(records: Sequence[Record], shown: Lines) -> SuggestedPromo:
    record = next((record for record in reversed(records) if "opening" in record), {})
    opening, build, last = (
        [
            run
            for run in read_numbers(record.get(key, ""))
            if _is_shown(run, shown) and len(run) <= _LONGEST_BITE_LINES
        ]
        for key in ("opening", "build", "last")
    )
    return SuggestedPromo(
        opening=opening[0] if opening else None,
        build=(*opening[1:], *build, *last[:-1]),
        last=last[-1] if last else None,
    )


def _faults(answer: Answer, *, strays: int, is_closed: bool) -> Iterable[str]:
    if strays:
        yield f"names lines that are not in the brief, in {strays} of its picks"
    if not is_closed:
        yield f"is cut off after {len(answer.moments)} picks"
    parts = {"storylines": answer.storylines, "suggested promo": answer.plan != SuggestedPromo()}
    if missing := [name for name, part in parts.items() if not part]:
        yield f"has no {' and no '.join(missing)}"
    covered = Lines().union(*(moment.lines for moment in answer.moments))
    if len(covered) < int(_LEAST_COVERED_SHARE * len(answer.lines)):
        yield f"grades only {len(covered)} of {len(answer.lines)} lines"
