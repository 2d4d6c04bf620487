"""The parts of proposals that a promo is finally made of, and their exact ends."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.spans import Floats, Mask
from ...core.timecode import Span, to_seconds
from .align import Proposal
from .texture import blur, dots, is_flat

_FAINTEST, _FADED = 0.2, 0.9
"""The likeness of a fading picture. A clearer one was left unclaimed for being another take."""
_LONGEST_FADE_S = 1.0
_DISSOLVE_REACH_S = 0.4


class Piece(NamedTuple):
    proposal: Proposal
    span: Span

    @property
    def seconds(self) -> float:
        return to_seconds(self.span.frames, self.proposal.aligner.promo.rate)

    @property
    def inside(self) -> slice:
        """The span as positions in the proposal's arrays."""
        first = self.proposal.span.start
        return slice(self.span.start - first, self.span.end - first)


def widen_through_fades(clips: list[list[Piece]], is_cut: Mask) -> None:
    """Give each clip the unclaimed frames beside it in which it still shows faintly."""
    for index, clip in enumerate(clips):
        reach = clip[0].proposal.aligner.promo.frames_in(_LONGEST_FADE_S)
        proposal, (start, end) = clip[0]
        earliest = max(start - reach, clips[index - 1][-1].span.end if index else 0)
        while start > earliest and not is_cut[start] and _shows_faintly(proposal, start - 1):
            start -= 1
        clip[0] = Piece(proposal, Span(start, end))
        proposal, (start, end) = clip[-1]
        following = clips[index + 1][0].span.start if index + 1 < len(clips) else len(is_cut)
        latest = min(end + reach, following)
        while end < latest and not is_cut[end] and _shows_faintly(proposal, end):
            end += 1
        clip[-1] = Piece(proposal, Span(start, end))


def divide_dissolves(clips: list[list[Piece]]) -> None:
    """Where two clips show at once, put the join at which the second becomes the stronger."""
    for before, after in pairwise(clips):
        first, second = before[-1], after[0]
        reach = first.proposal.aligner.promo.frames_in(_DISSOLVE_REACH_S)
        around = Span(
            max(first.span.end - reach, first.span.start + 1, second.proposal.span.start),
            min(second.span.start + reach, second.span.end - 1, first.proposal.span.end),
        )
        if second.span.start - first.span.end > reach or around.frames < 3:
            continue
        going, coming = _opacity(first, around), _opacity(second, around)
        mixed = (np.minimum(going, coming) > 0.25) & (np.abs(going + coming - 1) < 0.35)
        if mixed.any():
            join = around.start + int(np.argmax(np.cumsum(np.append(0, going - coming))))
            before[-1] = Piece(first.proposal, Span(first.span.start, join))
            after[0] = Piece(second.proposal, Span(join, second.span.end))


def _shows_faintly(proposal: Proposal, frame: int) -> bool:
    aligner = proposal.aligner
    return (
        proposal.span.start <= frame < proposal.span.end
        and _FAINTEST < proposal.agreement.likeness[frame - proposal.span.start] < _FADED
        and not is_flat(aligner.pixels.promo(aligner.promo.thumbs[[frame]]))[0]
    )


def _opacity(piece: Piece, span: Span) -> Floats:
    """How strongly a piece's source shows in some promo frames: 1 is as in the piece itself."""
    aligner, proposal = piece.proposal.aligner, piece.proposal
    usual = np.linspace(piece.span.start, piece.span.end - 1, 7).astype(np.int64)
    frames = np.concatenate([np.arange(*span), usual])
    sources = proposal.agreement.sources[frames - proposal.span.start]
    promo = aligner.pixels.promo(aligner.promo.thumbs[frames])
    episode = aligner.pixels.episode(aligner.episode.thumbs[sources])
    ours, theirs = (blur(side, 0.7) - blur(side, 2) for side in (promo, episode))
    strength = dots(ours, theirs) / (dots(theirs, theirs) + 1)
    own = max(float(np.median(strength[span.frames :])), 1e-3)
    return np.asarray(strength[: span.frames] / own)
