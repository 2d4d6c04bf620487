"""From a score for each frame to every segment that could be a clip, best first."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...analysis.episode import Episode
from ...core.spans import Floats, Mask, runs
from ...core.timecode import Span, to_frames
from ..held_cues import cues_starting_in, quotable_cues
from ..ids import clip_id
from ..options import RankOptions
from ..usable.material import ending
from .edges import FLASH_S, Edges, Leeway, Rules
from .moments import graded_runs
from .segment import Segment

_PIECE_S = 3
"""The length that a wordless clip aims at."""
_PLENTY_S = 30
_NEARLY_AS_GOOD = 0.93
"""The share of a line's score from which its neighbour joins it."""
_LONGEST_JOINED_S, _LONGEST_JOINED_PAUSE_S = 6, 1
_LONGEST_CUE_IN_CLIPS = 3


@dataclass(frozen=True, kw_only=True)
class Found:
    candidates: list[Segment]
    """Best first."""
    leeways: dict[str, Leeway]
    """How far each one's edges may move, by its id."""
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
    moments: Sequence[range] = (),
) -> Found:
    """The candidates within the first of `tiers` that holds any, and never outside `allowed`.

    `moments` are the runs of cues that a reader graded, best first.
    """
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
    line_scores = [_score_line(episode, scores, line) for line in careful.lines]

    def attempts() -> Iterator[tuple[Edges, Sequence[Mask]]]:
        if episode.frames <= min(longest, max(shortest, to_frames(_PIECE_S, episode.rate))):
            whole = Rules(shortest=most, longest=most, longest_cue=most, careful=False)
            yield Edges(episode, whole), tiers[-1:]
            return
        yield careful, tiers
        yield Edges(episode, replace(rules, least_flash_s=0)), tiers
        yield Edges(episode, replace(rules, careful=False)), tiers

    found: dict[Segment, Leeway] = {}
    usable = tiers[0]
    for edges, some in attempts():
        for usable in some:
            known = line_scores if edges.lines else []
            if found := _Search(episode, scores, known, usable, allowed, edges, moments).run():
                break
        if found and _is_useful(found, usable & allowed, episode):
            break
    return Found(
        candidates=list(found),
        leeways={segment.id: leeway for segment, leeway in found.items()},
        usable=usable,
        lines=careful.lines,
        line_scores=line_scores,
        longest_line=rules.longest_cue,
    )


def _score_line(episode: Episode, scores: Floats, line: Span) -> float:
    """The dialogue's scores lie where its cues are shown, wherever they are spoken."""
    cues = [episode.cue_spans[cue] for cue in cues_starting_in(episode, line)] or [line]
    return float(np.concatenate([scores[cue.slice] for cue in cues]).mean())


def _is_useful(found: Iterable[Segment], usable: Mask, episode: Episode) -> bool:
    """Not so where, of plenty of material, only a scrap of the ending could be cut cleanly."""
    late = ending(usable, RankOptions.spoiler_percent)
    is_plenty = usable.sum() >= _PLENTY_S * episode.rate
    return not (is_plenty and all(late[segment.span.slice].any() for segment in found))


class _Search:
    """Takes lines and wordless pieces of shots, best first, and gives each the room left."""

    def __init__(
        self,
        episode: Episode,
        scores: Floats,
        line_scores: Sequence[float],
        usable: Mask,
        allowed: Mask,
        edges: Edges,
        moments: Sequence[range],
    ) -> None:
        self._episode, self._scores, self._edges = episode, scores, edges
        self._allowed, self._free = allowed, usable & allowed
        self._runs = graded_runs(episode, scores, edges.lines, moments, self._fits)
        self._run_of = {line: run for run in self._runs for line in run}
        self._line_scores = list(line_scores)
        for line, run in self._run_of.items():
            own, graded = line_scores[line], self._runs[run]
            self._line_scores[line] = min(own, graded) if run[1:] else graded

    def run(self) -> dict[Segment, Leeway]:
        seeds: list[tuple[float, range | Span]] = [(s, r) for r, s in self._runs.items() if r[1:]]
        seeds += [(score, range(n, n + 1)) for n, score in enumerate(self._line_scores)]
        seeds += [(float(self._scores[piece.slice].mean()), piece) for piece in self._pieces()]
        found: dict[Segment, Leeway] = {}
        for score, seed in sorted(seeds, key=lambda pair: -pair[0]):
            leeway = self._grow_picture(seed) if isinstance(seed, Span) else self._grow_line(seed)
            if leeway and (span := leeway.best()):
                self._free[span.slice] = False
                first = seed if isinstance(seed, Span) else self._first_line_in(span)
                name = clip_id(self._episode, span, first.start)
                text, rank = self._text(span), len(found) + 1
                found[Segment(id=name, rank=rank, span=span, score=score, text=text)] = leeway
        return found

    def _first_line_in(self, span: Span) -> Span:
        return self._edges.lines[bisect_left(self._edges.lines, (span.start,))]

    def _text(self, span: Span) -> str:
        may_cut_in = not self._edges.rules.careful
        cues = quotable_cues(self._episode, span, self._allowed, with_running=may_cut_in)
        return " ".join(cue.text for cue in cues)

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

    def _grow_picture(self, piece: Span) -> Leeway | None:
        left = runs(self._free[piece.slice])
        if not left:
            return None
        start, end = max(left, key=lambda run: run.frames)
        return self._edges.around_picture(Span(piece.start + start, piece.start + end), self._free)

    def _grow_line(self, seed: range) -> Leeway | None:
        """A shorter piece of a neighbouring shot is allowed only where the line would be lost."""
        if not self._is_available(seed, seed):
            return None
        for flash_s in (FLASH_S, self._edges.rules.least_flash_s):
            if clean := self._until_edges_are_clean(seed, flash_s):
                return self._while_nearly_as_good(seed, *clean, flash_s)
        return None

    def _until_edges_are_clean(self, seed: range, flash_s: float) -> tuple[range, Leeway] | None:
        """The seed, with as many of its neighbours as it takes to start and end a clip."""
        held = seed
        while not (leeway := self._leeway(held, flash_s)).best():
            sides = [
                line
                for line in self._neighbours(held)
                if _could_mend(leeway, line < seed.start)
                and self._is_available(_with(held, line), seed)
            ]
            if not sides:
                return None
            held = self._with_best(held, sides)
        return held, leeway

    def _while_nearly_as_good(
        self, seed: range, held: range, leeway: Leeway, flash_s: float
    ) -> Leeway:
        """Join the neighbours that are worth it, for as long as the edges stay clean."""
        while sides := [n for n in self._neighbours(held) if self._is_worth_joining(n, held, seed)]:
            held = self._with_best(held, sides)
            wider = self._leeway(held, flash_s)
            if not wider.best():
                break
            leeway = wider
        return leeway

    def _neighbours(self, held: range) -> list[int]:
        return [line for line in (held.start - 1, held.stop) if 0 <= line < len(self._edges.lines)]

    def _is_worth_joining(self, line: int, held: range, seed: range) -> bool:
        """It takes no part of another moment."""
        score = self._runs.get(seed) or self._line_scores[seed.start]
        other = self._run_of.get(line, seed)
        if self._line_scores[line] < _NEARLY_AS_GOOD * score or (
            other[1:] and seed.start not in other
        ):
            return False
        rate, joined = self._episode.rate, self._hull(_with(held, line))
        pause = joined.frames - self._hull(held).frames - self._edges.lines[line].frames
        return (
            joined.frames <= _LONGEST_JOINED_S * rate
            and pause <= _LONGEST_JOINED_PAUSE_S * rate
            and self._is_available(_with(held, line), seed)
            and self._edges.may_hold(joined, self._edges.lines[line])
        )

    def _with_best(self, held: range, lines: Sequence[int]) -> range:
        return _with(held, max(lines, key=self._line_scores.__getitem__))

    def _leeway(self, held: range, flash_s: float) -> Leeway:
        return self._edges.around_lines(self._hull(held), self._free, flash_s)

    def _hull(self, held: range) -> Span:
        return Span(self._edges.lines[held[0]].start, self._edges.lines[held[-1]].end)

    def _fits(self, held: range) -> bool:
        """Each of its lines may be in one clip with all the others."""
        return all(self._is_available(held, range(line, line + 1)) for line in held)

    def _is_available(self, held: range, seed: range) -> bool:
        span, rules = self._hull(held), self._edges.rules
        longest = rules.longest_cue if len(held) == 1 else rules.longest
        is_free = span.frames <= longest and bool(self._free[span.slice].all())
        return is_free and self._edges.may_hold(span, self._hull(seed))


def _with(held: range, line: int) -> range:
    return range(min(held.start, line), max(held.stop, line + 1))


def _could_mend(leeway: Leeway, is_before: bool) -> bool:
    """A missing start needs the line before, a missing end the next, and a short clip either."""
    if not len(leeway.starts):
        return is_before
    return len(leeway.ends) > 0 or not is_before
