"""An episode's ranked segments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...analysis.episode import Episode
from ...analysis.genre import GENRES, GenreModel, shot_genres
from ...core.errors import InputError
from ...core.progress import log
from ...core.spans import Floats, Mask, moving_mean, runs, to_mask
from ...core.timecode import Span, to_frames
from ...scoring.reader.reading import Reading
from ...scoring.scores import Scores
from ..candidates.edges import Leeway
from ..candidates.flags import flags_of, strong_language_of, unsubtitled_of
from ..candidates.replays import without_replays
from ..candidates.search import Found, find_candidates
from ..candidates.segment import Segment
from ..ids import place_of
from ..options import RankOptions
from ..usable.material import ending, included_frames, intact_frames, skipped_frames
from ..usable.programme import find_programme
from ..usable.repeats import without_repeats
from .avoided import frames_about
from .notices import (
    tell_of_avoiding,
    tell_of_broken_rules,
    tell_of_lines_passed_over,
    tell_of_packaging,
)
from .read import Explain, named_storyline, reading_to_json, spoiler_spans, with_notes
from .reasons import Reasons
from .relevance import relevance

_FEWEST, _MOST, _LARGEST_SHARE = 8, 12, 0.35
_LEAN = 0.4
_SCENE_S = 12
_WORTH_OF_UNSUBTITLED = 0.6


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    episode: Episode
    scores: Scores
    options: RankOptions
    curve: Floats = field(repr=False)
    """The fused score of each frame, leant toward `mood` and `about`."""
    candidates: Sequence[Segment] = field(repr=False)
    """Every possible clip, best first. The one at index 0 has rank 1."""
    leeways: Mapping[str, Leeway] = field(repr=False)
    """How far each candidate's edges may move, by its id."""
    spoilers: Mask = field(repr=False)
    """The frames that give the story away."""
    allowed: Mask = field(repr=False)
    """The frames that are not skipped, avoided or damaged."""
    reasons: Explain = field(repr=False)
    reading: Reading | None = field(default=None, repr=False)

    @property
    def strong_language(self) -> Mask:
        """The frames that hold swearing or a bleep."""
        return strong_language_of(self.episode)

    @cached_property
    def guarded(self) -> Mask:
        """All that a draft keeps out, unless it is kept by name."""
        if self.options.allow_strong_language:
            return self.spoilers
        return self.spoilers | self.strong_language

    @cached_property
    def segments(self) -> list[Segment]:
        """The best few, or as many as `top` and `threshold` ask for."""
        return list(self.candidates[: self.how_many(self.candidates, self.episode.frames)])

    @property
    def least_listed(self) -> float:
        """The score from which one more candidate would be among the segments."""
        is_full = self.segments and len(self.segments) < len(self.candidates)
        return self.segments[-1].score if is_full else self.options.threshold or 0

    def named(self, rank_or_id: int | str) -> Segment | None:
        """The candidate with that rank or id, or else the one that holds the id's line or frame."""
        if isinstance(rank_or_id, int):
            return next((c for c in self.candidates if c.rank == rank_or_id), None)
        same = (c for c in self.candidates if c.id == rank_or_id.capitalize())
        return next(same, None) or _holding(place_of(rank_or_id, self.episode), self.candidates)

    def reach(self, span: Span) -> Span:
        """The span, and as much on each side of it as is allowed."""
        barred = np.flatnonzero(~self.allowed)
        start = barred[barred < span.start].max(initial=-1) + 1
        return Span(int(start), int(barred[barred >= span.end].min(initial=len(self.allowed))))

    def with_candidate(self, name: str, *, clear_of: Iterable[Span] = ()) -> "Ranking":
        """With a last candidate for an id that none holds, such as a line that was passed over.

        It may overlap other candidates, but nothing in `clear_of`.
        """
        episode, place = self.episode, place_of(name, self.episode)
        wanted = to_mask(filter(None, [place]), episode.frames).astype(np.float32)
        free = self.allowed & ~to_mask(clear_of, episode.frames)
        found = find_candidates(episode, wanted, [free], free, self.options, least_flash_s=0)
        if not (made := _holding(place, found.candidates)):
            raise InputError(
                f"{episode.path}: no clip can be cut at {name}. It is skipped, avoided, dropped or "
                "damaged, or does not suit --min-length and --max-length."
            )
        new = replace(made, id=name.capitalize(), score=float(self.curve[made.span.slice].mean()))
        new = _ranked(episode, new, len(self.candidates) + 1, self.reasons, self.spoilers)
        leeways = {**self.leeways, new.id: found.leeways[made.id]}
        return replace(self, candidates=[*self.candidates, new], leeways=leeways)

    def how_many(self, candidates: Sequence[Segment], frames: int) -> int:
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
            "reading": self.reading and reading_to_json(self.reading, episode),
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
    spoilers: Iterable[Span] = (),
    reading: Reading | None = None,
    genres: GenreModel | None = None,
    device: str = "auto",
) -> Ranking:
    """`inserts` are never used. `spoilers` are guarded as the ending is."""
    footage, curve = episode.footage, scores.fused
    about = _storyline(episode, options.about, reading, device) if options.about else None
    if options.mood and footage:
        moods = shot_genres(footage, genres)
        curve = _lean(curve, moods[footage.shot_of_frame, GENRES.index(options.mood)])
    elif options.mood:
        log.warning("%s: mood is judged from the picture, and this has none.", episode.path.name)
    if about is not None:
        curve = _lean(curve, about)
    programme = find_programme(
        episode, inserts, included_frames(episode, options), scores.shortlist
    )
    allowed = intact_frames(episode) & ~skipped_frames(episode, options)
    moments = [moment.lines for moment in reading.moments] if reading else []
    found = find_candidates(
        episode, _wary(curve, episode), programme.tiers, allowed, options, moments=moments
    )
    # Skipping the end moves the ending earlier. Skipping anything else does not move it.
    body = found.usable & np.logical_or.accumulate(allowed[::-1])[::-1]
    if reading and options.spoiler_percent:
        spoilers = [*spoilers, *spoiler_spans(reading, episode)]
    spoiling = ending(body, options.spoiler_percent) | to_mask(spoilers, episode.frames)
    reasons: Explain = Reasons(episode, scores, about, device=device)
    if reading:
        reasons = with_notes(reading, episode, reasons)
    fresh = without_replays(without_repeats(found.candidates, lambda c: c.text), episode)
    # Only now, so that every other clip keeps its edges and its id.
    avoided = _avoided(episode, options.avoid, reading, device)
    fresh = (candidate for candidate in fresh if not avoided[candidate.span.slice].any())
    allowed &= ~avoided
    ranking = Ranking(
        episode=episode,
        scores=scores,
        options=options,
        curve=curve,
        candidates=[_ranked(episode, c, n, reasons, spoiling) for n, c in enumerate(fresh, 1)],
        leeways=_clear_of(avoided, found),
        spoilers=spoiling,
        allowed=allowed,
        reasons=reasons,
        reading=reading,
    )
    tell_of_packaging(episode, programme)
    tell_of_broken_rules(episode, found, programme, options)
    tell_of_lines_passed_over(episode, found, programme, allowed, ranking.least_listed)
    return ranking


def _avoided(
    episode: Episode, subjects: Sequence[str], reading: Reading | None, device: str
) -> Mask:
    avoided = np.zeros(episode.frames, dtype=bool)
    for subject in dict.fromkeys(subjects):
        frames = frames_about(subject, episode, reading, device)
        tell_of_avoiding(episode, subject, frames)
        avoided |= frames
    return avoided


def _clear_of(avoided: Mask, found: Found) -> dict[str, Leeway]:
    """Each candidate's leeway, within the stretch between avoided ones that it starts in."""
    stretches = runs(~avoided)
    if not avoided.any() or not stretches:
        return found.leeways
    places = np.searchsorted(
        [s.start for s in stretches], [c.span.start for c in found.candidates], "right"
    )
    return {
        candidate.id: found.leeways[candidate.id].within(stretches[place - 1])
        for candidate, place in zip(found.candidates, places.tolist(), strict=True)
    }


def _ranked(
    episode: Episode, segment: Segment, rank: int, reasons: Explain, spoilers: Mask
) -> Segment:
    span = segment.span
    is_spoiler, flags = bool(spoilers[span.slice].any()), flags_of(episode, span)
    return replace(segment, rank=rank, reasons=reasons(span), spoiler=is_spoiler, flags=flags)


def _holding(place: Span | None, segments: Iterable[Segment]) -> Segment | None:
    return next((s for s in segments if place and s.span.start <= place.start < s.span.end), None)


def _storyline(episode: Episode, description: str, reading: Reading | None, device: str) -> Floats:
    """A storyline is whole scenes, so what is said around a match belongs to it too."""
    if reading and (named := named_storyline(reading, description, episode)) is not None:
        return named
    matches = relevance(episode, description, device=device)["fused"]
    scenes = moving_mean(matches**2, to_frames(_SCENE_S, episode.rate))
    return np.asarray((matches + scenes / max(float(scenes.max()), 0.25)) / 2, np.float32)


def _wary(curve: Floats, episode: Episode) -> Floats:
    """Talk that the subtitles missed is marked down, as nobody has checked what it says."""
    is_unread = unsubtitled_of(episode) & ~to_mask(episode.cue_spans, episode.frames)
    return np.where(is_unread, curve * np.float32(_WORTH_OF_UNSUBTITLED), curve)


def _lean(curve: Floats, toward: Floats) -> Floats:
    return np.asarray((1 - _LEAN) * curve + _LEAN * toward, np.float32)
