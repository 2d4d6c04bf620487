"""Whether two episodes show the same run as a matter of course, with neither quoting the other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.episode import Episode
from ..core.timecode import Span, to_frames, to_seconds
from ..core.words import plain_words
from ..matching.match import Match
from .montages import Quoting, cuts_inside, is_whole_shots

_LONGEST_SHARE, _LONGEST_S = 0.35, 180
_FURTHEST_APART_SHARE = 1 / 3
_SAME_PLACE_S = 0.2
_SURE_S = 10.0
_SHORTEST_AT_SAME_PLACE_S = 1.0
_SHORTEST_MOVING_SHARE = 0.02
_VERBATIM = 0.99
_FEWEST_LINES_AT_SAME_PLACE, _FEWEST_LINES, _FEWEST_WORDS = 2, 4, 20
_RENDER_SAMPLES, _SAME_BRIGHTNESS = 20, 0.005


class _EdgeDistance(NamedTuple):
    is_early: bool
    from_edge_s: float
    """From the nearer end of the episode."""

    @classmethod
    def of(cls, episode: Episode, span: Span) -> "_EdgeDistance":
        before, after = span.start, episode.frames - span.end
        return cls(before < after, to_seconds(min(before, after), episode.rate))


def is_titles(quoting: Quoting, run: Match) -> bool:
    episode = quoting.episode
    ours, theirs = (
        _EdgeDistance.of(episode, run.promo_span),
        _EdgeDistance.of(quoting.source, run.span),
    )
    apart_s = abs(ours.from_edge_s - theirs.from_edge_s)
    furthest_s = _FURTHEST_APART_SHARE * to_seconds(episode.frames, episode.rate)
    if ours.is_early != theirs.is_early or apart_s > furthest_s:
        return False
    is_in_place = apart_s < _SAME_PLACE_S
    length_s = to_seconds(run.promo_span.frames, episode.rate)
    if not quoting.by_picture:
        return ours.is_early and _is_recited(episode, run, length_s, is_in_place=is_in_place)
    if not _is_same_render(quoting, run):
        return False
    if length_s >= (_SHORTEST_AT_SAME_PLACE_S if is_in_place else _SURE_S):
        return True
    return ours.is_early and _is_short_sequence(quoting, run, theirs)


def are_too_long(episode: Episode, titles: Sequence[Span]) -> bool:
    """True if no titles run so long, and so the two must be cut from the same material."""
    longest = min(_LONGEST_SHARE * episode.frames, to_frames(_LONGEST_S, episode.rate))
    return any(span.frames > longest for span in titles)


def _is_recited(episode: Episode, run: Match, length_s: float, *, is_in_place: bool) -> bool:
    """A host says the same few things every week, over new pictures. Titles say more, or on cue."""
    if run.similarity < _VERBATIM:
        return False
    timed = zip(episode.cues, episode.cue_spans, strict=True)
    lines = [cue.text for cue, span in timed if span.overlap(run.promo_span)]
    if is_in_place and len(lines) >= _FEWEST_LINES_AT_SAME_PLACE:
        return True
    words = sum(len(plain_words(line)) for line in lines)
    return length_s >= _SURE_S and len(lines) >= _FEWEST_LINES and words >= _FEWEST_WORDS


def _is_same_render(quoting: Quoting, run: Match) -> bool:
    """Two pictures can share a burnt-in timecode or a layout, and differ all the same."""
    ours, theirs = quoting.episode.footage, quoting.source.footage
    if ours is None or theirs is None:
        return True
    here, there = (
        np.linspace(*span, _RENDER_SAMPLES, endpoint=False, dtype=int)
        for span in (run.promo_span, run.span)
    )
    difference = np.median(np.abs(ours.brightness[here] - theirs.brightness[there]))
    return bool(difference < _SAME_BRIGHTNESS)


def _is_short_sequence(quoting: Quoting, run: Match, theirs: _EdgeDistance) -> bool:
    """Short titles move with the length of the recap before them, but are always whole shots."""
    episode, opens_theirs = quoting.episode, theirs.from_edge_s < _SAME_PLACE_S
    return (
        run.promo_span.frames >= _SHORTEST_MOVING_SHARE * episode.frames
        and is_whole_shots(episode, run.promo_span)
        and is_whole_shots(quoting.source, run.span)
        and (opens_theirs or cuts_inside(episode, run.promo_span) > 0)
    )
