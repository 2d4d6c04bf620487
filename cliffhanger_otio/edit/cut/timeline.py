"""The whole cut, and where each of its parts lies on the timeline."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil
from typing import Any, Literal

from ...core.spans import Floats
from ...core.timecode import Clock, Span, to_frames
from ...media.source import Source
from .checks import require
from .clip import Clip
from .finishing import Card, Delivery, Music
from .format import Format

Colour = Literal["green", "blue", "red"]

_OF_FIRST_CLIP = Format(rate=Fraction(0))


@dataclass(frozen=True, kw_only=True)
class Marker:
    """A note on the timeline."""

    span: Span
    """In timeline frames."""
    name: str
    note: str
    colour: Colour


@dataclass(frozen=True)
class Placed:
    """A clip, and the timeline frames that it takes."""

    clip: Clip
    record: Span

    def source_frame(self, frame: int, rate: Fraction) -> int:
        """The source frame on screen at a frame of a timeline of that rate."""
        elapsed = (frame - self.record.start) * self.clip.source.rate / rate
        return self.clip.span.start + int(elapsed)


@dataclass(frozen=True, eq=False)
class Curves:
    """A source's score at each frame: `fused` first, then each stream."""

    source: Source
    streams: Mapping[str, Floats]


@dataclass(frozen=True, kw_only=True)
class Cut:
    """Clips end to end, and then any cards."""

    name: str
    format: Format = _OF_FIRST_CLIP
    clips: tuple[Clip, ...]
    cards: tuple[Card, ...] = ()
    music: tuple[Music, ...] = ()
    runners_up: tuple[Clip, ...] = ()
    """Within reach on disabled tracks above the cut, and never played."""
    marked: tuple[Clip, ...] = ()
    marked_runners_up: tuple[Clip, ...] = ()
    """In the markers layout `clips` are whole episodes, and these two are marked on them."""
    delivery: Delivery = field(default_factory=Delivery)
    curves: tuple[Curves, ...] = field(default=(), repr=False, compare=False)
    """For the review page's charts. They are no decision, so they need not be stored."""

    def __post_init__(self) -> None:
        require(self.clips, "A cut needs at least one clip.")
        if self.format is _OF_FIRST_CLIP:
            object.__setattr__(self, "format", Format.of(self.clips[0].source))
        shape, marked = self.format, self.marked + self.marked_runners_up
        sizes = shape.rate, shape.width, shape.height, shape.pixel_aspect
        require(all(size > 0 for size in sizes), "A cut needs a rate and a frame size.")
        ids = [clip.id for clip in self.clips + self.runners_up + marked if clip.id]
        require(len(set(ids)) == len(ids), "Two clips share an id.")
        whole = {clip.source for clip in self.clips if clip.span.frames == clip.source.frames}
        require(all(c.source in whole for c in marked), "A marked clip needs its whole episode.")
        for card in self.cards:
            is_filled = not card.clip or card.clip.length_at(shape.rate) >= card.frames
            require(is_filled, f"The card {card.name} is longer than its clip.")
        for music in self.music:
            left = to_frames(music.samples / music.sample_rate, shape.rate) - music.start_frame
            require(music.record.frames <= left, f"{music.path} is too short for its place.")
            require(music.record.end <= self.frames, f"{music.path} runs on after the cut.")

    @property
    def clock(self) -> Clock:
        """Record timecode, from one hour."""
        start = "01:00:00;00" if self.format.drop_frame else "01:00:00:00"
        return Clock.starting_at(start, self.format.rate)

    @property
    def frames(self) -> int:
        return self.track[-1].record.end + sum(card.frames for card in self.cards)

    @property
    def sources(self) -> list[Source]:
        """Every file that a picture is taken from, in order of first use."""
        covers = [cover.picture for clip in self.clips for cover in clip.covers]
        boards = [card.clip for card in self.cards if card.clip]
        clips = (*self.clips, *covers, *boards, *self.runners_up)
        return list(dict.fromkeys(clip.source for clip in clips))

    @property
    def moments(self) -> tuple[Clip, ...]:
        """What was chosen: the clips without any handles, or what is marked on whole episodes."""
        return self.marked or tuple(clip.without_handles() for clip in self.clips)

    @property
    def track(self) -> list[Placed]:
        """The clips, on the first video track."""
        return self._end_to_end(self.clips)

    @property
    def card_track(self) -> list[tuple[Card, Span]]:
        """The cards and their record spans, which follow the clips on the first video track."""
        records = _records((card.frames for card in self.cards), self.track[-1].record.end)
        return list(zip(self.cards, records, strict=True))

    @property
    def cover_track(self) -> list[Placed]:
        """The covers, with gaps between them, on the track above the clips."""
        return [self._over(under, *cover) for under in self.track for cover in under.clip.covers]

    @property
    def card_clips(self) -> list[Placed]:
        """As much of each card's clip as plays."""
        placed = []
        for card, record in self.card_track:
            if clip := card.clip:
                frames = ceil(card.frames * clip.source.rate / self.format.rate)
                span = Span(clip.span.start, min(clip.span.start + frames, clip.span.end))
                placed.append(Placed(clip.part(span), record))
        return placed

    def visible(self, under: Placed) -> list[tuple[Placed, Span]]:
        """What is seen of a clip and its covers, in order, each with the frames that it shows."""
        pieces, position = [], under.record.start
        for cover in (self._over(under, *cover) for cover in under.clip.covers):
            start = max(position, cover.record.start)
            pieces += [(under, Span(position, start)), (cover, Span(start, cover.record.end))]
            position = cover.record.end
        pieces.append((under, Span(position, under.record.end)))
        return [(placed, shown) for placed, shown in pieces if shown.frames > 0]

    @property
    def runner_up_tracks(self) -> list[list[Placed]]:
        """Runners-up, best first, stacked so that none makes the timeline longer than the cut."""
        tracks: list[list[Clip]] = []
        room: list[int] = []
        frames = self.frames
        for clip in self.runners_up:
            length = clip.length_at(self.format.rate)
            if length > frames:
                continue
            index = next((i for i, left in enumerate(room) if length <= left), len(room))
            if index == len(room):
                tracks.append([])
                room.append(frames)
            tracks[index].append(clip)
            room[index] -= length
        return [self._end_to_end(clips) for clips in tracks]

    @property
    def listed(self) -> list[Placed]:
        """The rows of a table of the cut: its clips, or what is marked on whole episodes."""
        return self._on_episodes(self.marked) or self.track

    @property
    def markers(self) -> tuple[Marker, ...]:
        """One over each moment that has a rank, id, role or flag, in playing order."""
        chosen = self._on_episodes(self.marked) or [
            self._over(placed, placed.clip.without_handles(), placed.clip.handles[0])
            for placed in self.track
        ]
        markers = [
            _marker(p, "red" if p.clip.cautions else "green")
            for p in chosen
            if p.clip.rank or p.clip.id or p.clip.role or p.clip.cautions
        ]
        markers += [_marker(p, "blue") for p in self._on_episodes(self.marked_runners_up)]
        return tuple(sorted(markers, key=lambda marker: marker.span))

    def to_json(self) -> dict[str, Any]:
        rate = self.format.rate
        return {
            "fps": f"{rate.numerator}/{rate.denominator}",
            "frames": self.frames,
            "clips": [
                {
                    "id": placed.clip.id,
                    "source": str(placed.clip.source.path),
                    "start_frame": placed.clip.span.start,
                    "end_frame": placed.clip.span.end,
                    "record_start_frame": placed.record.start,
                    "text": placed.clip.text,
                    "role": placed.clip.role,
                }
                for placed in sorted(self.listed, key=lambda placed: placed.record)
            ],
        }

    def _end_to_end(self, clips: Sequence[Clip]) -> list[Placed]:
        lengths = (clip.length_at(self.format.rate) for clip in clips)
        return list(map(Placed, clips, _records(lengths, 0)))

    def _on_episodes(self, clips: Sequence[Clip]) -> list[Placed]:
        episodes = {placed.clip.source: placed for placed in self.track}
        return [self._over(episodes[clip.source], clip, clip.span.start) for clip in clips]

    def _over(self, under: Placed, clip: Clip, offset: int) -> Placed:
        """A clip within a placed one, from `offset` frames into that one's span."""
        rate, (first, end) = self.format.rate, under.record
        start = min(first + int(offset * rate / under.clip.source.rate), end - 1)
        return Placed(clip, Span(start, min(start + clip.length_at(rate), end)))


def _records(lengths: Iterable[int], start: int) -> list[Span]:
    return [Span(*edges) for edges in pairwise(accumulate(lengths, initial=start))]


def _marker(placed: Placed, colour: Colour) -> Marker:
    clip = placed.clip
    score = None if clip.score is None else f"({clip.score:.2f})"
    rank = f"#{clip.rank}" if clip.rank else None
    cautions = (f"[{flag}]" for flag in clip.cautions)
    return Marker(
        span=placed.record,
        name=" ".join(filter(None, (rank, clip.id, clip.role, score, *cautions, clip.text))),
        note=" | ".join(filter(None, (clip.text, ", ".join(clip.reasons)))),
        colour=colour,
    )
