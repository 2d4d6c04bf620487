"""Which of the things that two episodes share are titles, a recap or a preview."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.episode import Episode
from ..media.spans import to_mask
from ..media.timecode import Span, to_frames, to_seconds
from .match import Match, extent

_LONGEST_GAP_S = 4.0
"""Between two clips of one montage: a card, or a clip that was not traced."""
_LEAST_COVERED = 0.6
_LEAST_ALIKE = 0.77
"""Different pictures under one burnt-in counter reach about 0.7."""
_SURE_TITLES_S = 10.0
_AT_CUT_FRAMES = 2


def flipped(match: Match) -> Match:
    return Match(span=match.promo_span, promo_span=match.span, similarity=match.similarity)


@dataclass(frozen=True)
class Quoting:
    """Matches whose promo spans are in `episode`, and whose sources are in `source`."""

    episode: Episode
    source: Episode
    by_picture: bool

    def joined(self, matches: Sequence[Match]) -> list[Match]:
        """One match for each run that carries on in step in both episodes."""
        runs: list[Match] = []
        slack_s = 0.2 if self.by_picture else 1.5
        for match in matches:
            if runs:
                last = runs[-1]
                here = self._seconds(match.promo_span.start - last.promo_span.end)
                there = to_seconds(match.span.start - last.span.end, self.source.rate)
                if here < _LONGEST_GAP_S and abs(here - there) < slack_s:
                    runs[-1] = Match(
                        span=extent([last.span, match.span]),
                        promo_span=extent([last.promo_span, match.promo_span]),
                        similarity=min(last.similarity, match.similarity),
                    )
                    continue
            runs.append(match)
        return runs

    def is_titles(self, run: Match) -> bool:
        """Whether both show a run as a matter of course, and neither is quoting the other."""
        sides = (self.episode, run.promo_span), (self.source, run.span)
        starts_s = [to_seconds(span.start, episode.rate) for episode, span in sides]
        left_s = [to_seconds(episode.frames - span.end, episode.rate) for episode, span in sides]
        is_early = [start < left for start, left in zip(starts_s, left_s, strict=True)]
        places_s = starts_s if is_early[0] else left_s
        apart_s, length_s = abs(places_s[0] - places_s[1]), self._seconds(run.promo_span.frames)
        whole_s = self._seconds(self.episode.frames)
        if is_early[0] != is_early[1] or apart_s > whole_s / 3:
            return False
        if not self.by_picture:  # A host says the same things every week, over new pictures.
            lines = sum(bool(span.overlap(run.promo_span)) for span in self.episode.cue_spans)
            is_long = lines > 3 and length_s >= _SURE_TITLES_S
            return (
                is_early[0] and run.similarity > 0.99 and (is_long or (lines > 1 and apart_s < 0.2))
            )
        if not self._is_same_render(run):
            return False
        if length_s >= _SURE_TITLES_S or (apart_s < 0.2 and length_s >= 1):
            return True
        # Short titles move with the length of the recap before them, but are always whole shots.
        whole_shots = all(_ends_at_cuts(episode, span) == 2 for episode, span in sides)
        is_sequence = starts_s[1] < 0.2 or _cuts_inside(self.episode, run.promo_span) > 0
        return is_early[0] and whole_shots and is_sequence and length_s >= whole_s / 50

    def _is_same_render(self, run: Match) -> bool:
        """Two pictures can share a burnt-in timecode or a layout, and differ all the same."""
        ours, theirs = self.episode.footage, self.source.footage
        if ours is None or theirs is None:
            return True
        here, there = (
            np.linspace(*span, 20, endpoint=False, dtype=int) for span in (run.promo_span, run.span)
        )
        return bool(np.median(np.abs(ours.brightness[here] - theirs.brightness[there])) < 0.005)

    def is_the_copy(self, match: Match, shared: Sequence[Match]) -> bool:
        """Whether a clip looks more like a quotation here than at its source.

        A recap can quote the scene before a preview, and a preview the scene after a recap. The
        quotation is the one that lies between cuts, and beside other clips that the two share.
        """
        here = _crowding(self.episode, match.promo_span, [other.promo_span for other in shared])
        there = _crowding(self.source, match.span, [other.span for other in shared])
        return here > there + 0.2

    def montages(self, clips: Sequence[Match]) -> Iterator[list[Match]]:
        """Groups of clips that lie close together here, and are scattered at their source."""
        groups: list[list[Match]] = []
        for clip in clips:
            gap = clip.promo_span.start - groups[-1][-1].promo_span.end if groups else math.inf
            if self._seconds(gap) > _LONGEST_GAP_S:
                groups.append([])
            groups[-1].append(clip)
        for group in groups:
            here = extent(clip.promo_span for clip in group)
            there_s = to_seconds(extent(clip.span for clip in group).frames, self.source.rate)
            scattered = len(group) == 1 or there_s > 1.2 * self._seconds(here.frames)
            is_alike = np.median([clip.similarity for clip in group]) >= _LEAST_ALIKE
            are_shots = np.mean([_ends_at_cuts(self.episode, c.promo_span) for c in group]) > 1.75
            is_sure = is_alike or (are_shots and len(group) > 2)
            if scattered and is_sure and self._covered(group, here) >= _LEAST_COVERED:
                yield group

    def _covered(self, group: Sequence[Match], whole: Span) -> float:
        """The share of a span's pictures, or of its speech, that was traced."""
        traced = to_mask((clip.promo_span for clip in group), whole.end)[whole.slice]
        if self.by_picture:
            return float(traced.mean()) / 0.8
        spoken = to_mask(self.episode.cue_spans, whole.end)[whole.slice]
        return float(traced.sum() / max(1, spoken.sum()))

    def _seconds(self, frames: float) -> float:
        return to_seconds(frames, self.episode.rate)


def _crowding(episode: Episode, span: Span, others: Sequence[Span]) -> float:
    middle = (span.start + span.end) / 2
    before = [span.start, *(span.start - other.end for other in others if other.end < middle)]
    after = [other.start - span.end for other in others if other.start > middle]
    after.append(episode.frames - span.end)
    near = to_frames(_LONGEST_GAP_S / 2, episode.rate)
    closeness = sum(math.exp(-max(0, min(gaps)) / near) for gaps in (before, after))
    return closeness + _ends_at_cuts(episode, span)


def _cuts_inside(episode: Episode, span: Span) -> int:
    cuts = episode.footage.shots.tolist() if episode.footage else []
    return sum(span.start + _AT_CUT_FRAMES < cut < span.end - _AT_CUT_FRAMES for cut in cuts)


def _ends_at_cuts(episode: Episode, span: Span) -> int:
    if episode.footage is None:
        return 0
    cuts = np.append(episode.footage.shots, episode.frames)
    return sum(int(np.abs(cuts - frame).min() <= _AT_CUT_FRAMES) for frame in span)
