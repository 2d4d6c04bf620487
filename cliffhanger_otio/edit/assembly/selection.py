"""Which ranked segments go into the cut: the best varied set, as the editor has steered it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ...core.errors import InputError
from ...core.progress import log
from ...core.spans import runs, to_mask
from ...core.timecode import Span, frames_at
from ..candidates.segment import Segment
from ..options import CutOptions, Order
from ..ranking import Ranking
from ..usable.repeats import without_repeats
from .steering import Steered, steer

_CONSIDERED = 150
_ALIKE, _IDENTICAL = 0.74, 0.96
_NEARBY_S = 20
_PENALTY_FOR_LOOK, _PENALTY_FOR_PLACE, _PENALTY_FOR_REPEAT = 0.08, 0.08, 0.6


@dataclass(frozen=True, eq=False)
class Contender:
    """A segment that is in the running for a cut."""

    ranking: Ranking
    episode_number: int
    segment: Segment
    span: Span
    """The segment's, until its edges are moved to meet a slot."""
    merit: float
    """Its score, less what it shares with better ones."""
    kept: bool
    bounds: Span
    """How far it may be lengthened before it meets anything that is ruled out."""

    def story_order(self) -> tuple[int, Span]:
        return self.episode_number, self.span

    def length_at(self, rate: Fraction) -> int:
        return frames_at(self.span.frames, self.ranking.episode.rate, rate)


def in_order(contenders: Iterable[Contender], order: Order) -> list[Contender]:
    """Best first for `rank`, best last for `build`, and otherwise as in the story."""
    if order in ("rank", "build"):
        by_rank = sorted(contenders, key=lambda each: (-each.segment.score, each.segment.rank))
        return by_rank if order == "rank" else by_rank[::-1]
    return sorted(contenders, key=Contender.story_order)


def shortlist(rankings: Sequence[Ranking], options: CutOptions) -> list[Contender]:
    """Everything that may be used, in the order in which a cut should take it."""
    episodes = steer(rankings, options)
    is_guarded = bool(options.keep) or any(not c.spoiler for r in rankings for c in r.candidates)
    pool = [each for pair in enumerate(episodes) for each in _contenders(*pair, is_guarded)]
    pool.sort(key=lambda each: (not each.kept, -each.merit))
    # The words of a dropped clip are not to come back from another episode.
    said = [*(s for steered in episodes for s in steered.dropped), *(c.segment for c in pool)]
    fresh = set(map(id, without_repeats(said, lambda segment: segment.text)))
    pool = [each for each in pool if each.kept or id(each.segment) in fresh]
    if not pool:
        raise InputError(_why_nothing(rankings, is_guarded))
    if not is_guarded:
        log.warning("Every clip is a spoiler, so the spoiler guard is off for this draft.")
    varied = _varied(pool[:_CONSIDERED])
    return varied + [replace(c, merit=min(c.merit, varied[-1].merit)) for c in pool[_CONSIDERED:]]


def _contenders(number: int, steered: Steered, is_guarded: bool) -> Iterator[Contender]:
    ranking, frames = steered.ranking, steered.ranking.episode.frames
    # Only the spoiler guard ever gives way.
    guarded = (ranking if is_guarded else replace(ranking, spoilers=np.zeros(frames, bool))).guarded
    free = runs(ranking.allowed & ~guarded & ~to_mask(steered.ruled_out, frames))
    taken = to_mask((segment.span for segment in steered.kept + steered.dropped), frames)
    for segment in ranking.candidates:
        span, score, kept = segment.span, segment.score, segment in steered.kept
        is_barred = guarded[span.slice].any() or taken[span.slice].any()
        if kept or (not is_barred and score >= (ranking.options.threshold or 0)):
            yield Contender(ranking, number, segment, span, score, kept, _bounds(span, free))


def _bounds(span: Span, free: Sequence[Span]) -> Span:
    """The span, with as much of a free stretch as it lies in or starts in."""
    index = bisect_right(free, span.start, key=lambda stretch: stretch.start)
    if not index or free[index - 1].end < span.start:
        return span
    return Span(free[index - 1].start, max(span.end, free[index - 1].end))


def _why_nothing(rankings: Sequence[Ranking], is_guarded: bool) -> str:
    safe = (c for r in rankings for c in r.candidates if not (is_guarded and c.spoiler))
    best = max((candidate.score for candidate in safe), default=None)
    name, threshold = rankings[0].episode.path, rankings[0].options.threshold
    if best is not None and threshold is not None and best < threshold:
        fault = f"no clip outside the spoiler guard reaches {threshold:g}"
        return f"{name}: {fault}. Lower --threshold to under {best:.2f}."
    if any((ranking.guarded & ~ranking.spoilers).any() for ranking in rankings):
        return (
            f"{name}: no clip is left that is free of strong language. "
            "Add --allow-strong-language, or use less of --skip, --drop and --spoiler-guard."
        )
    remedy = "Use less of --skip, --drop and --spoiler-guard, or a shorter --min-length."
    return f"{name}: no clip is left. {remedy}"


def _varied(pool: list[Contender]) -> list[Contender]:
    """Take the best each time, after marking down those that resemble what is taken."""
    looks = np.array(np.broadcast_arrays(*map(_look, pool)))
    likeness = looks @ looks.T
    seconds = np.array([float(each.span.start / each.ranking.episode.rate) for each in pool])
    episodes = np.array([each.episode_number for each in pool])
    nearness = np.maximum(0, 1 - np.abs(seconds - seconds[:, None]) / _NEARBY_S)
    wordless = np.array([not each.segment.text for each in pool])
    penalties = (
        _PENALTY_FOR_LOOK * np.maximum(0, likeness - _ALIKE) / (1 - _ALIKE)
        + _PENALTY_FOR_PLACE * nearness * (episodes == episodes[:, None])
        + _PENALTY_FOR_REPEAT * (likeness > _IDENTICAL) * wordless
    )
    scores = np.array([each.merit for each in pool])
    priority = np.array([2.0 * each.kept for each in pool])
    penalty, ordered = np.zeros(len(pool)), []
    for _ in pool:
        merits = scores * (1 - penalty)
        best = int(np.argmax(merits + priority))
        ordered.append(replace(pool[best], merit=float(merits[best])))
        priority[best], penalty = -np.inf, np.maximum(penalty, penalties[best])
    return ordered


def _look(contender: Contender) -> np.ndarray:
    footage = contender.ranking.episode.footage
    if footage is None:  # A paper cut.
        return np.zeros(1, np.float32)
    key = footage.key_of_frame[sum(contender.span) // 2]
    return np.asarray(footage.looks[key], np.float32)
