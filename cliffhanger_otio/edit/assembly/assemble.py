"""Laying the chosen segments out as a cut, a selects reel, or the whole episode with markers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...core.progress import log
from ...core.timecode import Span, nominal, to_frames
from ...media.source import Source
from ..cut import Clip, Curves, Cut, Format
from ..held_cues import quotable_cues
from ..ids import episodes_with
from ..options import RUNNERS_UP, CutOptions
from ..ranking import Ranking
from .duration import fit
from .selection import Contender, shortlist

_DEFAULT_HANDLES_S = 1
_SELECTS_FOR_EACH_CLIP = 2


def assemble(
    name: str, rankings: Sequence[Ranking], sources: Sequence[Source], options: CutOptions
) -> Cut:
    """`sources` holds the file to link to for each ranking."""
    contenders = shortlist(rankings, options)
    chosen = _ordered(_choose(contenders, rankings, sources[0], options), options)
    used = {(each.episode_number, each.segment.id) for each in chosen}
    spare = [each for each in contenders if (each.episode_number, each.segment.id) not in used]
    spare = spare[: RUNNERS_UP if options.runners_up is None else options.runners_up]
    episodes = [ranking.episode for ranking in rankings]

    def clips(some: Iterable[Contender], handles_s: float = 0) -> tuple[Clip, ...]:
        made = []
        for each in some:
            clip = _clip(each, sources[each.episode_number], handles_s)
            is_vague = len(episodes_with(each.segment.id, episodes)) > 1
            made.append(_numbered(clip, each.episode_number) if is_vague else clip)
        return tuple(made)

    curves = tuple(
        Curves(source, {"fused": ranking.curve, **ranking.scores.streams})
        for ranking, source in zip(rankings, sources, strict=True)
    )
    whole = tuple(Clip(source=source, span=Span(0, source.frames)) for source in sources)
    cut = Cut(name=name, format=Format.of(sources[0]), clips=whole, curves=curves)
    if options.layout == "markers":
        return replace(cut, marked=clips(chosen), marked_runners_up=clips(spare))
    handles_s = _DEFAULT_HANDLES_S if options.handles_s is None else options.handles_s
    return replace(
        cut, clips=clips(chosen, handles_s * options.is_selects), runners_up=clips(spare)
    )


def end_to_end(name: str, clips: Sequence[Clip], sources: Sequence[Source]) -> Cut:
    """Clips as they are. Those that share an id are told apart by their place in `sources`."""
    uses = Counter(clip.id for clip in clips)
    distinct = (_numbered(c, sources.index(c.source)) if uses[c.id] > 1 else c for c in clips)
    return Cut(name=name, clips=tuple(distinct))


def _numbered(clip: Clip, episode_number: int) -> Clip:
    return replace(clip, id=f"{episode_number + 1}:{clip.id}")


def _choose(
    contenders: list[Contender], rankings: Sequence[Ranking], first: Source, options: CutOptions
) -> list[Contender]:
    top = rankings[0].options.top
    if options.duration_s:
        pool = [each for n, each in enumerate(contenders) if not top or n < top or each.kept]
        return _fill_slot(pool, first, options.duration_s)
    frames = sum(ranking.episode.frames for ranking in rankings)
    count = rankings[0].how_many([each.segment for each in contenders], frames)
    if options.is_selects and top is None:
        count *= _SELECTS_FOR_EACH_CLIP
    return contenders[: max(count, sum(each.kept for each in contenders))]


def _fill_slot(pool: Sequence[Contender], first: Source, duration_s: float) -> list[Contender]:
    frames = first.clock.frames_in(duration_s)
    chosen = fit(pool, frames, first.rate)
    if not chosen:
        what = "the kept clips do not fit" if pool[0].kept else "no whole clip fits"
        raise InputError(f"{first.path}: {what} into {duration_s:g} s. Raise --duration.")
    filled = sum(each.length_at(first.rate) for each in chosen)
    if filled < frames:
        log.warning(
            "The material cannot fill %g s: the cut is %d frames short, at %.1f s. %s",
            *(duration_s, frames - filled, filled / nominal(first.rate)),
            "Add episodes, or lower --spoiler-guard."
            if len(chosen) == len(pool)
            else "No set of whole lines adds up to it.",
        )
    return chosen


def _ordered(chosen: Sequence[Contender], options: CutOptions) -> list[Contender]:
    if options.order == "story":
        return sorted(chosen, key=Contender.story_order)
    by_rank = sorted(chosen, key=lambda each: (-each.segment.score, each.segment.rank))
    return by_rank if options.order == "rank" else by_rank[::-1]


def _clip(contender: Contender, source: Source, handles_s: float) -> Clip:
    ranking, (start, end), bounds = contender.ranking, contender.span, contender.bounds
    handle = to_frames(handles_s, source.rate)
    span = Span(max(start - handle, bounds.start), min(end + handle, bounds.end))
    span, moment = span.inside(source.frames), contender.span.inside(source.frames)
    clip = contender.segment.clip(source, quotable_cues(ranking.episode, span, ranking.allowed))
    return replace(clip, span=span, handles=(moment.start - span.start, span.end - moment.end))
