"""What one episode quotes from another, grouped into runs and montages."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.episode import Episode
from ..core.spans import to_mask
from ..core.timecode import Span, to_frames, to_seconds
from ..matching.match import Match, extent

_LONGEST_GAP_S = 4.0
"""Between two clips of one montage: a card, or a clip that was not traced."""
_IN_STEP_BY_PICTURE_S, _IN_STEP_BY_WORDS_S = 0.2, 1.5
_LEAST_PICTURES_TRACED, _LEAST_SPEECH_TRACED = 0.48, 0.6
_LEAST_ALIKE = 0.77
"""Different pictures under one burnt-in counter reach about 0.7."""
_FEWEST_UNLIKE_SHOTS, _LEAST_ENDS_AT_CUTS = 3, 1.75
_LEAST_SPREAD = 1.2
"""How many times longer the stretch is that a montage's clips come from."""
_CROWDING_MARGIN = 0.2
_AT_CUT_FRAMES = 2
_BOTH_ENDS = 2


def flipped(match: Match) -> Match:
    return Match(span=match.promo_span, promo_span=match.span, similarity=match.similarity)


def here(clips: Sequence[Match]) -> Span:
    """The stretch that some clips take up in the episode that quotes them."""
    return extent(clip.promo_span for clip in clips)


def there(clips: Sequence[Match]) -> Span:
    """The stretch of their source that some clips come from."""
    return extent(clip.span for clip in clips)


@dataclass(frozen=True)
class Quoting:
    """Matches whose promo spans are in `episode`, and whose sources are in `source`."""

    episode: Episode
    source: Episode

    @property
    def by_picture(self) -> bool:
        return bool(self.episode.source and self.source.source)

    def joined(self, matches: Sequence[Match]) -> list[Match]:
        """One match for each run that carries on in step in both episodes."""
        runs: list[Match] = []
        for match in matches:
            if runs and self._carries_on(runs[-1], match):
                pair = [runs[-1], match]
                similarity = min(one.similarity for one in pair)
                runs[-1] = Match(span=there(pair), promo_span=here(pair), similarity=similarity)
            else:
                runs.append(match)
        return runs

    def is_the_copy(self, match: Match, shared: Sequence[Match]) -> bool:
        """Whether a clip looks more like a quotation here than at its source.

        A recap can quote the scene before a preview, and a preview the scene after a recap. The
        quotation is the one that lies between cuts, and beside other clips that the two share.
        """
        ours = _crowding(self.episode, match.promo_span, [other.promo_span for other in shared])
        theirs = _crowding(self.source, match.span, [other.span for other in shared])
        return ours > theirs + _CROWDING_MARGIN

    def montages(self, clips: Sequence[Match]) -> Iterator[list[Match]]:
        """Groups of clips that lie close together here, and are scattered at their source."""
        for group in self._close_together(clips):
            if self._is_scattered(group) and self._is_sure(group) and self._is_filled(group):
                yield group

    def _carries_on(self, last: Match, match: Match) -> bool:
        our_gap_s = self._seconds(match.promo_span.start - last.promo_span.end)
        their_gap_s = to_seconds(match.span.start - last.span.end, self.source.rate)
        slack_s = _IN_STEP_BY_PICTURE_S if self.by_picture else _IN_STEP_BY_WORDS_S
        return our_gap_s < _LONGEST_GAP_S and abs(our_gap_s - their_gap_s) < slack_s

    def _close_together(self, clips: Sequence[Match]) -> list[list[Match]]:
        groups: list[list[Match]] = []
        for clip in clips:
            gap = clip.promo_span.start - groups[-1][-1].promo_span.end if groups else math.inf
            if self._seconds(gap) > _LONGEST_GAP_S:
                groups.append([])
            groups[-1].append(clip)
        return groups

    def _is_scattered(self, group: Sequence[Match]) -> bool:
        source_s = to_seconds(there(group).frames, self.source.rate)
        return len(group) == 1 or source_s > _LEAST_SPREAD * self._seconds(here(group).frames)

    def _is_sure(self, group: Sequence[Match]) -> bool:
        """Whether the clips are much like their sources, or else are several whole shots."""
        if np.median([clip.similarity for clip in group]) >= _LEAST_ALIKE:
            return True
        ends = np.mean([_ends_at_cuts(self.episode, clip.promo_span) for clip in group])
        return len(group) >= _FEWEST_UNLIKE_SHOTS and bool(ends > _LEAST_ENDS_AT_CUTS)

    def _is_filled(self, group: Sequence[Match]) -> bool:
        """Whether the clips account for enough of the pictures, or the speech, in their stretch."""
        whole = here(group)
        traced = to_mask((clip.promo_span for clip in group), whole.end)[whole.slice]
        if self.by_picture:
            return bool(traced.mean() >= _LEAST_PICTURES_TRACED)
        spoken = to_mask(self.episode.cue_spans, whole.end)[whole.slice]
        return bool(traced.sum() >= _LEAST_SPEECH_TRACED * spoken.sum())

    def _seconds(self, frames: float) -> float:
        return to_seconds(frames, self.episode.rate)


def cuts_inside(episode: Episode, span: Span) -> int:
    cuts = episode.footage.shots.tolist() if episode.footage else []
    return sum(span.start + _AT_CUT_FRAMES < cut < span.end - _AT_CUT_FRAMES for cut in cuts)


def is_whole_shots(episode: Episode, span: Span) -> bool:
    return _ends_at_cuts(episode, span) == _BOTH_ENDS


def _crowding(episode: Episode, span: Span, others: Sequence[Span]) -> float:
    """Up to 2 for each end: 1 for a cut, and 1 for touching another clip or the episode's end."""
    middle = (span.start + span.end) / 2
    before = [span.start, *(span.start - other.end for other in others if other.end < middle)]
    after = [other.start - span.end for other in others if other.start > middle]
    after.append(episode.frames - span.end)
    near = to_frames(_LONGEST_GAP_S / 2, episode.rate)
    closeness = sum(math.exp(-max(0, min(gaps)) / near) for gaps in (before, after))
    return closeness + _ends_at_cuts(episode, span)


def _ends_at_cuts(episode: Episode, span: Span) -> int:
    if episode.footage is None:
        return 0
    cuts = np.append(episode.footage.shots, episode.frames)
    return sum(int(np.abs(cuts - frame).min() <= _AT_CUT_FRAMES) for frame in span)
