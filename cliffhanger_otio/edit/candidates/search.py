"""From a score for each frame to every segment that could be a clip, best first."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...analysis.episode import Episode
from ...core.spans import Floats, Mask, runs
from ...core.timecode import Span, to_frames
from ..options import RankOptions
from ..usable.material import spoilers_from
from .edges import FLASH_S, Edges, Room, Rules

_PIECE_S = 3
"""The length that a wordless clip aims at."""
_PLENTY_S = 30
_NEARLY_AS_GOOD = 0.93
"""The share of a line's score from which its neighbour joins it."""
_LONGEST_JOINED_S, _LONGEST_JOINED_PAUSE_S = 6, 1
_LONGEST_CUE_IN_CLIPS = 3


@dataclass(frozen=True, kw_only=True)
class Candidate:
    span: Span
    score: float
    text: str
    room: Room = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Found:
    candidates: list[Candidate]
    """Best first."""
    usable: Mask
    """The material that they were taken from."""
    lines: list[Span]
    line_scores: list[float]
    """Of every spoken line, whether a candidate holds it or not."""
    longest_line: int


def find_candidates(
    episode: Episode,
    scores: Floats,
    tiers: Sequence[Mask],
    allowed: Mask,
    options: RankOptions,
    *,
    least_flash_s: float = Rules.least_flash_s,
) -> Found:
    """The candidates within the first of `tiers` that holds any, and never outside `allowed`."""
    shortest_s, longest_s = options.lengths_s
    most = max((run.frames for run in runs(allowed)), default=1)
    shortest = max(1, min(int(np.ceil(shortest_s * episode.rate - 1e-6)), most))
    longest = max(shortest, int(longest_s * episode.rate + 1e-6))
    may_run_over = episode.cues and not options.max_length_s
    rules = Rules(
        shortest=shortest,
        longest=longest,
        longest_cue=_LONGEST_CUE_IN_CLIPS * longest if may_run_over else longest,
        least_flash_s=least_flash_s,
    )
    careful = Edges(episode, rules)

    def attempts() -> Iterator[tuple[Edges, Sequence[Mask]]]:
        if episode.frames <= min(longest, max(shortest, to_frames(_PIECE_S, episode.rate))):
            whole = Rules(shortest=most, longest=most, longest_cue=most, careful=False)
            yield Edges(episode, whole), tiers[-1:]
            return
        yield careful, tiers
        yield Edges(episode, replace(rules, least_flash_s=0)), tiers
        yield Edges(episode, replace(rules, careful=False)), tiers

    candidates: list[Candidate] = []
    usable = tiers[0]
    for edges, some in attempts():
        for usable in some:
            if candidates := _Search(episode, scores, usable, allowed, edges).run():
                break
        if candidates and _is_useful(candidates, usable & allowed, episode):
            break
    return Found(
        candidates=candidates,
        usable=usable,
        lines=careful.lines,
        line_scores=[_score_line(episode, scores, line) for line in careful.lines],
        longest_line=rules.longest_cue,
    )


def cues_starting_in(episode: Episode, span: Span) -> range:
    return range(*(bisect_left(episode.cue_spans, (edge,)) for edge in span))


def _score_line(episode: Episode, scores: Floats, line: Span) -> float:
    cues = [episode.cue_spans[cue] for cue in cues_starting_in(episode, line)] or [line]
    return float(np.concatenate([scores[cue.slice] for cue in cues]).mean())


def _is_useful(found: Sequence[Candidate], usable: Mask, episode: Episode) -> bool:
    """Not so where, of plenty of material, only a scrap of the ending could be cut cleanly."""
    ending = spoilers_from(usable, RankOptions.spoiler_percent)
    return usable.sum() < _PLENTY_S * episode.rate or any(c.span.end <= ending for c in found)


class _Search:
    """Takes lines and wordless pieces of shots, best first, and gives each the room left."""

    def __init__(
        self, episode: Episode, scores: Floats, usable: Mask, allowed: Mask, edges: Edges
    ) -> None:
        self._episode, self._scores, self._edges = episode, scores, edges
        self._allowed, self._free = allowed, usable & allowed
        self._line_scores = [_score_line(episode, scores, line) for line in edges.lines]

    def run(self) -> list[Candidate]:
        seeds: list[tuple[float, int | Span]] = [(s, i) for i, s in enumerate(self._line_scores)]
        seeds += [(float(self._scores[piece.slice].mean()), piece) for piece in self._pieces()]
        found = []
        for score, seed in sorted(seeds, key=lambda pair: -pair[0]):
            if isinstance(seed, Span):
                room = self._grow_picture(seed)
            else:
                least_s = self._edges.rules.least_flash_s
                room = self._grow_line(seed, FLASH_S) or self._grow_line(seed, least_s)
            if room and (span := room.best()):
                self._free[span.slice] = False
                found.append(Candidate(span=span, score=score, text=self._text(span), room=room))
        return found

    def _text(self, span: Span) -> str:
        """What is said there, less any subtitle that reaches into what is not allowed."""
        spans, cues = self._episode.cue_spans, cues_starting_in(self._episode, span)
        is_careful = self._edges.rules.careful
        if not is_careful and cues.start and spans[cues.start - 1].end > span.start:
            cues = range(cues.start - 1, cues.stop)
        quotable = (cue for cue in cues if self._allowed[spans[cue].slice].all())
        return " ".join(self._episode.cues[cue].text for cue in quotable)

    def _pieces(self) -> Iterator[Span]:
        rate = self._episode.rate
        if self._episode.footage is None and self._edges.rules.careful:
            return
        wordless = self._free & self._edges.wordless
        length = np.clip(
            to_frames(_PIECE_S, rate), self._edges.rules.shortest, self._edges.rules.longest
        )
        for shot in self._edges.shots:
            for run in runs(wordless[shot.slice]):
                if run.frames >= min(to_frames(FLASH_S, rate), self._edges.rules.shortest):
                    count = max(1, round(run.frames / length))
                    ends = [
                        shot.start + run.start + run.frames * i // count for i in range(count + 1)
                    ]
                    yield from map(Span, ends, ends[1:])

    def _grow_picture(self, piece: Span) -> Room | None:
        left = runs(self._free[piece.slice])
        if not left:
            return None
        start, end = max(left, key=lambda run: run.frames)
        return self._edges.around_picture(Span(piece.start + start, piece.start + end), self._free)

    def _grow_line(self, seed: int, flash_s: float) -> Room | None:
        """Add the lines that it takes to get clean edges, then those that are nearly as good."""
        held = range(seed, seed + 1)
        if not self._is_available(held):
            return None
        room = self._room(held, flash_s)
        while not room.best():
            sides = [line for line in self._neighbours(held) if _could_mend(room, line < seed)]
            if not sides:
                return None
            held = self._with_best(held, sides)
            room = self._room(held, flash_s)
        while sides := [n for n in self._neighbours(held) if self._is_worth_joining(n, held, seed)]:
            held = self._with_best(held, sides)
            wider = self._room(held, flash_s)
            if not wider.best():
                break
            room = wider
        return room

    def _neighbours(self, held: range) -> list[int]:
        """The line before and the line after, where a clip could hold it too."""
        sides = (line for line in (held.start - 1, held.stop) if 0 <= line < len(self._edges.lines))
        return [line for line in sides if self._is_available(_with(held, line))]

    def _is_worth_joining(self, line: int, held: range, seed: int) -> bool:
        rate, joined = self._episode.rate, self._hull(_with(held, line))
        pause = joined.frames - self._hull(held).frames - self._edges.lines[line].frames
        return (
            self._line_scores[line] >= _NEARLY_AS_GOOD * self._line_scores[seed]
            and joined.frames <= _LONGEST_JOINED_S * rate
            and pause <= _LONGEST_JOINED_PAUSE_S * rate
        )

    def _with_best(self, held: range, lines: Sequence[int]) -> range:
        return _with(held, max(lines, key=self._line_scores.__getitem__))

    def _room(self, held: range, flash_s: float) -> Room:
        return self._edges.around_lines(self._hull(held), self._free, flash_s)

    def _hull(self, held: range) -> Span:
        return Span(self._edges.lines[held[0]].start, self._edges.lines[held[-1]].end)

    def _is_available(self, held: range) -> bool:
        span, rules = self._hull(held), self._edges.rules
        longest = rules.longest_cue if len(held) == 1 else rules.longest
        return span.frames <= longest and bool(self._free[span.slice].all())


def _with(held: range, line: int) -> range:
    return range(min(held.start, line), max(held.stop, line + 1))


def _could_mend(room: Room, is_before: bool) -> bool:
    """A missing start needs the line before, a missing end the next, and a short clip either."""
    if not len(room.starts):
        return is_before
    return len(room.ends) > 0 or not is_before
