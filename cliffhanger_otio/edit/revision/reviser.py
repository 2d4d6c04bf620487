"""A cut under revision. A change touches only what it names. Only fitting moves other edges."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property

from ...core.errors import InputError
from ...core.spans import Ints
from ...core.timecode import Span
from ...media.source import Source
from ..assembly.refit import cut_down, refit
from ..assembly.steering import steer
from ..cut import Clip, Cut
from ..finishing import Finishing, unfinished
from ..framing import shots_in
from ..ids import ID_PATTERN, episodes_with, place_of
from ..options import CutOptions
from ..options.durations import Duration
from .joins import new_faults
from .notes import Note, moved_edges, off_slot, quoted, warnings_of
from .places import inserted, natural_place, with_ends
from .recipe import Recipe
from .refinishing import finishing_of
from .rushes import Rushes
from .trimming import trimmed

NAME = re.compile(rf"(?:([0-9]{{1,4}}):)?({ID_PATTERN})")
_ALTERNATIVES, _CONSIDERED = 6, 60


class Reviser:
    """A change returns what it has to say. One that raises `InputError` has changed nothing.

    Places count from 1, and episodes, as positions in `episodes`, from 0.
    """

    def __init__(self, cut: Cut, recipe: Recipe, rank: Callable[[Recipe], list[Rushes]]) -> None:
        self.cut, self.recipe, self._rank = cut, recipe, rank

    @cached_property
    def episodes(self) -> list[Rushes]:
        """Each episode's ranking and transcript. The first use analyses, or reads the cache."""
        return self._rank(self.recipe)

    @cached_property
    def finishing(self) -> Finishing:
        """Its board and its music, which each change lays again."""
        return finishing_of(self.cut)

    @property
    def slot_frames(self) -> int | None:
        return self.cut.clock.frames_in(self.recipe.slot_s) if self.recipe.slot_s else None

    @property
    def excess_frames(self) -> int:
        """How much longer than its slot it is: negative if shorter, and 0 with no slot."""
        return self.cut.frames - (self.slot_frames or self.cut.frames)

    def drop(self, name: str) -> list[Note]:
        """A clip, or a cover, which uncovers the picture under it."""
        if self._find(name) is None and (notes := self._uncover(name)):
            return notes
        index = self._index(name, to_change=True)
        clips = list(self.cut.clips)
        clip = clips.pop(index)
        if not clips:
            raise InputError(f"{clip.id} is the cut's only clip. Add another first, or swap it.")
        self._set(clips, dropping=[clip])
        return [Note(f"Dropped {quoted(clip)}.")]

    def add(self, name: str, place: int | None = None) -> list[Note]:
        """A clip by its id. One that was dropped comes back as it was."""
        return self._insert(self._named(name, self.cut.clips), place)

    def add_range(self, span: Span, episode: int = 0, place: int | None = None) -> list[Note]:
        """Exactly those frames, locked."""
        clip = self._piece(span, episode, self.cut.clips)
        return self._insert(clip, place) + self.episodes[episode].lines_cut_by(span, clip)

    def swap(self, name: str, new: str | tuple[Span, int]) -> list[Note]:
        """Put another clip in its place: an id, or frames and their episode."""
        index = self._index(name, to_change=True)
        clips = list(self.cut.clips)
        old = clips.pop(index)
        if isinstance(new, str) and (other := self._find(new)) is not None:
            return self._exchange(index, other)
        clip = self._named(new, clips) if isinstance(new, str) else self._piece(*new, clips)
        clips.insert(index, replace(clip, role=old.role))
        self._set(clips, dropping=[old])
        return [Note(f"Swapped {quoted(old)} for {quoted(clip)}."), *warnings_of(clip)]

    def move(self, name: str, place: int) -> list[Note]:
        index = self._index(name, to_change=True)
        clips = list(self.cut.clips)
        self._check_place(place, len(clips))
        clip = clips.pop(index)
        if place != index + 1:
            self._set(inserted(clip, place - 1, clips))
        return [Note(f"Moved {quoted(clip)} from place {index + 1} to {place}.")]

    def trim(self, name: str, span: Span) -> list[Note]:
        """To exactly those frames of its episode. It keeps its id, and is locked."""
        index = self._index(name, to_change=True)
        old = self.cut.clips[index]
        rushes = self.rushes_of(old)
        self._check_span(span, rushes)
        if not span.overlap(old.span):
            start, end = map(old.source.clock.timecode, old.span)
            raise InputError(
                f"{old.id} runs from {start} to {end} of its episode, and the trim keeps none of "
                "it. Give times in the episode, and not in the cut."
            )
        clip = replace(rushes.retold(trimmed(old, span)), locked=True)
        self._replace(index, clip)
        how = moved_edges(old.span, clip) or "has those frames already"
        said = Note(f"{quoted(clip)} {how}. It is locked.")
        return [said, *warnings_of(clip, old), *rushes.lines_cut_by({*span} - {*old.span}, clip)]

    def trim_lines(self, name: str, *, start: int = 0, end: int = 0) -> list[Note]:
        """Move each edge later by so many lines, or earlier if negative, with clean edges."""
        clip = self.clip(name)
        return self.trim(name, self.rushes_of(clip).by_lines(clip.span, start, end))

    def lock(self, name: str, locked: bool = True) -> list[Note]:
        index = self._index(name, to_change=True)
        self._replace(index, clip := replace(self.cut.clips[index], locked=locked))
        return [Note(f"{'Locked' if locked else 'Unlocked'} {quoted(clip)}.")]

    def set_duration(self, length: float | str, *, keep: Collection[str | None] = ()) -> list[Note]:
        """Give it a slot, and fit it. A shorter one is a cut-down that spares the ids in `keep`."""
        self._check_revisable()
        seconds = Duration.of(length).seconds_at(self.cut.format.rate)
        frames = self.cut.clock.frames_in(seconds)
        room, clips = self._room(frames), self.cut.clips
        is_new, kept = frames != self.slot_frames, list(clips)
        if frames < min(self.cut.frames, self.slot_frames or self.cut.frames):
            wanted = [replace(clip, locked=clip.locked or clip.id in keep) for clip in clips]
            names = {clip.id for clip in self._fitted(cut_down, wanted, room)}
            kept = [clip for clip in clips if clip.id in names]
            if not kept:
                raise InputError(f"None of its clips fits into {seconds:g} s. Trim one first.")
        gone = [clip for clip in clips if clip not in kept]
        self.recipe = replace(self.recipe, slot_s=seconds)
        self._set(with_ends(kept) if gone else kept, sparing=gone)
        notes = [Note(f"The cut-down leaves out {quoted(clip)}.") for clip in gone]
        return notes + self.fit(to_beats=is_new)

    def fit(self, *, to_beats: bool = False) -> list[Note]:
        """Meet the slot by moving unlocked edges. If they cannot, none moves.

        With `to_beats`, they move to the music's beats even if the length is right.
        """
        if not (self.excess_frames or (to_beats and self.cut.music)):
            return []
        room = self._room(self.slot_frames or self.cut.frames)
        clips = self._fitted(refit, self.cut.clips, room)
        if self._frames_of(clips) != room:
            return self.length_notes(was_tried=True)
        notes = self._moves(clips, "the slot" if self.excess_frames else "the music")
        self._set(clips)
        return notes

    def refinish(self, finishing: Finishing) -> None:
        """Lay this board and this music in place of its own."""
        self._check_revisable()
        if self.slot_frames:
            finishing.room(self.slot_frames, self.cut.format)
        cut = finishing.apply(self.cut, self.slot_frames, self.shots_of)
        finishing.reframing.check([cut])
        self.cut, self.finishing = cut, finishing

    def length_notes(self, *, was_tried: bool = False) -> list[Note]:
        """By how much it misses its slot, if it does."""
        slot_s, excess = self.recipe.slot_s, self.excess_frames
        return (
            [off_slot(self.cut, excess, slot_s, was_tried=was_tried)] if slot_s and excess else []
        )

    def faults_since(self, before: Cut) -> list[Note]:
        """The jumps and the repeated frames that changes have made."""
        return list(new_faults(before, self.cut, self.rushes_of))

    def alternatives(self, name: str, count: int = _ALTERNATIVES) -> list[Clip]:
        """Good clips of its kind and about its length, which are unused and safe. Best first."""
        clip, offers = self.clip(name), []
        barred = (*self.cut.clips, *self._covers, *self.recipe.dropped)
        said = {other.text for other in barred if other.text}
        rate = self.cut.format.rate
        for rushes, ruled_out in zip(self.episodes, self._dropped_in_draft(), strict=True):
            spans = _spans(barred, rushes.origin.source) + ruled_out
            for segment in rushes.ranking.candidates[: _CONSIDERED + len(barred)]:
                is_used = segment.text in said or any(map(segment.span.overlap, spans))
                if not (is_used or rushes.ranking.guarded[segment.span.slice].any()):
                    offers.append(self._distinct(rushes.clip_of(segment), rushes))

        def merit(offer: Clip) -> float:
            shorter, longer = sorted((offer.length_at(rate), clip.length_at(rate)))
            is_alike = bool(offer.text) == bool(clip.text)
            return float((offer.score or 0) * (shorter / longer) ** 0.25 * (1 if is_alike else 0.7))

        return sorted(offers, key=merit, reverse=True)[:count]

    def clip(self, name: str) -> Clip:
        """The one in the cut that has that id, or that holds its line."""
        return self.cut.clips[self._index(name)]

    def rushes_of(self, clip: Clip) -> Rushes:
        return next(each for each in self.episodes if each.origin.source == clip.source)

    def shots_of(self, source: Source) -> Ints:
        return shots_in(next(e.episode for e in self.episodes if e.origin.source == source))

    def knows(self, name: str) -> bool:
        known = (*self.cut.clips, *self.recipe.dropped, *self.cut.runners_up)
        return self._find(name, known) is not None or bool(self.episodes_with(name))

    def episodes_with(self, name: str) -> list[int]:
        """Those that an id fits: nearly always one, or none."""
        number, plain = _parsed(name)
        fitting = episodes_with(plain, [each.episode for each in self.episodes])
        return [n for n in fitting if number in (None, n)]

    def locate(self, name: str) -> tuple[int, Span]:
        """The episode of an id, and the frames of its line."""
        fitting, plain = self.episodes_with(name), _parsed(name)[1]
        if not fitting:
            raise InputError(
                f"{name}: this id is from none of the cut's episodes. Take one from `rank` or "
                "`find`, and if it is of another episode, name that with --media."
            )
        if len(fitting) > 1:
            choices = " or ".join(f"{n + 1}:{plain}" for n in fitting)
            raise InputError(f"{name}: this id fits several episodes. Give {choices}.")
        place = place_of(plain, self.episodes[fitting[0]].episode)
        assert place
        return fitting[0], place

    @property
    def _covers(self) -> list[Clip]:
        return [cover.picture for clip in self.cut.clips for cover in clip.covers]

    def _dropped_in_draft(self) -> list[list[Span]]:
        rankings = [each.ranking for each in self.episodes]
        try:
            return [s.ruled_out for s in steer(rankings, CutOptions(drop=self.recipe.cut.drop))]
        except InputError:  # The names no longer fit, as episodes were added or conformed.
            return [[] for _ in rankings]

    def _find(self, name: str, among: Sequence[Clip] | None = None) -> int | None:
        """The index of the one clip with that id."""
        number, plain = _parsed(name)
        sources = [origin.source for origin in self.recipe.origins]
        found = [
            index
            for index, clip in enumerate(self.cut.clips if among is None else among)
            if clip.plain_id == plain and number in (None, sources.index(clip.source))
        ]
        return found[0] if len(found) == 1 else None

    def _index(self, name: str, *, to_change: bool = False) -> int:
        if to_change:
            self._check_revisable()
        index = self._find(name)
        if index is None and self.episodes_with(name):
            index = self._holding(*self.locate(name), self.cut.clips)
        if index is None:
            ids = ", ".join(clip.id or "?" for clip in self.cut.clips)
            raise InputError(f"{name} is not in the cut, whose clips are {ids}.")
        return index

    def _holding(self, episode: int, place: Span, clips: Sequence[Clip]) -> int | None:
        source = self.episodes[episode].origin.source
        holds = (c.source == source and 2 * c.span.overlap(place) > place.frames for c in clips)
        return next((index for index, is_held in enumerate(holds) if is_held), None)

    def _named(self, name: str, others: Sequence[Clip]) -> Clip:
        self._check_revisable()
        if self._find(name, others) is not None:
            raise InputError(f"{name} is in the cut already. Move or trim it instead.")
        known = (*self.recipe.dropped, *self.cut.runners_up)
        if (index := self._find(name, known)) is not None:
            clip = known[index]
            if not any(c.source == clip.source and c.span.overlap(clip.span) for c in others):
                return clip
        episode, place = self.locate(name)
        if (index := self._holding(episode, place, others)) is not None:
            raise InputError(f"{name} is in the cut already, as part of {others[index].id}.")
        rushes = self.episodes[episode]
        taken = [other.span for other in others if other.source == rushes.origin.source]
        return self._unused(self._distinct(rushes.named(_parsed(name)[1], taken), rushes), others)

    def _piece(self, span: Span, episode: int, others: Sequence[Clip]) -> Clip:
        self._check_revisable()
        rushes = self.episodes[episode]
        self._check_span(span, rushes)
        clip = replace(self._distinct(rushes.piece(span), rushes), locked=True)
        return self._unused(clip, others)

    def _distinct(self, clip: Clip, rushes: Rushes) -> Clip:
        """With its episode's number, where its id would fit another too."""
        if len(self.episodes) > 1 and len(self.episodes_with(clip.id or "")) > 1:
            return replace(clip, id=f"{self.episodes.index(rushes) + 1}:{clip.id}")
        return clip

    def _unused(self, clip: Clip, others: Sequence[Clip]) -> Clip:
        if any(other.id == clip.id for other in others):
            raise InputError(f"That starts with {clip.id}, which is in the cut. Trim it instead.")
        return clip

    def _insert(self, clip: Clip, place: int | None) -> list[Note]:
        clips = self.cut.clips
        if place is None:
            place = 1 + natural_place(clip, clips, [o.source for o in self.recipe.origins])
        self._check_place(place, len(clips) + 1)
        self._set(inserted(clip, place - 1, clips))
        return [Note(f"Added {quoted(clip)} at place {place}."), *warnings_of(clip)]

    def _uncover(self, name: str) -> list[Note]:
        for index, clip in enumerate(self.cut.clips):
            found = self._find(name, [cover.picture for cover in clip.covers])
            if found is not None:
                covers = clip.covers[:found] + clip.covers[found + 1 :]
                self._replace(index, replace(clip, covers=covers))
                return [Note(f"Took the cover {name} off {quoted(clip)}.")]
        return []

    def _exchange(self, first: int, second: int) -> list[Note]:
        clips = list(self.cut.clips)
        one, other = clips[first], clips[second]
        clips[first], clips[second] = replace(other, role=one.role), replace(one, role=other.role)
        self._set(clips)
        return [Note(f"{quoted(one)} and {quoted(other)} changed places.")]

    def _replace(self, index: int, clip: Clip) -> None:
        self._set([*self.cut.clips[:index], clip, *self.cut.clips[index + 1 :]])

    def _set(
        self, clips: Sequence[Clip], *, dropping: Sequence[Clip] = (), sparing: Sequence[Clip] = ()
    ) -> None:
        """`dropping` were turned down. `sparing` merely have no room, and become runners-up."""

        def is_unused(other: Clip) -> bool:
            return not any(
                c.id == other.id or (c.source == other.source and c.span.overlap(other.span))
                for c in clips
            )

        spare, cut = tuple(filter(is_unused, (*sparing, *self.cut.runners_up))), self.cut
        is_retimed = [(c.source, c.span) for c in clips] != [(c.source, c.span) for c in cut.clips]
        changed = replace(
            unfinished(cut) if is_retimed else cut, clips=tuple(clips), runners_up=spare
        )
        self.cut = self._finished(changed) if is_retimed else changed
        names = {clip.id for clip in (*clips, *dropping)}
        earlier = (clip for clip in self.recipe.dropped if clip.id not in names)
        self.recipe = replace(self.recipe, dropped=(*earlier, *dropping))

    def _finished(self, cut: Cut) -> Cut:
        return self.finishing.apply(cut, self.slot_frames, self.shots_of)

    def _room(self, frames: int) -> int:
        return self.finishing.room(frames, self.cut.format)

    def _fitted(
        self, how: Callable[..., list[Clip]], clips: Sequence[Clip], room: int
    ) -> list[Clip]:
        barred = (*self.recipe.dropped, *self._covers)
        leeways = [self.rushes_of(clip).leeway(clip, _spans(barred, clip.source)) for clip in clips]
        shape = self.cut.format
        beats = self.finishing.beats(room + self.finishing.board_frames(shape), shape)
        return how(clips, leeways, room, shape.rate, beats)

    def _frames_of(self, clips: Sequence[Clip]) -> int:
        return sum(clip.length_at(self.cut.format.rate) for clip in clips)

    def _moves(self, clips: Sequence[Clip], goal: str) -> list[Note]:
        before = {clip.id: clip.span for clip in self.cut.clips}
        return [
            Note(f"To fit {goal}, {clip.id} {moved_edges(before[clip.id], clip)}.")
            for clip in clips
            if clip.span != before[clip.id]
        ]

    def _check_revisable(self) -> None:
        if self.cut.marked:
            raise InputError(
                "This is a whole episode with markers, which can be exported but not revised. "
                "Draft it without --layout markers."
            )

    @staticmethod
    def _check_place(place: int, count: int) -> None:
        if not 1 <= place <= count:
            raise InputError(f"There is no place {place} in the cut. Give one from 1 to {count}.")

    @staticmethod
    def _check_span(span: Span, rushes: Rushes) -> None:
        source = rushes.origin.source
        said = "-".join(map(source.clock.timecode, span))
        if not 0 <= span.start < span.end <= min(source.frames, rushes.episode.frames):
            raise InputError(f"{said} is empty, or is not inside {rushes.episode.path.name}.")
        rushes.check_allowed(span, said)


def _spans(clips: Sequence[Clip], source: Source) -> list[Span]:
    return [clip.span for clip in clips if clip.source == source]


def _parsed(name: str) -> tuple[int | None, str]:
    """The episode, if that is given, and the id as it is printed."""
    match = NAME.fullmatch(name.strip())
    if not match:
        raise InputError(f"{name}: this names no clip. Give an id, such as L12kq.")
    return int(match[1]) - 1 if match[1] else None, match[2].capitalize()
