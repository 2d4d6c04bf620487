"""Every part of a cut in the one form that an NLE has for them all: a file, cut to a place."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..core.timecode import Span, to_frames
from ..edit.cut import Card, Clip, Cut, Level, Music, Placed
from ..media.source import AudioTrack, Source
from .text import file_name, one_line

ItemKind = Literal["clip", "cover", "music", "card clip", "still", "placeholder"]


@dataclass(frozen=True)
class Item(Placed):
    kind: ItemKind = "clip"
    levels: tuple[Level, ...] = ()
    """One is a steady gain, and more are keyframes."""

    @property
    def source(self) -> Source:
        return self.clip.source

    @property
    def name(self) -> str:
        if self.kind == "placeholder":
            return one_line(f"{self.clip.text} (placeholder)")
        return file_name(self.source)

    @property
    def has_sound(self) -> bool:
        return bool(self.source.audio) and self.kind != "cover"


def clip_items(track: list[Placed], kind: ItemKind = "clip") -> list[Item]:
    return [
        Item(
            p.clip,
            p.record,
            kind,
            (Level(0, p.clip.gain_db),) * bool(p.clip.gain_db and p.clip.source.audio),
        )
        for p in track
    ]


def cover_items(cut: Cut) -> list[Item]:
    return [
        Item(placed.clip, shown, "cover")
        for under in cut.track
        for placed, shown in cut.visible(under)
        if placed is not under
    ]


def card_items(cut: Cut) -> list[Item]:
    clips = {item.record: item for item in clip_items(cut.card_clips, "card clip")}
    return [clips.get(record) or _unmoving(card, record, cut) for card, record in cut.card_track]


def music_items(cut: Cut) -> list[Item]:
    return [_music(piece, cut) for piece in sorted(cut.music, key=lambda piece: piece.record)]


def _unmoving(card: Card, record: Span, cut: Cut) -> Item:
    size = cut.format.display_size
    if card.still:
        from .card_still import read_card_still

        size = read_card_still(card.still).size
    source = Source(
        path=card.still or Path(),
        remapped_path=card.remapped_path,
        clock=cut.format.clock,
        frames=card.frames,
        width=size[0],
        height=size[1],
    )
    clip = Clip(source=source, span=Span(0, card.frames), text=card.name)
    return Item(clip, record, "still" if card.still else "placeholder")


def _music(piece: Music, cut: Cut) -> Item:
    """A sound file has no frames of its own, so it counts the timeline's."""
    source = Source(
        path=piece.path,
        remapped_path=piece.remapped_path,
        clock=cut.format.clock,
        frames=to_frames(piece.samples / piece.sample_rate, cut.format.rate),
        width=0,
        height=0,
        audio=(AudioTrack(stream_index=0, channels=piece.channels, sample_rate=piece.sample_rate),),
    )
    span = Span(piece.start_frame, piece.start_frame + piece.record.frames)
    return Item(Clip(source=source, span=span), piece.record, "music", piece.levels)
