"""Laying the chosen segments out as a cut, a selects reel, or the whole episode with markers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...core.progress import log
from ...core.timecode import Span, frames_at, nominal, to_frames
from ...media.source import Source
from ..cut import Clip, Curves, Cut, Marker, Placed
from ..options import RUNNERS_UP, CutOptions
from ..ranking import Ranking
from .duration import fit
from .selection import Pick, shortlist

_DEFAULT_HANDLES_S = 1
_SELECTS_FOR_EACH_CLIP = 2


def assemble(
    name: str, rankings: Sequence[Ranking], sources: Sequence[Source], options: CutOptions
) -> Cut:
    """`sources` holds the file to link to for each ranking."""
    picks = shortlist(rankings, options)
    if options.duration_s:
        top = rankings[0].options.top
        pool = [pick for index, pick in enumerate(picks) if not top or index < top or pick.kept]
        chosen = _fill_slot(pool, sources, options.duration_s)
    else:
        frames = sum(ranking.episode.frames for ranking in rankings)
        count = rankings[0].how_many([pick.candidate for pick in picks], frames)
        if options.is_selects and rankings[0].options.top is None:
            count *= _SELECTS_FOR_EACH_CLIP
        chosen = picks[: max(count, sum(pick.kept for pick in picks))]
    used = {id(pick.candidate) for pick in chosen}
    runners_up = RUNNERS_UP if options.runners_up is None else options.runners_up
    spare = [pick for pick in picks if id(pick.candidate) not in used][:runners_up]

    def clips(some: Iterable[Pick]) -> tuple[Clip, ...]:
        return tuple(_clip(pick, sources[pick.episode_number]) for pick in some)

    curves = tuple(
        Curves(source, {"fused": ranking.curve, **ranking.scores.streams})
        for ranking, source in zip(rankings, sources, strict=True)
    )
    chosen = _ordered(chosen, options)
    moments = clips(chosen)
    if options.layout == "markers":
        whole = tuple(Clip(source=source, span=Span(0, source.frames)) for source in sources)
        cut = Cut(name=name, clips=whole, curves=curves, moments=moments)
        markers = [
            _marker(placed, moment, cut, runner_up=runner_up)
            for placed in cut.track
            for runner_up, group in ((False, moments), (True, clips(spare)))
            for moment in group
            if moment.source is placed.clip.source
        ]
        return replace(cut, markers=tuple(sorted(markers, key=lambda marker: marker.span)))
    if options.is_selects:
        handles_s = _DEFAULT_HANDLES_S if options.handles_s is None else options.handles_s
        chosen = [_with_handles(pick, handles_s) for pick in chosen]
    cut = reel(name, moments, like=sources[0], with_handles=clips(chosen))
    return replace(cut, runners_up=clips(spare), curves=curves)


def reel(
    name: str, moments: Sequence[Clip], *, like: Source, with_handles: Sequence[Clip] = ()
) -> Cut:
    """Moments end to end, each under a marker that leaves out its handles."""
    cut = Cut(name=name, clips=tuple(with_handles or moments), like=like, moments=tuple(moments))
    pairs = zip(cut.track, moments, strict=True)
    return replace(cut, markers=tuple(_marker(placed, moment, cut) for placed, moment in pairs))


def _fill_slot(picks: Sequence[Pick], sources: Sequence[Source], duration_s: float) -> list[Pick]:
    rate = sources[0].rate
    frames = sources[0].clock.frames_in(duration_s)
    chosen = fit(picks, frames, rate)
    if not chosen:
        what = "the kept clips do not fit" if picks[0].kept else "no whole clip fits"
        raise InputError(f"{sources[0].path}: {what} into {duration_s:g} s. Raise --duration.")
    filled = sum(frames_at(p.span.frames, p.ranking.episode.rate, rate) for p in chosen)
    if filled < frames:
        log.warning(
            "The material cannot fill %g s: the cut is %d frames short, at %.1f s. %s",
            *(duration_s, frames - filled, filled / nominal(rate)),
            "Add episodes, or lower --spoiler-guard."
            if len(chosen) == len(picks)
            else "No set of whole lines adds up to it.",
        )
    return chosen


def _ordered(picks: Sequence[Pick], options: CutOptions) -> list[Pick]:
    if options.order == "story":
        return sorted(picks, key=lambda pick: (pick.episode_number, pick.span))
    by_rank = sorted(picks, key=lambda pick: (-pick.candidate.score, pick.rank))
    return by_rank if options.order == "rank" else by_rank[::-1]


def _clip(pick: Pick, source: Source) -> Clip:
    return replace(pick.ranking.segment(pick.rank), span=pick.span).clip(source)


def _with_handles(pick: Pick, handles_s: float) -> Pick:
    handle = to_frames(handles_s, pick.ranking.episode.rate)
    start, end = pick.span.start - handle, pick.span.end + handle
    return replace(pick, span=Span(max(start, pick.bounds.start), min(end, pick.bounds.end)))


def _marker(placed: Placed, moment: Clip, cut: Cut, *, runner_up: bool = False) -> Marker:
    scale = cut.format.rate / moment.source.rate
    start = placed.record.start + int((moment.span.start - placed.clip.span.start) * scale)
    start = min(start, placed.record.end - 1)
    end = min(start + moment.length_at(cut.format.rate), placed.record.end)
    return Marker(
        span=Span(start, end),
        name=f"#{moment.rank} ({moment.score:.2f}) {moment.text}".strip(),
        note=" | ".join(filter(None, (moment.text, ", ".join(moment.reasons)))),
        colour="blue" if runner_up else "green",
    )
