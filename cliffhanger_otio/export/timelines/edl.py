"""A CMX 3600 edit decision list, for Avid. It has one picture track, so no runners-up."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...core.progress import log
from ...core.timecode import Clock
from ...edit.cut import Cut, Marker, Placed
from ...media.source import Source
from ..text import file_name, one_line
from ..tracks import by_clip, channel_count
from .edl_reels import reel_names

_TITLE_LENGTH = 70
_MAX_CHANNELS = 4
_TRACK_CODES = {0: "V", 1: "B"}


def write(cut: Cut, path: Path) -> None:
    for source in dict.fromkeys(clip.source for clip in cut.clips):
        _warn_of_lost_channels(source)
    if cut.runners_up:
        log.info("An EDL has one picture track, so it holds no runners-up.")
    path.write_bytes("".join(f"{line}\r\n" for line in _lines(cut)).encode())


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


def _lines(cut: Cut) -> Iterator[str]:
    reels = reel_names(clip.source for clip in cut.clips)
    namesakes = Counter({c.source.link: file_name(c.source).casefold() for c in cut.clips}.values())
    record, track = cut.clock, cut.track
    mode = _counting_mode(record)
    yield f"TITLE: {one_line(cut.name)[:_TITLE_LENGTH]}"
    yield mode
    markers = by_clip(track, ((marker.span.start, marker) for marker in cut.markers))
    for number, (placed, notes) in enumerate(zip(track, markers, strict=True), 1):
        yield ""
        source, name = placed.clip.source, file_name(placed.clip.source)
        if mode != (mode := _counting_mode(source.clock)):
            yield mode
        yield from _event(number, reels[source.link], placed, record)
        yield f"* FROM CLIP NAME: {name}"
        yield f"* SOURCE FILE: {name if namesakes[name.casefold()] == 1 else one_line(source.link)}"
        for marker in notes:
            yield from _locator(marker, record)


def _counting_mode(clock: Clock) -> str:
    return "FCM: DROP FRAME" if clock.drop_frame else "FCM: NON-DROP FRAME"


def _event(number: int, reel: str, placed: Placed, record: Clock) -> Iterator[str]:
    source = placed.clip.source
    channels = min(channel_count(source), _MAX_CHANNELS)
    times = [*map(source.clock.timecode, placed.clip.span), *map(record.timecode, placed.record)]
    yield f"{number:03}  {reel:8} {_TRACK_CODES.get(channels, 'AA/V'):5} C        {' '.join(times)}"
    if channels > 2:
        yield "AUD  " + "    ".join(map(str, range(3, channels + 1)))


def _locator(marker: Marker, record: Clock) -> Iterator[str]:
    time = record.timecode(marker.span.start)
    yield f"* LOC: {time} {marker.colour.upper():7} {one_line(marker.name)}"
    if note := one_line(marker.note):
        yield f"* COMMENT: {note}"
