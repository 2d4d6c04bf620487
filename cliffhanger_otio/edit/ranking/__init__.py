"""An episode's ranked segments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ...analysis.episode import Episode
from ...analysis.genre import GENRES, GenreModel, shot_genres
from ...core.progress import log
from ...core.spans import Floats, Mask, moving_mean
from ...core.timecode import Span, to_frames
from ...media.source import Source
from ...scoring.scores import Scores
from ..candidates.search import Candidate, find_candidates
from ..cut import Clip
from ..options import RankOptions
from ..usable.material import included_frames, intact_frames, skipped_frames, spoilers_from
from ..usable.programme import find_programme
from ..usable.repeats import without_repeats, without_replays
from .notices import tell_of_broken_rules, tell_of_lines_passed_over, tell_of_packaging
from .reasons import Reasons
from .relevance import relevance

_FEWEST, _MOST, _LARGEST_SHARE = 8, 12, 0.35
_LEAN = 0.4
_SCENE_S = 12


@dataclass(frozen=True, kw_only=True)
class Segment:
    rank: int
    span: Span
    score: float
    text: str
    reasons: tuple[str, ...]
    spoiler: bool = False
    """It reaches into the ending, which `draft` leaves out."""

    def to_json(self) -> dict[str, Any]:
        return {
            "rank": self.rank,
            "start_frame": self.span.start,
            "end_frame": self.span.end,
            "score": round(self.score, 6),
            "text": self.text,
            "reasons": list(self.reasons),
            "spoiler": self.spoiler,
        }

    def clip(self, source: Source) -> Clip:
        """The segment in its episode's file, or in that file's master."""
        return Clip(
            source=source,
            span=self.span.inside(source.frames),
            rank=self.rank,
            score=self.score,
            text=self.text,
            reasons=self.reasons,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    episode: Episode
    scores: Scores
    options: RankOptions
    curve: Floats = field(repr=False)
    """The fused score of each frame, leant toward `mood` and `about`."""
    candidates: Sequence[Candidate] = field(repr=False)
    """Every possible clip, best first. The one at index 0 has rank 1."""
    ending: int
    """The first frame that counts as a spoiler."""
    allowed: Mask = field(repr=False)
    """The frames that are neither skipped nor damaged."""
    reasons: Reasons = field(repr=False)

    @cached_property
    def segments(self) -> list[Segment]:
        """The best few, or as many as `top` and `threshold` ask for."""
        count = self.how_many(self.candidates, self.episode.frames)
        return [self.segment(rank) for rank in range(1, count + 1)]

    @property
    def least_listed(self) -> float:
        """The score from which one more candidate would be among the segments."""
        is_full = self.segments and len(self.segments) < len(self.candidates)
        return self.segments[-1].score if is_full else self.options.threshold or 0

    def segment(self, rank: int) -> Segment:
        candidate = self.candidates[rank - 1]
        return Segment(
            rank=rank,
            span=candidate.span,
            score=candidate.score,
            text=candidate.text,
            reasons=self.reasons(candidate.span),
            spoiler=candidate.span.end > self.ending,
        )

    def how_many(self, candidates: Sequence[Candidate], frames: int) -> int:
        """How many of some candidates, taken in order from `frames` of material, were asked for."""
        top, threshold = self.options.top, self.options.threshold
        if top or threshold is not None:
            return sum(candidate.score >= (threshold or 0) for candidate in candidates[:top])
        picks = sum(candidate.score >= self.scores.threshold for candidate in candidates)
        wanted = candidates[: min(max(picks, _FEWEST), _MOST)]
        totals = np.cumsum([candidate.span.frames for candidate in wanted])
        return min(len(wanted), max(1, int(np.sum(totals <= _LARGEST_SHARE * frames))))

    def to_json(self) -> dict[str, Any]:
        episode = self.episode
        shots = {"shots": episode.footage.shots.tolist()} if episode.footage else {}
        return {
            "source": str(episode.path),
            "fps": f"{episode.rate.numerator}/{episode.rate.denominator}",
            "frames": episode.frames,
            "start_timecode": episode.clock.timecode(0),
            **shots,
            "segments": [segment.to_json() for segment in self.segments],
            "cues": [
                {"start_s": c.start_s, "end_s": c.end_s, "text": c.text, "score": round(score, 6)}
                for c, score in zip(episode.cues, self.scores.cues.tolist(), strict=True)
            ],
        }


def rank_segments(
    episode: Episode,
    scores: Scores,
    options: RankOptions,
    *,
    inserts: Iterable[Span] = (),
    genres: GenreModel | None = None,
    device: str = "auto",
) -> Ranking:
    footage, curve = episode.footage, scores.fused
    moods = shot_genres(footage, genres) if footage else None
    about = _storyline(episode, options.about, device) if options.about else None
    if options.mood and footage and moods is not None:
        curve = _lean(curve, moods[footage.shot_of_frame, GENRES.index(options.mood)])
    elif options.mood:
        log.warning("%s: mood is judged from the picture, and this has none.", episode.path.name)
    if about is not None:
        curve = _lean(curve, about)
    programme = find_programme(episode, inserts, included_frames(episode, options))
    allowed = intact_frames(episode) & ~skipped_frames(episode, options)
    found = find_candidates(episode, curve, programme.tiers, allowed, options)
    # Skipping the end moves the ending earlier. Skipping anything else does not move it.
    body = found.usable & np.logical_or.accumulate(allowed[::-1])[::-1]
    candidates = without_repeats(found.candidates, lambda candidate: candidate.text)
    ranking = Ranking(
        episode=episode,
        scores=scores,
        options=options,
        curve=curve,
        candidates=list(without_replays(candidates, episode)),
        ending=spoilers_from(body, options.spoiler_percent),
        allowed=allowed,
        reasons=Reasons(episode, scores, moods, about),
    )
    tell_of_packaging(episode, programme)
    tell_of_broken_rules(episode, found, programme, options)
    tell_of_lines_passed_over(episode, found, programme, allowed, ranking.least_listed)
    return ranking


def _storyline(episode: Episode, description: str, device: str) -> Floats:
    """A storyline is whole scenes, so what is said around a match belongs to it too."""
    matches = relevance(episode, description, device=device)["fused"]
    scenes = moving_mean(matches**2, to_frames(_SCENE_S, episode.rate))
    return np.asarray((matches + scenes / max(float(scenes.max()), 0.25)) / 2, np.float32)


def _lean(curve: Floats, toward: Floats) -> Floats:
    return np.asarray((1 - _LEAN) * curve + _LEAN * toward, np.float32)
