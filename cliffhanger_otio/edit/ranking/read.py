"""What a language model's reading adds to a ranking, with its lines turned into frames."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ...analysis.episode import Episode
from ...core.spans import Floats, hull, to_mask
from ...core.timecode import Span
from ...core.words import plain_words
from ...scoring.reader.excerpt import line_runs
from ...scoring.reader.reading import Reading, Topic
from ..candidates.placing import spoken_spans

Explain = Callable[[Span], tuple[str, ...]]


def frames_of(lines: Iterable[int], episode: Episode) -> list[Span]:
    """A span for each run of neighbouring lines."""
    return _hulls(lines, episode.cue_spans)


def spoiler_spans(reading: Reading, episode: Episode) -> list[Span]:
    """Both where the lines are shown and where they are spoken."""
    lines = {line for spoiler in reading.spoilers for line in spoiler.lines}
    return _hulls(lines, episode.cue_spans) + _hulls(lines, spoken_spans(episode))


def _hulls(lines: Iterable[int], spans: Sequence[Span]) -> list[Span]:
    return [hull([spans[line] for line in run]) for run in line_runs(lines)]


def named_storyline(reading: Reading, name: str, episode: Episode) -> Floats | None:
    """1 in the scenes of the storyline of that name, and 0 elsewhere. None if there is none."""
    for storyline in reading.storylines:
        if plain_words(storyline.name) == plain_words(name):
            return to_mask(frames_of(storyline.lines, episode), episode.frames).astype(np.float32)
    return None


def with_notes(reading: Reading, episode: Episode, otherwise: Explain) -> Explain:
    """The reader's note on the best moment that a span holds a line of, where it wrote one."""
    noted = sorted((m for m in reading.moments if m.kind or m.why), key=lambda m: -m.grade)
    note_at = np.full(episode.frames, len(noted))
    for place, moment in reversed(list(enumerate(noted))):
        note_at[[sum(spoken_spans(episode)[line]) // 2 for line in moment.lines]] = place

    def explain(span: Span) -> tuple[str, ...]:
        if (place := note_at[span.slice].min()) == len(noted):
            return otherwise(span)
        moment = noted[place]
        kind = " by ".join(
            filter(None, (moment.kind or "said" * bool(moment.speaker), moment.speaker))
        )
        return tuple(filter(None, (kind, moment.why)))

    return explain


def reading_to_json(reading: Reading, episode: Episode) -> dict[str, Any]:
    def topic(each: Topic) -> dict[str, Any]:
        return {"name": each.name, "spans": list(map(frames, frames_of(each.lines, episode)))}

    def frames(span: Span) -> dict[str, int]:
        return {"start_frame": span.start, "end_frame": span.end}

    return {
        "storylines": list(map(topic, reading.storylines)),
        "spoilers": list(map(topic, reading.spoilers)),
        "promo": [
            {
                "part": part,
                **frames(frames_of(lines, episode)[0]),
                "text": " ".join(episode.cues[line].text for line in lines),
            }
            for part, lines in reading.plan.bites
        ],
    }
