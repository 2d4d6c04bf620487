"""Which ranked segments go into the cut: the best varied set, as the editor has steered it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...core.errors import InputError
from ...core.progress import log
from ...core.spans import runs, to_mask
from ...core.timecode import Span
from ..candidates.search import Candidate
from ..options import CutOptions
from ..ranking import Ranking
from ..usable.repeats import without_repeats

_CONSIDERED = 150
_ALIKE, _IDENTICAL = 0.85, 0.96
_NEARBY_S = 20
_PENALTY_FOR_LOOK, _PENALTY_FOR_PLACE, _PENALTY_FOR_REPEAT = 0.08, 0.08, 0.6


@dataclass(frozen=True, eq=False)
class Pick:
    """A candidate, with the episode that it is from."""

    ranking: Ranking
    episode_number: int
    rank: int
    span: Span
    merit: float
    """Its score, less what it shares with better picks."""
    kept: bool
    bounds: Span
    """How far it may be lengthened before it meets anything that is ruled out."""

    @property
    def candidate(self) -> Candidate:
        return self.ranking.candidates[self.rank - 1]


def parse_ranks(ranks: Sequence[int | str], episodes: int, option: str) -> set[tuple[int, int]]:
    """Pairs of an episode's place among the inputs, from 0, and a rank."""
    parsed = set()
    for text in (part for item in ranks for part in re.split(r"[,\s]+", str(item)) if part):
        match = re.fullmatch(r"(?:(\d{1,6}):)?#?(\d{1,6})", text)
        if not match or not 1 <= int(match[1] or 1) <= episodes or (episodes > 1 and not match[1]):
            example = "3" if episodes == 1 else f"{episodes}:3, for rank 3 of input {episodes}"
            raise InputError(f"{option} {text}: this names no clip. Give a rank such as {example}.")
        parsed.add((int(match[1] or 1) - 1, int(match[2])))
    return parsed


def shortlist(rankings: Sequence[Ranking], options: CutOptions) -> list[Pick]:
    """Everything that may be used, in the order in which a cut should take it."""
    keep = _existing(options.keep, rankings, "--keep")
    drop = _existing(options.drop, rankings, "--drop")
    if keep & drop:
        raise InputError(f"Rank {min(keep & drop)[1]} is both kept and dropped. Choose one.")
    is_guarded = bool(keep) or any(c.span.end <= r.ending for r in rankings for c in r.candidates)
    picks, dropped = [], []
    for number, ranking in enumerate(rankings):
        ending = ranking.ending if is_guarded else ranking.episode.frames
        gone = [ranking.candidates[rank - 1].span for n, rank in drop if n == number]
        frames = ranking.episode.frames
        free = runs(ranking.allowed & ~to_mask([*gone, Span(ending, frames)], frames))
        for rank, candidate in enumerate(ranking.candidates, 1):
            span, score, kept = candidate.span, candidate.score, (number, rank) in keep
            pick = Pick(ranking, number, rank, span, score, kept, _bounds(span, free))
            if (number, rank) in drop:
                dropped.append(pick)
            elif kept or (span.end <= ending and score >= (ranking.options.threshold or 0)):
                picks.append(pick)
    picks.sort(key=lambda pick: (not pick.kept, -pick.merit))
    # The words of a dropped clip are not to come back from another episode.
    fresh = set(without_repeats([*dropped, *picks], lambda pick: pick.candidate.text))
    picks = [pick for pick in picks if pick.kept or pick in fresh]
    if not picks:
        raise InputError(_why_nothing(rankings, is_guarded))
    if not is_guarded:
        log.warning("Every clip lies in the ending, so the spoiler guard is off for this draft.")
    varied = _varied(picks[:_CONSIDERED])
    return varied + [replace(p, merit=min(p.merit, varied[-1].merit)) for p in picks[_CONSIDERED:]]


def _bounds(span: Span, free: Sequence[Span]) -> Span:
    """The span, with as much of a free stretch as it lies in or starts in."""
    index = bisect_right(free, span.start, key=lambda stretch: stretch.start)
    if not index or free[index - 1].end < span.start:
        return span
    return Span(free[index - 1].start, max(span.end, free[index - 1].end))


def _existing(
    ranks: Sequence[int | str], rankings: Sequence[Ranking], option: str
) -> set[tuple[int, int]]:
    parsed = parse_ranks(ranks, len(rankings), option)
    for number, rank in parsed:
        ranking = rankings[number]
        if not 1 <= rank <= len(ranking.candidates):
            raise InputError(
                f"{ranking.episode.path}: there is no rank {rank} for {option}. "
                f"Choose from 1 to {len(ranking.candidates)}."
            )
    return parsed


def _why_nothing(rankings: Sequence[Ranking], is_guarded: bool) -> str:
    safe = (c for r in rankings for c in r.candidates if not is_guarded or c.span.end <= r.ending)
    best = max((candidate.score for candidate in safe), default=None)
    name, threshold = rankings[0].episode.path, rankings[0].options.threshold
    if best is not None and threshold is not None and best < threshold:
        fault = f"no clip outside the spoiler guard reaches {threshold:g}"
        return f"{name}: {fault}. Lower --threshold to under {best:.2f}."
    remedy = "Use less of --skip, --drop and --spoiler-guard, or a shorter --min-length."
    return f"{name}: no clip is left. {remedy}"


def _varied(picks: list[Pick]) -> list[Pick]:
    """Take the best each time, after marking down those that resemble what is taken."""
    looks = np.array([_look(pick) for pick in picks])
    likeness = looks @ looks.T
    seconds = np.array([float(pick.span.start / pick.ranking.episode.rate) for pick in picks])
    episodes = np.array([pick.episode_number for pick in picks])
    nearness = np.maximum(0, 1 - np.abs(seconds - seconds[:, None]) / _NEARBY_S)
    wordless = np.array([not pick.candidate.text for pick in picks])
    penalties = (
        _PENALTY_FOR_LOOK * np.maximum(0, likeness - _ALIKE) / (1 - _ALIKE)
        + _PENALTY_FOR_PLACE * nearness * (episodes == episodes[:, None])
        + _PENALTY_FOR_REPEAT * (likeness > _IDENTICAL) * wordless
    )
    scores = np.array([pick.merit for pick in picks])
    priority = np.array([2.0 * pick.kept for pick in picks])
    penalty, ordered = np.zeros(len(picks)), []
    for _ in picks:
        merits = scores * (1 - penalty)
        best = int(np.argmax(merits + priority))
        ordered.append(replace(picks[best], merit=float(merits[best])))
        priority[best], penalty = -np.inf, np.maximum(penalty, penalties[best])
    return ordered


def _look(pick: Pick) -> np.ndarray:
    footage = pick.ranking.episode.footage
    assert footage is not None
    key = footage.key_of_frame[(pick.span.start + pick.span.end) // 2]
    return np.asarray(footage.embeddings[key], np.float32)
