"""A CMX 3600 edit decision list, for Avid. It has one picture track, so no runners-up."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...core.progress import log
from ...core.timecode import Clock, Span
from ...edit.cut import Cut, Marker, Placed
from ...media.source import Source
from ..items import Item, card_items, clip_items
from ..text import file_name, one_line
from ..tracks import by_clip, channel_count, music_tracks
from .edl_reels import reel_names

_TITLE_LENGTH = 70
_MAX_CHANNELS = 4
_MUSIC_CHANNELS = (3, 4)
_BLACK = "BL"
_TRACK_CODES = {
    # By whether there is picture, and how many of the first two channels.
    (True, 0): "V",
    (True, 1): "B",
    (True, 2): "AA/V",
    (False, 0): "NONE",
    (False, 1): "A",
    (False, 2): "AA",
}


@dataclass(frozen=True)
class _EdlEvent:
    """Some of an item's frames, on some of the tracks."""

    item: Item
    record: Span
    has_picture: bool
    channels: tuple[int, ...] = ()


def write(cut: Cut, path: Path) -> None:
    events = [event for item in clip_items(cut.track) for event in _clip_events(cut, item)]
    events += [_EdlEvent(item, item.record, True, _channels(item)) for item in card_items(cut)]
    for source in dict.fromkeys(event.item.source for event in events if event.channels):
        _warn_of_lost_channels(source)
    events += _music_events(cut, is_free=all(len(event.channels) <= 2 for event in events))
    events.sort(key=lambda event: event.record.start)
    _say_what_is_left_out(cut, events)
    path.write_bytes("".join(f"{line}\r\n" for line in _lines(cut, events)).encode())


def _clip_events(cut: Cut, item: Item) -> Iterator[_EdlEvent]:
    """A covered clip is its unbroken sound, and each picture that shows over it."""
    if not item.clip.covers:
        yield _EdlEvent(item, item.record, True, _channels(item))
        return
    for placed, shown in cut.visible(item):
        yield _EdlEvent(
            item if placed is item else Item(placed.clip, placed.record, "cover"), shown, True
        )
    if item.has_sound:
        yield _EdlEvent(item, item.record, False, _channels(item))


def _channels(item: Item) -> tuple[int, ...]:
    return tuple(range(1, min(channel_count(item.source), _MAX_CHANNELS) + 1))


def _music_events(cut: Cut, *, is_free: bool) -> list[_EdlEvent]:
    if not cut.music:
        return []
    if not is_free:
        log.warning("The EDL leaves out the music, since the clips' sound takes channels 3 and 4.")
        return []
    first, *others = music_tracks(cut)
    for item in (item for track in others for item in track):
        log.warning(
            "The EDL leaves out the music from %s to %s, which overlaps other music.",
            *map(cut.clock.timecode, item.record),
        )
    if any(channel_count(item.source) > len(_MUSIC_CHANNELS) for item in first):
        log.warning("The EDL carries only the first two channels of the music.")
    return [
        _EdlEvent(item, item.record, False, _MUSIC_CHANNELS[: channel_count(item.source)])
        for item in first
    ]


def _say_what_is_left_out(cut: Cut, events: list[_EdlEvent]) -> None:
    if cut.runners_up:
        log.info("An EDL has one picture track, so it holds no runners-up.")
    if any(event.item.kind == "cover" for event in events):
        log.info("An EDL has one picture track, so each cover replaces the picture under it.")
    if any(event.item.levels for event in events if event.channels):
        log.warning("An EDL holds levels only as comments. Set them by hand, or write .xml.")
    if any(event.item.clip.framing for event in events):
        log.warning("An EDL holds no framing. Write .otio, .xml or .fcpxml for that.")


def _warn_of_lost_channels(source: Source) -> None:
    if channel_count(source) > _MAX_CHANNELS:
        before = source.audio[: min(source.dialogue_tracks, default=0)]
        loses_dialogue = sum(track.channels for track in before) >= _MAX_CHANNELS
        log.warning(
            "%s: an EDL carries only the first four sound channels of its %d%s. "
            "Other timelines carry all.",
            file_name(source),
            channel_count(source),
            ", and the dialogue is not among them" if loses_dialogue else "",
        )


def _lines(cut: Cut, events: list[_EdlEvent]) -> Iterator[str]:
    files = [event.item.source for event in events if event.item.kind != "placeholder"]
    reels = reel_names(files)
    namesakes = Counter({source.link: file_name(source).casefold() for source in files}.values())
    record = cut.clock
    mode = _counting_mode(record)
    yield f"TITLE: {one_line(cut.name)[:_TITLE_LENGTH]}"
    yield mode
    pictures = [Placed(event.item.clip, event.record) for event in events if event.has_picture]
    markers = iter(by_clip(pictures, ((marker.span.start, marker) for marker in cut.markers)))
    for number, event in enumerate(events, 1):
        yield ""
        source, name = event.item.source, event.item.name
        is_file = event.item.kind != "placeholder"
        reel = reels[source.link] if is_file else _BLACK
        if mode != (mode := _counting_mode(source.clock)):
            yield mode
        yield from _event(number, reel, event, record)
        yield f"* FROM CLIP NAME: {name}"
        if is_file:
            is_unique = namesakes[name.casefold()] == 1
            yield f"* SOURCE FILE: {name if is_unique else one_line(source.link)}"
        for frame, db in event.item.levels if event.channels else ():
            time = source.clock.timecode(event.item.clip.span.start + frame)
            for channel in event.channels:
                yield f"* AUDIO LEVEL AT {time} IS {db:z.2f} DB  (REEL {reel} A{channel})"
        for marker in next(markers) if event.has_picture else ():
            yield from _locator(marker, record)


def _counting_mode(clock: Clock) -> str:
    return "FCM: DROP FRAME" if clock.drop_frame else "FCM: NON-DROP FRAME"


def _event(number: int, reel: str, event: _EdlEvent, record: Clock) -> Iterator[str]:
    item, later = event.item, [channel for channel in event.channels if channel > 2]
    span = (item.source_frame(frame, record.rate) for frame in event.record)
    times = [*map(item.source.clock.timecode, span), *map(record.timecode, event.record)]
    tracks = _TRACK_CODES[event.has_picture, len(event.channels) - len(later)]
    yield f"{number:03}  {reel:8} {tracks:5} C        {' '.join(times)}"
    if later:
        yield "AUD  " + "    ".join(map(str, later))


def _locator(marker: Marker, record: Clock) -> Iterator[str]:
    time = record.timecode(marker.span.start)
    yield f"* LOC: {time} {marker.colour.upper():7} {one_line(marker.name)}"
    if note := one_line(marker.note):
        yield f"* COMMENT: {note}"
