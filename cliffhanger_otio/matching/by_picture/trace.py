"""A promo traced to its episode by picture, so that each promo frame has at most one source."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from ...analysis.picture.fingerprints import Fingerprints
from ...core.spans import Floats, Mask, runs, to_mask
from ...core.timecode import Span
from ..match import Match, extent
from .align import RETIMING_COST, Proposal
from .pieces import Piece, divide_dissolves, widen_through_fades
from .propose import SAME_WARP, Proposer
from .takes import Verdict, judge
from .warp import Warp
from .windows import SHORTEST_CLIP_S, Seams

_CUT_COST = 1.5
_UNSEEN_CUT_COST = 6.0
"""For changing source where the promo shows no sign of a cut."""
_LONGEST_LAPSE_S = 0.5
"""Within one clip: a flash, or a graphic that passes over it."""
_COLLAPSE = 0.7
_SUSTAINED_S = 0.6
_JUDGED_FRAMES = 500
_USUAL_WARP_BONUS = 0.05


def trace(
    episode: Fingerprints,
    promo: Fingerprints,
    *,
    allowed: Mask | None = None,
    regions: Sequence[Span] | None = None,
    thorough: bool = True,
) -> list[Match]:
    """Where each clip of a promo came from, in the promo's order.

    Sources are sought in the `allowed` frames, for the `regions` of the promo. Unless `thorough`,
    fewer candidates are tried and none that is off centre. An episode given as its own promo is
    searched for what it shows again later.
    """
    if allowed is None:
        allowed = np.ones(episode.frames, dtype=bool)
    proposer = Proposer(episode, promo, allowed, thorough=thorough)
    regions = [Span(0, promo.frames)] if regions is None else regions
    proposals = proposer.proposals(regions)
    gains = [_weighed_gain(proposal, proposer.usual.warp) for proposal in proposals]
    costs, is_cut = np.full(promo.frames, _CUT_COST), np.zeros(promo.frames, dtype=bool)
    for span in runs(to_mask((proposal.span for proposal in proposals), promo.frames)):
        seams = Seams.of(promo, span)
        is_cut[span.slice] = seams.is_cut
        costs[span.slice][seams.is_quiet & ~seams.is_edge] = _UNSEEN_CUT_COST
    shortest = max(2, promo.frames_in(SHORTEST_CLIP_S))
    pieces = [
        shot
        for piece in _best_sequence(proposals, gains, costs.tolist())
        for shot in _without_run_on(piece, is_cut, shortest)
        if not thorough or any(map(shot.span.overlap, regions))
    ]
    clips = _continuous(_believed(pieces, thorough=thorough))
    divide_dissolves(clips)
    widen_through_fades(clips, is_cut)
    return [_as_match(clip, episode.frames) for clip in clips]


def _weighed_gain(proposal: Proposal, usual: Warp) -> Floats:
    is_usual = proposal.aligner.warp.distance(usual) < SAME_WARP
    weight = 1 + _USUAL_WARP_BONUS * is_usual - RETIMING_COST * proposal.time_map.is_retimed
    return proposal.agreement.gain * weight


def _best_sequence(
    proposals: list[Proposal], gains: list[Floats], cut_costs: list[float]
) -> list[Piece]:
    """The pieces of proposals, none overlapping, with the most gain after a cost for each cut."""
    frames = len(cut_costs)
    live: list[list[tuple[int, float]]] = [[] for _ in range(frames)]
    for index, (proposal, gain) in enumerate(zip(proposals, gains, strict=True)):
        for frame, value in enumerate(gain.tolist(), proposal.span.start):
            live[frame].append((index, value))
    best = 0.0
    ending: dict[int, tuple[int, int]] = {}
    running: dict[int, tuple[float, int]] = {}
    for frame, candidates in enumerate(live):
        fresh = (best - cut_costs[frame], frame)
        for index, value in candidates:
            total, start = max(running.get(index, fresh), fresh)
            running[index] = (total + value, start)
            if total + value > best:
                best, ending[frame + 1] = total + value, (index, start)
    pieces = []
    while frames > 0:
        if frames in ending:
            index, start = ending[frames]
            pieces.append(Piece(proposals[index], Span(start, frames)))
            frames = start
        else:
            frames -= 1
    return pieces[::-1]


def _without_run_on(piece: Piece, is_cut: Mask, shortest: int) -> list[Piece]:
    """A piece divided at each cut where its gain collapses: it may have run into a lookalike."""
    start, end = piece.span
    edges = [start]
    for cut in (start + np.flatnonzero(is_cut[start:end])).tolist():
        if min(cut - edges[-1], end - cut) >= shortest:
            edges.append(cut)
    gain = piece.proposal.agreement.gain
    shots = [Piece(piece.proposal, Span(*pair)) for pair in pairwise([*edges, end])]
    gains = [float(np.median(gain[shot.inside])) for shot in shots]
    typical = float(np.quantile(gain[piece.inside], 0.75))
    parts = groupby(zip(shots, gains, strict=True), lambda pair: pair[1] < _COLLAPSE * typical)
    spans = (extent(shot.span for shot, _ in part) for _, part in parts)
    return [Piece(piece.proposal, span) for span in spans if span.frames >= shortest]


def _continuous(pieces: list[Piece]) -> list[list[Piece]]:
    """Pieces grouped into clips: those that play straight on from one another."""
    clips: list[list[Piece]] = []
    for piece in pieces:
        if clips:
            previous, seam = clips[-1][-1], np.array(piece.span.start)
            jump = piece.proposal.time_map.at(seam) - previous.proposal.time_map.at(seam)
            gap = piece.span.start - previous.span.end
            if gap <= piece.proposal.aligner.promo.frames_in(_LONGEST_LAPSE_S) and abs(jump) < 2.5:
                clips[-1].append(piece)
                continue
        clips.append([piece])
    return clips


def _believed(pieces: list[Piece], *, thorough: bool) -> list[Piece]:
    """None at all of a promo for another episode, which has these sets but none of these takes."""
    judged = [(piece, _verdict(piece)) for piece in pieces]
    sure = [piece for piece, verdict in judged if verdict == Verdict.SURE and _is_sustained(piece)]
    if not thorough:
        return sure
    likely = [p for p, verdict in judged if verdict >= Verdict.LIKELY and p.seconds >= 1]
    likely_s, all_s = (sum(piece.seconds for piece in some) for some in (likely, pieces))
    is_related = sure or (len(likely) > 2 and 2 * likely_s > all_s)
    return [piece for piece, verdict in judged if is_related and verdict >= Verdict.POSSIBLE]


def _is_sustained(piece: Piece) -> bool:
    """Whether the two agree throughout, and not just in one gesture or one cut."""
    _, likeness, motion = (np.median(values[piece.inside]) for values in piece.proposal.agreement)
    is_held = bool(np.quantile(np.abs(piece.proposal.agreement.motion[piece.inside]), 0.75) < 0.2)
    return bool(
        (piece.seconds >= _SUSTAINED_S or motion > 0.95)
        and (motion > 0.7 or (is_held and likeness > 0.9) or likeness > 0.999)
    )


def _verdict(piece: Piece) -> Verdict:
    aligner = piece.proposal.aligner
    frames, sources = np.arange(*piece.span), piece.proposal.agreement.sources[piece.inside]
    textures = aligner.textures(frames[:_JUDGED_FRAMES], sources[:_JUDGED_FRAMES])
    return judge(
        *textures, float(aligner.promo.rate), is_retimed=piece.proposal.time_map.is_retimed
    )


def _as_match(clip: list[Piece], episode_frames: int) -> Match:
    sources = np.concatenate([piece.proposal.agreement.sources[piece.inside] for piece in clip])
    likeness = np.concatenate([piece.proposal.agreement.likeness[piece.inside] for piece in clip])
    end = int(sources.max()) + max(1, round(clip[-1].proposal.time_map.speed))
    return Match(
        span=Span(int(sources.min()), min(end, episode_frames)),
        promo_span=Span(clip[0].span.start, clip[-1].span.end),
        similarity=float(np.median(likeness)),
    )
