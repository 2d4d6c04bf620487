"""A CMX 3600 edit decision list, for Avid. It has one picture track, so no runners-up."""

from collections.abc import Iterator
from pathlib import Path

from ..edit.cut import Cut, Marker, Placed
from ..media.timecode import Clock
from ..progress import log
from .text import file_name, one_line
from .tracks import by_clip, channel_count

_TITLE_LENGTH = 70
_MAX_CHANNELS = 4
_TRACK_CODES = {0: "V", 1: "B"}


def write(cut: Cut, path: Path) -> None:
    if any(channel_count(clip.source) > _MAX_CHANNELS for clip in cut.clips):
        log.warning("An EDL carries the first four sound channels only. Other timelines carry all.")
    path.write_bytes("".join(f"{line}\r\n" for line in _lines(cut)).encode())


def _lines(cut: Cut) -> Iterator[str]:
    record, track = cut.clock, cut.track
    mode = _counting_mode(record)
    yield f"TITLE: {one_line(cut.name)[:_TITLE_LENGTH]}"
    yield mode
    markers = by_clip(track, ((marker.span.start, marker) for marker in cut.markers))
    for number, (placed, notes) in enumerate(zip(track, markers, strict=True), 1):
        yield ""
        if mode != (mode := _counting_mode(placed.clip.source.clock)):
            yield mode
        yield from _event(number, placed, record)
        for marker in notes:
            yield from _locator(marker, record)


def _counting_mode(clock: Clock) -> str:
    return "FCM: DROP FRAME" if clock.drop_frame else "FCM: NON-DROP FRAME"


def _event(number: int, placed: Placed, record: Clock) -> Iterator[str]:
    source = placed.clip.source
    # A reel is one field, and a shortened one would relink to nothing.
    reel = "_".join(one_line(source.reel or "").split()) or "AX"
    channels = min(channel_count(source), _MAX_CHANNELS)
    times = [*map(source.clock.timecode, placed.clip.span), *map(record.timecode, placed.record)]
    yield f"{number:03}  {reel:8} {_TRACK_CODES.get(channels, 'AA/V'):5} C        {' '.join(times)}"
    if channels > 2:
        yield "AUD  " + "    ".join(map(str, range(3, channels + 1)))
    yield f"* FROM CLIP NAME: {file_name(source)}"
    yield f"* SOURCE FILE: {file_name(source)}"


def _locator(marker: Marker, record: Clock) -> Iterator[str]:
    time = record.timecode(marker.span.start)
    yield f"* LOC: {time} {marker.colour.upper():7} {one_line(marker.name)}"
    if note := one_line(marker.note):
        yield f"* COMMENT: {note}"
