"""Laying the chosen segments out as a promo, a list, a selects reel, or a marked episode."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...core.errors import InputError
from ...core.progress import log
from ...core.spans import Ints
from ...core.timecode import Span, nominal, to_frames
from ...media.source import Source
from ..cut import Clip, Cover, Curves, Cut, Format, Role
from ..finishing import Finishing
from ..framing import shots_in
from ..held_cues import quotable_cues
from ..ids import clip_id, episodes_with
from ..options import RUNNERS_UP, CutOptions
from ..options.durations import Duration
from ..ranking import Ranking
from ..structure.covers import Cutaway, choose_covers, jumps_left
from ..structure.timing import Slot, Spans
from ..structure.versions import promos
from .selection import Contender, in_order, shortlist

_DEFAULT_HANDLES_S = 1
_SELECTS_FOR_EACH_CLIP = 2


def assemble(
    name: str,
    rankings: Sequence[Ranking],
    sources: Sequence[Source],
    options: CutOptions,
    finishing: Finishing | None = None,
) -> Cut:
    """`sources` holds the file to link to for each ranking."""
    finishing = finishing or Finishing()
    if duration := options.duration:
        return assemble_versions({duration: name}, rankings, sources, options, finishing)[0]
    assembly = _Assembly(rankings, sources, options)
    return finishing.apply(assembly.listing(name), None, assembly.shots_of)


def assemble_versions(
    names: dict[Duration, str],
    rankings: Sequence[Ranking],
    sources: Sequence[Source],
    options: CutOptions,
    finishing: Finishing,
) -> list[Cut]:
    """A promo for each duration, in the order given. Each shorter one is a cut-down."""
    assembly, shape = _Assembly(rankings, sources, options), Format.of(sources[0])
    lengths = {duration: slot_frames(duration, shape) for duration in sorted(names, reverse=True)}
    slots = [
        Slot(finishing.room(frames, shape), shape.rate, finishing.beats(frames, shape))
        for frames in lengths.values()
    ]
    cuts, approved = {}, None
    versions = promos(assembly.pool, slots, options.order or "promo")
    for duration, slot, spans in zip(lengths, slots, versions, strict=True):
        assembly.check_filled(spans, slot, duration)
        chosen = [clip for bite, span in spans.items() for clip in bite.as_clips(span)]
        covers = (
            choose_covers(chosen, assembly.contenders, slot, approved) if options.covers else {}
        )
        approved = [(chosen[place].ranking, cover.picture) for place, cover in covers.items()]
        used = [part for bite in spans for part in bite.parts]
        cut = assembly.promo(names[duration], chosen, covers, used)
        cuts[duration] = finishing.apply(cut, lengths[duration], assembly.shots_of)
    return [cuts[duration] for duration in names]


def slot_frames(duration: Duration, shape: Format) -> int:
    return shape.clock.frames_in(duration.seconds_at(shape.rate))


def end_to_end(name: str, clips: Sequence[Clip], sources: Sequence[Source]) -> Cut:
    """Clips as they are. Those that share an id are told apart by their place in `sources`."""
    uses = Counter(clip.id for clip in clips)
    distinct = (_numbered(c, sources.index(c.source)) if uses[c.id] > 1 else c for c in clips)
    return Cut(name=name, clips=tuple(distinct))


class _Assembly:
    def __init__(
        self, rankings: Sequence[Ranking], sources: Sequence[Source], options: CutOptions
    ) -> None:
        self._rankings, self._sources, self._options = rankings, sources, options
        self.contenders = shortlist(rankings, options)
        top = rankings[0].options.top
        self.pool = [c for n, c in enumerate(self.contenders) if not top or n < top or c.kept]

    def shots_of(self, source: Source) -> Ints:
        return shots_in(self._rankings[self._sources.index(source)].episode)

    def listing(self, name: str) -> Cut:
        """The best few, with no slot to meet."""
        options, chosen = self._options, self._best_few()
        cut, spare = self._whole_episodes(name), self._runners_up(chosen)
        if options.layout == "markers":
            return replace(cut, marked=tuple(map(self._clip, chosen)), marked_runners_up=spare)
        handles_s = _DEFAULT_HANDLES_S if options.handles_s is None else options.handles_s
        clips = (self._clip(each, handles_s * options.is_selects) for each in chosen)
        return replace(cut, clips=tuple(clips), runners_up=spare)

    def promo(
        self,
        name: str,
        chosen: Sequence[Contender],
        covers: dict[int, Cutaway],
        used: Iterable[Contender],
    ) -> Cut:
        # A master may end a few frames before the proxy that was analysed.
        ends = [self._sources[each.episode_number].frames for each in chosen]
        covers = {place: c for place, c in covers.items() if c.under.end <= ends[place]}
        clips = [
            replace(
                self._clip(each),
                role=_role(place, len(chosen)),
                covers=(self._cover(each, covers[place]),) if place in covers else (),
            )
            for place, each in enumerate(chosen)
        ]
        for place in jumps_left(chosen, covers):
            message = "The cut from %s to %s may look like a jump. Drop one, or cover it by hand."
            log.warning(message, clips[place].id, clips[place + 1].id)
        return replace(
            self._whole_episodes(name), clips=tuple(clips), runners_up=self._runners_up(used)
        )

    def check_filled(self, spans: Spans, slot: Slot, duration: Duration) -> None:
        short, seconds = slot.shortfall(spans), duration.seconds_at(slot.rate)
        if not spans or short < 0:
            what = "the kept clips do not fit" if self.pool[0].kept else "no whole clip fits"
            path = self._sources[0].path
            raise InputError(f"{path}: {what} into {seconds:g} s. Raise --duration.")
        if short:
            log.warning(
                "The material cannot fill %g s: the cut is %d frames short, at %.1f s. %s",
                *(seconds, short, seconds - short / nominal(slot.rate)),
                "Add episodes, or lower --spoiler-guard."
                if sum(len(bite.parts) for bite in spans) == len(self.pool)
                else "No set of whole lines adds up to it.",
            )

    def _best_few(self) -> list[Contender]:
        first, contenders, order = self._rankings[0], self.contenders, self._options.order
        frames = sum(ranking.episode.frames for ranking in self._rankings)
        count = first.how_many([each.segment for each in contenders], frames)
        if self._options.is_selects and first.options.top is None:
            count *= _SELECTS_FOR_EACH_CLIP
        chosen = contenders[: max(count, sum(each.kept for each in contenders))]
        return in_order(chosen, order or "story")

    def _whole_episodes(self, name: str) -> Cut:
        sources = self._sources
        curves = tuple(
            Curves(source, {"fused": ranking.curve, **ranking.scores.streams})
            for ranking, source in zip(self._rankings, sources, strict=True)
        )
        whole = tuple(Clip(source=source, span=Span(0, source.frames)) for source in sources)
        return Cut(name=name, format=Format.of(sources[0]), clips=whole, curves=curves)

    def _runners_up(self, used: Iterable[Contender]) -> tuple[Clip, ...]:
        taken, count = set(used), self._options.runners_up
        spare = [each for each in self.contenders if each not in taken]
        return tuple(map(self._clip, spare[: RUNNERS_UP if count is None else count]))

    def _clip(self, contender: Contender, handles_s: float = 0) -> Clip:
        ranking, (start, end), bounds = contender.ranking, contender.span, contender.bounds
        source = self._sources[contender.episode_number]
        handle = to_frames(handles_s, source.rate)
        span = Span(max(start - handle, bounds.start), min(end + handle, bounds.end))
        span, moment = span.inside(source.frames), contender.span.inside(source.frames)
        clip = contender.segment.clip(source, quotable_cues(ranking.episode, span, ranking.allowed))
        handles = moment.start - span.start, span.end - moment.end
        clip = replace(clip, span=span, handles=handles, reach=ranking.reach(span))
        return self._distinct(clip, contender)

    def _cover(self, under: Contender, cover: Cutaway) -> Cover:
        source = self._sources[under.episode_number]
        name = clip_id(under.ranking.episode, cover.picture, cover.picture.start)
        picture = Clip(source=source, span=cover.picture.inside(source.frames), id=name)
        return Cover(self._distinct(picture, under), cover.under.start - under.span.start)

    def _distinct(self, clip: Clip, contender: Contender) -> Clip:
        episodes = [ranking.episode for ranking in self._rankings]
        is_vague = len(episodes_with(clip.id or "", episodes)) > 1
        return _numbered(clip, contender.episode_number) if is_vague else clip


def _numbered(clip: Clip, episode_number: int) -> Clip:
    return replace(clip, id=f"{episode_number + 1}:{clip.id}")


def _role(place: int, count: int) -> Role:
    return "button" if place == count - 1 else "build" if place else "hook"
