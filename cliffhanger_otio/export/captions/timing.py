"""Which words are heard, and when. Under a cover, the clip's own sound goes on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise, zip_longest
from unicodedata import normalize

from ...core.cues import Cue
from ...core.timecode import Span, to_frames, to_seconds
from ...edit.cut import Cut, Placed
from ..text import one_line
from .breaking import Measure, paged, words_of
from .scripts import is_right_to_left, language_of

_LINGER_S, _SHORTEST_S, _FLICKER_S = 0.3, 1.0, 0.25


@dataclass(frozen=True)
class CutCaption:
    record: Span
    lines: tuple[str, ...]
    is_right_to_left: bool


def captions(cut: Cut, measure: Measure) -> list[CutCaption]:
    """In order. None overlaps another, or outlasts its clip."""
    language, rate = language_of(dialogue_of(cut)), cut.format.rate
    return [
        caption
        for placed in cut.track
        for caption in _held(list(_spoken(placed, rate, language, measure)), placed.record, rate)
    ]


def dialogue_of(cut: Cut) -> str:
    return " ".join(line.text for clip in cut.clips for line in clip.lines)


def _spoken(
    placed: Placed, rate: Fraction, language: str | None, measure: Measure
) -> Iterator[CutCaption]:
    """A line's time is shared out by its letters. A word is heard if its middle is."""
    clip, record = placed.clip, placed.record
    in_s, out_s = (to_seconds(frame, clip.source.rate) for frame in clip.span)
    for line in _in_turn(clip.lines):
        words = words_of(line.text, language, measure)
        pace = (line.end_s - line.start_s) / len(line.text)
        times_s = list(accumulate((len(word) * pace for word in words), initial=line.start_s))
        heard = [n for n, edges in enumerate(pairwise(times_s)) if in_s <= sum(edges) / 2 < out_s]
        start_s = times_s[min(heard, default=0)]
        for page in paged([words[n] for n in heard], measure):
            end_s = start_s + sum(map(len, page)) * pace
            edges = (record.start + to_frames(max(0, s - in_s), rate) for s in (start_s, end_s))
            yield CutCaption(Span(*edges), tuple(map(str.strip, page)), is_right_to_left(line.text))
            start_s = end_s


def _in_turn(lines: Iterable[Cue]) -> list[Cue]:
    """Lines that are spoken over each other become one."""
    turns: list[Cue] = []
    for line in sorted(lines, key=lambda line: line.start_s):
        if not (text := normalize("NFC", one_line(line.text))):
            continue
        last = turns[-1] if turns else None
        if last and line.start_s < (last.start_s + last.end_s) / 2:
            turns[-1] = Cue(last.start_s, max(last.end_s, line.end_s), f"{last.text} {text}")
            continue
        if last:
            turns[-1] = replace(last, end_s=min(last.end_s, line.start_s))
        turns.append(replace(line, text=text))
    return turns


def _held(spoken: list[CutCaption], record: Span, rate: Fraction) -> Iterator[CutCaption]:
    """Each stays up long enough to be read, and no gap is so short that it would flicker."""
    linger, shortest, flicker = (to_frames(s, rate) for s in (_LINGER_S, _SHORTEST_S, _FLICKER_S))
    for caption, following in zip_longest(spoken, spoken[1:]):
        limit = min(following.record.start, record.end) if following else record.end
        start = caption.record.start
        if caption is spoken[0] and start - record.start <= flicker:
            start = record.start
        end = max(caption.record.end + linger, start + shortest)
        if start < limit:
            yield replace(caption, record=Span(start, limit if end >= limit - flicker else end))
