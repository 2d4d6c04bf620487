"""From a score for each frame to every segment that could be a clip, best first."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..analysis.episode import Episode
from ..media.spans import Floats, Mask, runs
from ..media.timecode import Span, to_frames
from .edges import FLASH_S, Edges, Room, Rules
from .material import spoilers_from
from .options import RankOptions

_PIECE_S, _PLENTY_S = 3, 30
_JOIN_PAUSE_S, _JOINED_S, _JOIN_SCORE = 1, 6, 0.93


@dataclass(frozen=True, kw_only=True)
class Candidate:
    span: Span
    score: float
    text: str
    room: Room = field(repr=False)


def find_candidates(
    episode: Episode,
    scores: Floats,
    usable: Sequence[Mask],
    options: RankOptions,
    *,
    least_flash_s: float = Rules.least_flash_s,
) -> tuple[list[Candidate], int]:
    """The candidates within the first of `usable` that holds any, and that mask's index."""
    shortest_s, longest_s = options.lengths_s
    most = max((run.frames for run in runs(usable[-1])), default=1)
    shortest = max(1, min(int(np.ceil(shortest_s * episode.rate - 1e-6)), most))
    longest = max(shortest, int(longest_s * episode.rate + 1e-6))
    if episode.frames <= min(longest, max(shortest, to_frames(_PIECE_S, episode.rate))):
        whole = Edges(episode, Rules(shortest=most, longest=most, longest_cue=most, careful=False))
        return _Search(episode, scores, usable[-1], whole).run(), len(usable) - 1
    rules = Rules(
        shortest=shortest,
        longest=longest,
        longest_cue=longest if options.max_length_s else 3 * longest,
        least_flash_s=least_flash_s,
    )
    for attempt in (rules, replace(rules, least_flash_s=0), replace(rules, careful=False)):
        edges = Edges(episode, attempt)
        for index, mask in enumerate(usable):
            found = _Search(episode, scores, mask, edges).run()
            if found and (not attempt.careful or _is_useful(found, mask, episode)):
                return found, index
            if found:
                break
    return [], 0


def _is_useful(found: Sequence[Candidate], usable: Mask, episode: Episode) -> bool:
    """Not so where, of plenty of material, only a scrap of the ending could be cut cleanly."""
    ending = spoilers_from(usable, RankOptions.spoiler_percent)
    return usable.sum() < _PLENTY_S * episode.rate or any(c.span.end <= ending for c in found)


class _Search:
    """Takes lines and wordless pieces of shots, best first, and gives each the room left."""

    def __init__(self, episode: Episode, scores: Floats, usable: Mask, edges: Edges) -> None:
        self._episode, self._scores, self._edges = episode, scores, edges
        self._free = usable.copy()
        self._line_scores = [self._score_line(line) for line in edges.lines]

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
                text = " ".join(self._episode.cues[cue].text for cue in self._cues_in(span))
                found.append(Candidate(span=span, score=score, text=text, room=room))
        return found

    def _cues_in(self, span: Span) -> range:
        """Those that start there, and the one before if the span cuts into it."""
        cues = self._episode.cue_spans
        first, end = (bisect_left(cues, (edge,)) for edge in span)
        is_cut_into = first and not self._edges.rules.careful and cues[first - 1].end > span.start
        return range(first - bool(is_cut_into), end)

    def _score_line(self, line: Span) -> float:
        cues = [self._episode.cue_spans[cue] for cue in self._cues_in(line)] or [line]
        return float(np.concatenate([self._scores[cue.slice] for cue in cues]).mean())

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

    def _grow_line(self, index: int, flash_s: float) -> Room | None:
        """Add neighbouring lines that are nearly as good, or that it takes to get clean edges."""
        lines, rate = self._edges.lines, self._episode.rate
        held: tuple[int, int] | None = (index, index)
        fitting = None
        while held and self._is_available(held):
            room = self._edges.around_lines(self._hull(held), self._free, flash_s)
            first, last = held
            options = [(first - 1, (first - 1, last)), (last + 1, (first, last + 1))]
            options = [
                (added, wider)
                for added, wider in options
                if 0 <= added < len(lines) and self._is_available(wider)
            ]
            if room.best():
                fitting = room
                options = [
                    (added, wider)
                    for added, wider in options
                    if self._line_scores[added] >= _JOIN_SCORE * self._line_scores[index]
                    and self._hull(wider).frames <= _JOINED_S * rate
                    and self._hull(wider).frames - self._hull(held).frames - lines[added].frames
                    <= _JOIN_PAUSE_S * rate
                ]
            elif fitting:
                break
            elif not len(room.starts) or not len(room.ends):
                options = [o for o in options if (o[0] < first) == (not len(room.starts))]
            held = max(options, key=lambda o: self._line_scores[o[0]])[1] if options else None
        return fitting

    def _hull(self, held: tuple[int, int]) -> Span:
        return Span(self._edges.lines[held[0]].start, self._edges.lines[held[1]].end)

    def _is_available(self, held: tuple[int, int]) -> bool:
        span, rules = self._hull(held), self._edges.rules
        longest = rules.longest_cue if held[0] == held[1] else rules.longest
        return span.frames <= longest and bool(self._free[span.slice].all())
