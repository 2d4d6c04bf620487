"""The parts of tracks that a promo is finally made of, and their exact ends."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.spans import Floats, Mask
from ...core.timecode import Span, to_seconds
from .align import Track
from .texture import blur, dots, is_flat

_FAINTEST, _FADED = 0.2, 0.9
"""The likeness of a fading picture. A clearer one was left unclaimed for being another take."""
_LONGEST_FADE_S = 1.0
_DISSOLVE_REACH_S = 0.4


class Piece(NamedTuple):
    track: Track
    span: Span

    @property
    def seconds(self) -> float:
        return to_seconds(self.span.frames, self.track.aligner.promo.rate)

    @property
    def inside(self) -> slice:
        """The span as positions in the track's arrays."""
        return slice(self.span.start - self.track.span.start, self.span.end - self.track.span.start)


def widen_through_fades(clips: list[list[Piece]], is_cut: Mask) -> None:
    """Give each clip the unclaimed frames beside it in which it still shows faintly."""
    for index, clip in enumerate(clips):
        reach = clip[0].track.aligner.promo.frames_in(_LONGEST_FADE_S)
        track, (start, end) = clip[0]
        earliest = max(start - reach, clips[index - 1][-1].span.end if index else 0)
        while start > earliest and not is_cut[start] and _shows_faintly(track, start - 1):
            start -= 1
        clip[0] = Piece(track, Span(start, end))
        track, (start, end) = clip[-1]
        following = clips[index + 1][0].span.start if index + 1 < len(clips) else len(is_cut)
        latest = min(end + reach, following)
        while end < latest and not is_cut[end] and _shows_faintly(track, end):
            end += 1
        clip[-1] = Piece(track, Span(start, end))


def divide_dissolves(clips: list[list[Piece]]) -> None:
    """Where two clips show at once, put the join at which the second becomes the stronger."""
    for before, after in pairwise(clips):
        first, second = before[-1], after[0]
        reach = first.track.aligner.promo.frames_in(_DISSOLVE_REACH_S)
        around = Span(
            max(first.span.end - reach, first.span.start + 1, second.track.span.start),
            min(second.span.start + reach, second.span.end - 1, first.track.span.end),
        )
        if second.span.start - first.span.end > reach or around.frames < 3:
            continue
        going, coming = _opacity(first, around), _opacity(second, around)
        mixed = (np.minimum(going, coming) > 0.25) & (np.abs(going + coming - 1) < 0.35)
        if mixed.any():
            join = around.start + int(np.argmax(np.cumsum(np.append(0, going - coming))))
            before[-1] = Piece(first.track, Span(first.span.start, join))
            after[0] = Piece(second.track, Span(join, second.span.end))


def _shows_faintly(track: Track, frame: int) -> bool:
    aligner = track.aligner
    return (
        track.span.start <= frame < track.span.end
        and _FAINTEST < track.agreement.likeness[frame - track.span.start] < _FADED
        and not is_flat(aligner.view.promo(aligner.promo.prints.thumbs[[frame]]))[0]
    )


def _opacity(piece: Piece, span: Span) -> Floats:
    """How strongly a piece's source shows in some promo frames: 1 is as in the piece itself."""
    aligner, track = piece.track.aligner, piece.track
    usual = np.linspace(piece.span.start, piece.span.end - 1, 7).astype(np.int64)
    frames = np.concatenate([np.arange(*span), usual])
    sources = track.agreement.sources[frames - track.span.start]
    promo = aligner.view.promo(aligner.promo.prints.thumbs[frames])
    episode = aligner.view.episode(aligner.episode.prints.thumbs[sources])
    ours, theirs = (blur(side, 0.7) - blur(side, 2) for side in (promo, episode))
    strength = dots(ours, theirs) / (dots(theirs, theirs) + 1)
    return np.asarray(
        strength[: span.frames] / max(float(np.median(strength[span.frames :])), 1e-3)
    )
