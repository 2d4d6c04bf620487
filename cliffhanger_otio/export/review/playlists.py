"""The page's pictures: a thumbnail for each clip, and one small movie for each list of clips."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from pathlib import Path

from ...core.progress import task
from ...core.timecode import Span, to_frames, to_seconds
from ...edit.cut import Clip, Cut, Placed
from ..items import Item, card_items, clip_items
from ..render.movie import QUICK_X264, encode
from ..render.picture import Watcher, frame_size
from .thumbnails import Thumbnails

_CLIP_LIMIT_S = 60
_SHORTEST_EXCERPT_S = 3
_SOUND_BIT_RATE = 64_000
_PICTURE_BIT_RATE_LIMIT = 2_000_000
_ROOMY_BIT_RATE = 400_000
"""Under this, a slower search is worth its time."""
_ROOMY_X264 = {**QUICK_X264, "subq": "1", "crf": "28"}
_THRIFTY_X264 = {"preset": "veryfast", "crf": "25"}


@dataclass(frozen=True)
class _Allowance:
    """What a movie may take. Together they keep the page small enough to send by e-mail."""

    seconds: int
    megabytes: int
    long_side: int


_CUT_ALLOWANCE = _Allowance(seconds=240, megabytes=8, long_side=768)
_RUNNER_UP_ALLOWANCE = _Allowance(seconds=120, megabytes=3, long_side=640)


@dataclass(frozen=True, kw_only=True)
class Entry:
    item: Item
    """A clip, cover or card, with its place on the timeline."""
    label: str
    """A clip's rank, or failing that its place in the list."""
    jpeg: bytes
    plays_s: tuple[float, float] | None = None
    """Where it lies in the playlist's movie, if there was room."""
    shortened: bool = False
    covers: tuple["Entry", ...] = ()

    @property
    def clip(self) -> Clip:
        return self.item.clip

    @property
    def seconds(self) -> float:
        return to_seconds(self.clip.span.frames, self.clip.source.rate)

    @property
    def is_card(self) -> bool:
        return self.item.kind not in ("clip", "cover")


@dataclass(frozen=True, kw_only=True)
class Playlist:
    key: str
    heading: str
    entries: list[Entry]
    mp4: bytes
    frame_s: float
    lacks_music: bool


def playlists(cut: Cut) -> list[Playlist]:
    """The cut, or a whole episode's marked moments, and then any runners-up."""
    bare = partial(Cut, name=cut.name, format=cut.format, delivery=cut.delivery)
    shown, heading = (bare(clips=cut.marked), "Marked moments") if cut.marked else (cut, "The cut")
    made = [_playlist("cut", heading, shown, cut.listed, _CUT_ALLOWANCE)]
    if cut.runners_up:
        spare = bare(clips=cut.runners_up)
        made.append(_playlist("spare", "Runners-up", spare, spare.track, _RUNNER_UP_ALLOWANCE))
    return made


def _playlist(
    key: str, heading: str, whole: Cut, places: list[Placed], allowance: _Allowance
) -> Playlist:
    """`places` are where its clips lie on the real timeline."""
    excerpts, rate = _excerpts(whole.clips, allowance.seconds), whole.format.rate
    # Music and its dips would be out of step with shortened clips.
    movie = whole if excerpts == whole.clips else replace(whole, clips=excerpts, music=())
    pictured = [_pictured(whole, item) for item in clip_items(places)]
    thumbnails = Thumbnails(whole.format, chain.from_iterable(pictured))
    mp4 = _encoded(movie, allowance, thumbnails.watch)

    def seconds(record: Span) -> tuple[float, float]:
        return to_seconds(record.start, rate), to_seconds(record.end, rate)

    entries = []
    with task("Making thumbnails", len(places)) as advance:
        for number, (parts, played) in enumerate(zip_longest(pictured, movie.track), 1):
            (item, own), *covers = parts
            entry = Entry(
                item=item,
                label=str(item.clip.rank or number),
                jpeg=thumbnails.of_clip(item, own),
                plays_s=seconds(played.record) if played else None,
                shortened=played is not None and played.clip.span != item.clip.span,
                covers=tuple(
                    Entry(item=cover, label="Cover", jpeg=thumbnails.of_clip(cover, shown))
                    for cover, shown in covers
                ),
            )
            entries.append(entry)
            advance(1)
    for item, (card, record) in zip(card_items(whole), movie.card_track, strict=True):
        jpeg = thumbnails.of_clip(item, item.record) if card.clip else thumbnails.of_card(card)
        named = replace(item, clip=replace(item.clip, text=card.name))
        entries.append(Entry(item=named, label="End", jpeg=jpeg, plays_s=seconds(record)))
    return Playlist(
        key=key,
        heading=heading,
        entries=entries,
        mp4=mp4,
        frame_s=to_seconds(1, rate),
        lacks_music=movie.music != whole.music,
    )


def _excerpts(clips: Sequence[Clip], total_s: int) -> tuple[Clip, ...]:
    """The clips, with the longest cut short until all fit, and the last left out if none can."""
    clips = clips[: total_s // _SHORTEST_EXCERPT_S]
    lengths_s = [to_seconds(clip.span.frames, clip.source.rate) for clip in clips]
    limit_s = next(
        limit_s
        for limit_s in range(_CLIP_LIMIT_S, 0, -1)
        if sum(min(length_s, limit_s) for length_s in lengths_s) <= total_s
    )
    ends = (min(c.span.end, c.span.start + to_frames(limit_s, c.source.rate)) for c in clips)
    return tuple(
        clip if end == clip.span.end else clip.part(Span(clip.span.start, end))
        for clip, end in zip(clips, ends, strict=True)
    )


def _pictured(cut: Cut, item: Item) -> list[tuple[Item, Span]]:
    """A clip with the longest stretch of its own picture, and then each cover with its frames."""
    visible = cut.visible(item)
    own = (shown for placed, shown in visible if placed is item)
    covers = [
        (cover, shown)
        for placed, shown in visible
        if placed is not item
        for cover in clip_items([placed], "cover")
    ]
    return [(item, max(own, key=lambda shown: shown.frames, default=item.record)), *covers]


def _encoded(movie: Cut, allowance: _Allowance, watcher: Watcher) -> bytes:
    fitting = allowance.megabytes * 8e6 / to_seconds(movie.frames, movie.format.rate)
    bit_rate = min(int(fitting) - _SOUND_BIT_RATE, _PICTURE_BIT_RATE_LIMIT)
    x264 = _ROOMY_X264 if bit_rate >= _ROOMY_BIT_RATE else _THRIFTY_X264
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "playlist.mp4")
        encode(
            movie,
            path,
            size=frame_size(movie.format.display_size, allowance.long_side),
            x264={**x264, "maxrate": str(bit_rate), "bufsize": str(bit_rate)},
            sound_bit_rate=_SOUND_BIT_RATE,
            watcher=watcher,
        )
        return path.read_bytes()
