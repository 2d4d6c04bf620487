"""An episode as a store of clips: by id, by range, and with the room that each has to move."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.errors import InputError
from ...core.spans import Mask, hull, runs, to_mask
from ...core.timecode import Span, to_frames
from ..candidates.edges import FLASH_S, Edges, Leeway, Rules
from ..candidates.flags import flags_of
from ..candidates.placing import spoken_spans
from ..candidates.segment import Segment
from ..cut import Clip
from ..held_cues import cues_starting_in, quotable_cues
from ..ids import clip_id, line_id, place_of
from ..ranking import Ranking
from ..usable.material import intact_frames
from .notes import Note
from .recipe import Origin

_NEARBY_S = 40
"""How far from a line its clip is looked for."""


@dataclass(frozen=True, kw_only=True)
class TranscriptLine:
    """A row of the transcript."""

    id: str
    span: Span
    text: str
    score: float
    spoiler: bool
    is_ruled_out: bool


class Rushes:
    def __init__(self, origin: Origin, ranking: Ranking) -> None:
        self.origin, self.ranking, self.episode = origin, ranking, ranking.episode
        self._by_id = {segment.id: segment for segment in ranking.candidates}
        self._made: dict[str, tuple[Segment, Leeway]] = {}

    @cached_property
    def transcript(self) -> list[TranscriptLine]:
        episode, ranking = self.episode, self.ranking
        return [
            TranscriptLine(
                id=line_id(episode, index),
                span=span,
                text=episode.cues[index].text,
                score=float(ranking.scores.cues[index]),
                spoiler=bool(ranking.spoilers[span.slice].any()),
                is_ruled_out=not ranking.allowed[span.slice].all(),
            )
            for index, span in enumerate(spoken_spans(episode))
        ]

    def has(self, name: str) -> bool:
        return place_of(name, self.episode) is not None

    def named(self, name: str, taken: Sequence[Span]) -> Clip:
        """The clip at an id of this episode, with clean edges that keep out of `taken`."""
        name, place = name.capitalize(), place_of(name, self.episode)
        assert place
        segment = self._by_id.get(name)
        if segment is None or any(segment.span.overlap(span) for span in taken):
            self.check_allowed(place, name)
            segment = self._make(name, taken) or self.ranking.named(name)
        if segment is None or any(segment.span.overlap(span) for span in taken):
            start, end = map(self.origin.source.clock.timecode, place)
            raise InputError(
                f"No clean clip can be cut at {name}. Give it as a range, such as {start}-{end}."
            )
        return self.clip_of(segment)

    def clip_of(self, segment: Segment) -> Clip:
        lines = quotable_cues(self.episode, segment.span, self.ranking.allowed)
        clip = segment.clip(self.origin.source, lines)
        return replace(clip, reach=self.ranking.reach(clip.span))

    def piece(self, span: Span) -> Clip:
        """Exactly those frames."""
        name = clip_id(self.episode, span, span.start)
        score = float(self.ranking.curve[span.slice].mean())
        clip = Clip(source=self.origin.source, span=span, id=name, score=score)
        return self.retold(replace(clip, reasons=self.ranking.reasons(span)))

    def retold(self, clip: Clip) -> Clip:
        """With the words and warnings of the frames that it now has."""
        lines = quotable_cues(self.episode, clip.span, self.ranking.allowed)
        spoiler = bool(self.ranking.spoilers[clip.span.slice].any())
        text, flags = " ".join(cue.text for cue in lines), flags_of(self.episode, clip.span)
        reach = self.ranking.reach(clip.span)
        return replace(clip, lines=lines, text=text, spoiler=spoiler, flags=flags, reach=reach)

    def lines_cut_by(self, edges: Iterable[int], clip: Clip) -> list[Note]:
        return [
            Note(f'An edge of {clip.id} falls inside the line {line.id} "{line.text}".', True)
            for edge in sorted(edges)
            for line in self.transcript
            if line.span.start < edge < line.span.end
        ]

    def check_allowed(self, span: Span, said: str) -> None:
        if (barred := np.flatnonzero(~self.ranking.allowed[span.slice])).size:
            frame = span.start + int(barred[0])
            is_intact = intact_frames(self.episode)[frame]
            cause = (
                "the draft ruled that out with --skip or --avoid" if is_intact else "it is damaged"
            )
            raise InputError(
                f"{said}: this takes in {self.origin.source.clock.timecode(frame)} of "
                f"{self.episode.path.name}, and {cause}. Keep clear of it, or draft again."
            )

    def leeway(self, clip: Clip, taken: Iterable[Span]) -> Leeway | None:
        """Where its edges may go without meeting what is guarded, ruled out or `taken`."""
        if clip.locked or not (leeway := self._leeway(clip)):
            return None
        leeway = self._with_wordless_ends(leeway, clip.span)
        barred = self.ranking.guarded | ~self.ranking.allowed | to_mask(taken, self.episode.frames)
        before = np.flatnonzero(barred[: clip.span.start]).max(initial=-1)
        after = np.flatnonzero(barred[clip.span.end :]).min(initial=self.episode.frames)
        end = min(clip.span.end + int(after), self.origin.source.frames)
        return leeway.within(Span(int(before) + 1, end))

    def by_lines(self, span: Span, start: int, end: int) -> Span:
        """With each edge so many lines later. One that moves gets a draft's air."""
        cues = cues_starting_in(self.episode, span)
        first, last = cues.start + start, cues.stop - 1 + end
        if not 0 <= first <= last < len(self.episode.cues):
            raise InputError("There is no such line to trim to. Trim by frames instead.")
        clean = self.around(range(first, last + 1))
        return Span(clean.start if start else span.start, clean.end if end else span.end)

    def around(self, cues: range) -> Span:
        """The clean edges of a clip that holds just those cues."""
        leeway = self._leeway_around(cues)
        return (leeway and leeway.best()) or self._speech_of(cues)

    def _leeway(self, clip: Clip) -> Leeway | None:
        name, cues = clip.plain_id, cues_starting_in(self.episode, clip.span)
        if self._is_same(self._by_id.get(name), clip):
            return self.ranking.leeways[name]
        if cues:
            return self._leeway_around(cues)
        if self.has(name) and name not in self._made:
            self._make(name, ())
        segment, leeway = self._made.get(name, (None, None))
        return leeway if self._is_same(segment, clip) else None

    def _with_wordless_ends(self, leeway: Leeway, span: Span) -> Leeway:
        """A joined clip runs on past its lead's leeway. There its edges move as a picture's do."""
        pieces = [
            Span(span.start + start, span.start + end)
            for start, end in runs(self._edges.wordless[span.slice])
        ]
        if not pieces:
            return leeway
        starts, ends, first, last = leeway.starts, leeway.ends, pieces[0], pieces[-1]
        if first.start == span.start and not (starts <= span.start).any():
            starts = np.union1d(starts, self._edges.around_picture(first, self._offered).starts)
        if last.end == span.end and not (ends >= span.end).any():
            ends = np.union1d(ends, self._edges.around_picture(last, self._offered).ends)
        return replace(leeway, starts=starts, ends=ends)

    @cached_property
    def _offered(self) -> Mask:
        """The frames that any candidate may take."""
        reach = (self.ranking.leeways[name].widest for name in self._by_id)
        return to_mask(reach, self.episode.frames) & self.ranking.allowed

    def _leeway_around(self, cues: range) -> Leeway | None:
        speech, allowed = self._speech_of(cues), self.ranking.allowed
        flashes_s = FLASH_S, Rules.least_flash_s, 0
        leeways = (self._edges.around_lines(speech, allowed, flash_s) for flash_s in flashes_s)
        return next((leeway for leeway in leeways if leeway.best()), None)

    def _speech_of(self, cues: range) -> Span:
        """With any unsubtitled words that belong to their thought."""
        start, end = hull(spoken_spans(self.episode)[cues.start : cues.stop])
        for line in filter(Span(start, end).overlap, self._edges.lines):
            if set(cues_starting_in(self.episode, line)) <= set(cues):
                start, end = min(start, line.start), max(end, line.end)
        return Span(start, end)

    @cached_property
    def _edges(self) -> Edges:
        longest = to_frames(self.ranking.options.lengths_s[1], self.episode.rate)
        rules = Rules(shortest=1, longest=longest, longest_cue=self.episode.frames)
        return Edges(self.episode, rules)

    def _is_same(self, segment: Segment | None, clip: Clip) -> bool:
        return bool(
            segment
            and segment.span.overlap(clip.span)
            and [*cues_starting_in(self.episode, segment.span)]
            == [*cues_starting_in(self.episode, clip.span)]
        )

    def _make(self, name: str, taken: Sequence[Span]) -> Segment | None:
        place, reach = place_of(name, self.episode), to_frames(_NEARBY_S, self.episode.rate)
        assert place
        far = Span(0, place.start - reach), Span(place.end + reach, self.episode.frames)
        try:
            ranking = self.ranking.with_candidate(name, clear_of=[*far, *taken])
        except InputError:
            return None
        holder = self.ranking.named(name)
        segment = ranking.candidates[-1]
        segment = replace(segment, rank=holder.rank) if holder else segment
        self._made[name] = segment, ranking.leeways[name]
        return segment
