"""Final Cut Pro 7 XML, in the dialect that Premiere writes and that Resolve also reads."""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element

from ...core.progress import log
from ...core.timecode import Clock, nominal
from ...edit.cut import MAX_GAIN_DB, Cut, Format
from ...media.source import Source
from ..items import Item
from ..tracks import TRACK_TYPES, Layer, SoundTrack, layers
from ..transform import fitting_scale
from .xmeml_effects import add_levels, add_motion
from .xml_writing import add, add_fields, host_and_path, save, timecode_format

# The format names its pixel shapes. Each has a value, and says whether it is widescreen SD.
_PIXEL_SHAPES = {
    Fraction(1): ("square", False),
    Fraction(10, 11): ("NTSC-601", False),
    Fraction(40, 33): ("NTSC-601", True),
    Fraction(59, 54): ("PAL-601", False),
    Fraction(118, 81): ("PAL-601", True),
    Fraction(4, 3): ("HD-(1440x1080)", False),
    Fraction(3, 2): ("HD-(1280x1080)", False),
}
_SHAPE_TOLERANCE = 0.03
"""SD pixels are stated for 704 or for 720 of them to a line, which is 2.4% apart."""


@dataclass(frozen=True)
class _Address:
    """A clip item, and where links find it. Indexes count from one."""

    element: Element
    media_type: str
    track_index: int
    clip_index: int
    group_index: int | None = None


def write(cut: Cut, path: Path) -> None:
    root = Element("xmeml", version="4")
    sequence = add(root, "sequence", id="sequence-1", explodedTracks="true")
    add_fields(sequence, name=cut.name, duration=cut.frames)
    _add_rate(sequence, cut.format.rate)
    media = _Media(add(sequence, "media"), cut.format)
    laid = layers(cut, kept_together=(1, 2))
    for layer in laid:
        media.add_layer(layer)
    _warn_of_limits([item for layer in laid for item in layer.items], cut.format)
    _add_timecode(sequence, cut.clock)
    for marker in cut.markers:
        span = {"in": marker.span.start, "out": marker.span.end}
        add_fields(add(sequence, "marker"), comment=marker.note, name=marker.name, **span)
    save(root, path)


def _warn_of_limits(items: list[Item], shape: Format) -> None:
    if any(level.gain_db > MAX_GAIN_DB for item in items for level in item.levels):
        log.warning("An .xml holds no gain over %d dB, so higher ones are lowered.", MAX_GAIN_DB)
    sizes = {item.source.display_size for item in items if item.kind != "music"}
    if any(fitting_scale(size, shape.display_size) != 1 for size in sizes):
        log.info("The .xml scales pictures to its frame as Premiere does. Give Resolve an .otio.")


class _Media:
    """The sequence's tracks, which number their items and describe each file once."""

    def __init__(self, media: Element, shape: Format) -> None:
        self._shape, self._rate = shape, shape.rate
        self._files: dict[Source, int] = {}
        self._items = 0
        self._video, self._audio = add(media, "video"), add(media, "audio")
        _add_picture_format(add(self._video, "format"), shape)
        add(self._audio, "numOutputChannels", 2)
        _add_sound_format(add(self._audio, "format"), 48000)

    def add_layer(self, layer: Layer) -> None:
        linked: dict[int, list[_Address]] = defaultdict(list)
        if layer.kind != "music":
            track = add(self._video, "track")
            number = len(self._video.findall("track"))
            for position, picture in enumerate(layer.items):
                element = self._add_item(track, picture, enabled=layer.enabled)
                add_motion(element, picture, self._shape)
                linked[position].append(_Address(element, "video", number, position + 1))
            add_fields(track, enabled=layer.enabled, locked=False)
        for group, sound in enumerate(layer.sound, 1):
            for side in range(sound.channel_count):
                for position, item in self._add_channel(layer, sound, side, group).items():
                    linked[position].append(item)
        for items in linked.values():
            _link(items)

    def _add_channel(
        self, layer: Layer, sound: SoundTrack, side: int, group: int
    ) -> dict[int, _Address]:
        """One track for one channel: Premiere joins an exploded pair into a stereo track."""
        kind = TRACK_TYPES[sound.channel_count]
        track = add(
            self._audio,
            "track",
            currentExplodedTrackIndex=side,
            totalExplodedTrackCount=sound.channel_count,
            premiereTrackType=kind,
        )
        number = len(self._audio.findall("track"))
        items = {}
        for index, (position, channels) in enumerate(sound.clips.items(), 1):
            element = self._add_item(track, layer.items[position], enabled=layer.enabled)
            element.set("premiereChannelType", kind.lower())
            channel = channels.in_file[side] + 1
            add_fields(add(element, "sourcetrack"), mediatype="audio", trackindex=channel)
            add_levels(element, layer.items[position])
            items[position] = _Address(element, "audio", number, index, group)
        add_fields(track, enabled=layer.enabled, locked=False)
        if sound.channel_count > 1:
            add(track, "outputchannelindex", side + 1)
        return items

    def _add_item(self, track: Element, placed: Item, *, enabled: bool) -> Element:
        source, record = placed.source, placed.record
        described = source in self._files
        number = self._files.setdefault(source, len(self._files) + 1)
        # Importers count `in` at the sequence's rate. Rounding up never shows the frame before.
        scale = self._rate / source.rate
        duration = max(record.frames, int(source.frames * scale))
        first = min(math.ceil(placed.clip.span.start * scale), duration - record.frames)
        self._items += 1
        item = add(track, "clipitem", id=f"clipitem-{self._items}")
        add_fields(item, masterclipid=f"masterclip-{number}", name=placed.name)
        add_fields(item, enabled=enabled, duration=duration)
        _add_rate(item, self._rate)
        add_fields(item, start=record.start, end=record.end)
        add_fields(item, **{"in": first, "out": first + record.frames})
        file = add(item, "file", id=f"file-{number}")
        if not described:
            _describe_file(file, placed)
        return item


def _link(items: list[_Address]) -> None:
    """Each item names all of them, itself included."""
    if len(items) == 1:
        return
    for item in items:
        for other in items:
            link = add(item.element, "link")
            add_fields(link, linkclipref=other.element.get("id"), mediatype=other.media_type)
            add_fields(link, trackindex=other.track_index, clipindex=other.clip_index)
            if other.group_index:
                add(link, "groupindex", other.group_index)


def _describe_file(file: Element, item: Item) -> None:
    source = item.source
    if item.kind == "placeholder":
        add_fields(file, name="Black Video", mediaSource="Slug")
    else:
        add_fields(file, name=item.name, pathurl=_url(source))
    _add_rate(file, source.rate)
    if item.kind not in ("still", "placeholder"):
        add(file, "duration", source.frames)
    timecode = _add_timecode(file, source.clock)
    if source.reel:
        add(add(timecode, "reel"), "name", source.reel)
    media = add(file, "media")
    if item.kind != "music":
        _add_picture_format(add(media, "video"), Format.of(source))
    _describe_sound(media, source)


def _describe_sound(media: Element, source: Source) -> None:
    """An element for each of the file's tracks: Premiere relinks only to the same layout."""
    is_plain_stereo = [track.channels for track in source.audio] == [2]
    numbers = itertools.count(1)
    for track in source.audio:
        audio = add(media, "audio")
        _add_sound_format(audio, track.sample_rate)
        add(audio, "channelcount", track.channels)
        if not is_plain_stereo:
            for number in itertools.islice(numbers, track.channels):
                add(add(audio, "audiochannel"), "sourcechannel", number)


def _url(source: Source) -> str:
    """Premiere's form. Letters outside ASCII stay, since Resolve may not decode their escapes."""
    host, path = host_and_path(source)
    escaped = "".join(c if c.isprintable() and not c.isascii() else quote(c) for c in path)
    return f"file://{quote(host) or 'localhost'}{escaped.replace('%3A', '%3a')}"


def _add_rate(parent: Element, rate: Fraction) -> None:
    add_fields(add(parent, "rate"), timebase=nominal(rate), ntsc=rate != nominal(rate))


def _add_timecode(parent: Element, clock: Clock) -> Element:
    timecode = add(parent, "timecode")
    _add_rate(timecode, clock.rate)
    add_fields(timecode, string=clock.timecode(0), frame=clock.start_frame)
    add(timecode, "displayformat", timecode_format(clock))
    return timecode


def _add_picture_format(parent: Element, frame: Format) -> None:
    size, pixel_aspect = (frame.width, frame.height), frame.pixel_aspect
    shape = min(_PIXEL_SHAPES, key=lambda named: abs(named - pixel_aspect))
    if abs(shape / pixel_aspect - 1) > _SHAPE_TOLERANCE:
        size, shape = frame.display_size, Fraction(1)
    name, widescreen = _PIXEL_SHAPES[shape]
    picture = add(parent, "samplecharacteristics")
    _add_rate(picture, frame.rate)
    add_fields(picture, width=size[0], height=size[1], anamorphic=widescreen, pixelaspectratio=name)
    add(picture, "fielddominance", frame.field_order.replace("progressive", "none"))


def _add_sound_format(parent: Element, sample_rate: int) -> None:
    add_fields(add(parent, "samplecharacteristics"), depth=16, samplerate=sample_rate)
