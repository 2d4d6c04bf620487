"""A language model's reading, kept in the cut so that no revision has a server to ask."""

from collections.abc import Iterable

from ...core.cut_file import schema
from ...edit.cut.checks import require
from ...edit.revision.recipe import KeptReading
from ...scoring.reader.excerpt import line_runs
from ...scoring.reader.reading import Answer, Lines, Moment, Reading, SuggestedPromo, Topic

_MOST_LINES = 10**6
"""That all of its lists together may name."""


def store_reading(kept: KeptReading) -> schema.StoredReading:
    return schema.StoredReading(code=kept.code, parts=tuple(map(_stored, kept.reading.answers)))


def restore_reading(stored: schema.StoredReading) -> KeptReading:
    runs = [run for part in stored.parts for run in _all_runs(part)]
    require(all(first <= last for first, last in runs), "Its reading has lines out of order.")
    require(
        sum(last - first + 1 for first, last in runs) <= _MOST_LINES, "Its reading is too long."
    )
    reading = Reading(tuple(map(_restored, stored.parts)))
    return KeptReading(stored.code, reading, max((last for _, last in runs), default=0))


def _stored(answer: Answer) -> schema.StoredAnswer:
    def topics(some: Iterable[Topic]) -> tuple[schema.StoredTopic, ...]:
        return tuple(schema.StoredTopic(topic.name, _runs(topic.lines)) for topic in some)

    plan = answer.plan
    return schema.StoredAnswer(
        shown=_runs(answer.lines),
        moments=tuple(
            schema.StoredMoment(*_run(m.lines), float(m.grade), m.kind, m.speaker, m.why)
            for m in answer.moments
        ),
        storylines=topics(answer.storylines),
        spoilers=topics(answer.spoilers),
        opening=_run(plan.opening) if plan.opening else None,
        build=tuple(map(_run, plan.build)),
        last=_run(plan.last) if plan.last else None,
    )


def _restored(part: schema.StoredAnswer) -> Answer:
    def topics(some: Iterable[schema.StoredTopic]) -> tuple[Topic, ...]:
        return tuple(Topic(topic.name, _lines(topic.lines)) for topic in some)

    return Answer(
        lines=_lines(part.shown),
        moments=tuple(
            Moment(
                lines=_range((m.first, m.last)),
                grade=m.grade,
                kind=m.kind,
                speaker=m.speaker,
                why=m.why,
            )
            for m in part.moments
        ),
        storylines=topics(part.storylines),
        spoilers=topics(part.spoilers),
        plan=SuggestedPromo(
            opening=_range(part.opening) if part.opening else None,
            build=tuple(map(_range, part.build)),
            last=_range(part.last) if part.last else None,
        ),
    )


def _all_runs(part: schema.StoredAnswer) -> list[schema.Run]:
    topics = (run for topic in part.storylines + part.spoilers for run in topic.lines)
    moments = ((moment.first, moment.last) for moment in part.moments)
    return [*part.shown, *topics, *moments, *part.build, *filter(None, (part.opening, part.last))]


def _run(lines: range) -> schema.Run:
    return lines.start + 1, lines.stop


def _range(run: schema.Run) -> range:
    return range(run[0] - 1, run[1])


def _runs(lines: Lines) -> tuple[schema.Run, ...]:
    return tuple(map(_run, line_runs(lines)))


def _lines(runs: Iterable[schema.Run]) -> Lines:
    return Lines().union(*map(_range, runs))
