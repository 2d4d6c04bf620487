"""FCPXML, for Final Cut Pro."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element

from ...edit.cut import Cut, Format
from ...media.source import Source
from ..items import Item, card_items, clip_items, cover_items
from ..text import one_line
from ..tracks import by_clip, channel_count, music_tracks, runner_up_tracks
from ..transform import fitting_scale, transform_keys
from .xml_writing import add, decimal, host_and_path, save, timecode_format

_VERSION = "1.8"
_CONFORMABLE_RATES = {"23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60"}
_FIELD_ORDERS = {"upper": "upper first", "lower": "lower first"}
_BASIC_TITLE = ".../Titles.localized/Bumper:Opener.localized/Basic Title.localized/Basic Title.moti"


def write(cut: Cut, path: Path) -> None:
    rate = cut.format.rate
    root = Element("fcpxml", version=_VERSION)
    resources = _Resources(add(root, "resources"), cut.format)
    project = add(add(add(root, "library"), "event", name=cut.name), "project", name=cut.name)
    sequence = add(
        project,
        "sequence",
        format=resources.format(cut.format),
        duration=_time(cut.frames / rate),
        tcStart=_time(cut.clock.start_frame / rate),
        tcFormat=timecode_format(cut.clock),
        audioLayout="stereo",
        audioRate="48k",
    )
    spine, track = add(sequence, "spine"), clip_items(cut.track) + card_items(cut)
    # Final Cut has no tracks and no sequence markers: both hang on the clip under their start.
    connected = by_clip(track, ((item.record.start, (item, lane)) for item, lane in _lanes(cut)))
    markers = by_clip(track, ((marker.span.start, marker) for marker in cut.markers))
    record_start_s = cut.clock.start_frame / rate
    for placed, others, notes in zip(track, connected, markers, strict=True):
        source = placed.source
        clip = resources.add_item(spine, placed, record_start_s + placed.record.start / rate)
        for other, lane in others:
            offset_s = _own_seconds(placed, other.record.start - placed.record.start, rate)
            resources.add_item(clip, other, offset_s).attrib.update(lane)
        for marker in notes:
            start_s = _source_seconds(source, placed.source_frame(marker.span.start, rate))
            timing = {"start": _time(start_s), "duration": _time(1 / source.rate)}
            add(clip, "marker", **timing, value=marker.name, note=marker.note or None)
    save(root, path)


def _lanes(cut: Cut) -> Iterator[tuple[Item, dict[str, str]]]:
    """Covers above the clips, runners-up above those, and music below."""
    covers = cover_items(cut)
    yield from ((item, {"lane": "1"}) for item in covers)
    for lane, track in enumerate(runner_up_tracks(cut), 1 + bool(covers)):
        yield from ((item, {"lane": str(lane), "enabled": "0"}) for item in clip_items(track))
    for lane, items in enumerate(music_tracks(cut), 1):
        yield from ((item, {"lane": str(-lane)}) for item in items)


class _Resources:
    """The document's formats and assets, each declared when it is first used."""

    def __init__(self, element: Element, shape: Format) -> None:
        self._element = element
        self._shape, self._rate = shape, shape.rate
        self._titles = 0
        self._title_effect = ""
        self._formats: dict[tuple[object, ...], str] = {}
        self._assets: dict[Source, Element] = {}

    def format(self, shape: Format) -> str:
        attributes = {
            "frameDuration": _time(1 / shape.rate),
            "fieldOrder": _FIELD_ORDERS.get(shape.field_order),
            "width": shape.width,
            "height": shape.height,
        }
        if (pixel := shape.pixel_aspect) != 1:
            attributes |= {"paspH": pixel.numerator, "paspV": pixel.denominator}
        return self._format(**attributes)

    def add_item(self, parent: Element, item: Item, offset_s: Fraction) -> Element:
        """`offset_s` is in the parent's own time: record time on the spine, or source time."""
        placing = {
            "offset": _time(offset_s),
            "name": item.name,
            "start": _time(_own_seconds(item, 0, self._rate)),
            "duration": _time(item.record.frames / self._rate),
        }
        if item.kind == "placeholder":
            return self._add_title(parent, item, placing)
        source = item.source
        if source not in self._assets:
            self._assets[source] = self._add_asset(item)
        asset = self._assets[source]
        if item.kind == "still":
            return add(parent, "video", ref=asset.get("id"), **placing)
        role = "music" if item.kind == "music" else "dialogue"
        clip = add(
            parent,
            "asset-clip",
            ref=asset.get("id"),
            **placing,
            format=asset.get("format"),
            tcFormat=timecode_format(source.clock),
            srcEnable="video" if item.kind == "cover" else None,
            audioRole=role if item.has_sound else None,
        )
        if one_line(item.clip.text):
            add(clip, "note", item.clip.text)
        if source.rate != self._rate:
            name = f"{float(source.rate):.4g}"
            known = name if name in _CONFORMABLE_RATES else None
            add(clip, "conform-rate", scaleEnabled=0, srcFrameRate=known)
        if item.clip.framing:
            self._add_transform(clip, item)
        if item.levels and item.has_sound:
            amounts = {frame: f"{decimal(db)}dB" for frame, db in item.levels}
            self._adjust(add(clip, "adjust-volume"), item, "amount", amounts)
        return clip

    def _add_title(self, parent: Element, item: Item, placing: Mapping[str, str]) -> Element:
        if not self._title_effect:
            self._title_effect = self._next_id()
            add(
                self._element, "effect", id=self._title_effect, name="Basic Title", uid=_BASIC_TITLE
            )
        self._titles += 1
        title, style = add(parent, "title", ref=self._title_effect, **placing), f"ts{self._titles}"
        add(add(title, "text"), "text-style", item.clip.text, ref=style)
        look = {"font": "Helvetica", "fontSize": 63, "fontColor": "1 1 1 1", "alignment": "center"}
        add(add(title, "text-style-def", id=style), "text-style", **look)
        return title

    def _add_transform(self, clip: Element, item: Item) -> None:
        """It scales the fitted picture, and moves it by per cent of the frame's height."""
        keys, frame = transform_keys(item, self._shape), self._shape.display_size
        fit, unit = fitting_scale(item.source.display_size, frame), frame[1] / 100
        transform = add(clip, "adjust-transform")
        positions = {n: _pair(key.right / unit, -key.down / unit) for n, key in keys}
        self._adjust(transform, item, "position", positions)
        scales = {n: _pair(key.scale / fit, key.scale / fit) for n, key in keys}
        self._adjust(transform, item, "scale", scales)

    def _adjust(self, adjustment: Element, item: Item, name: str, keys: Mapping[int, str]) -> None:
        """A steady value is an attribute, and one that changes has keyframes."""
        if len(values := set(keys.values())) == 1:
            adjustment.set(name, values.pop())
            return
        animation = add(add(adjustment, "param", name=name), "keyframeAnimation")
        for frame, value in keys.items():
            time = _time(_own_seconds(item, frame, self._rate))
            add(animation, "keyframe", time=time, value=value, curve="linear")

    def _format(self, **attributes: object) -> str:
        key = tuple(attributes.items())
        if key not in self._formats:
            self._formats[key] = self._next_id()
            add(self._element, "format", id=self._formats[key], **attributes)
        return self._formats[key]

    def _add_asset(self, item: Item) -> Element:
        source, format_id = item.source, None
        if item.kind == "still":
            size = {"width": source.width, "height": source.height}
            format_id = self._format(name="FFVideoFormatRateUndefined", **size)
        elif item.kind != "music":
            format_id = self.format(Format.of(source))
        host, path = host_and_path(source)
        asset = add(
            self._element,
            "asset",
            id=self._next_id(),
            name=item.name,
            src=f"file://{quote(host)}{quote(path, safe='/:')}",
            start=_time(_source_seconds(source, 0)),
            duration=_time((0 if item.kind == "still" else source.frames) / source.rate),
            hasVideo=format_id and 1,
            format=format_id,
        )
        if source.audio:
            asset.attrib.update(
                hasAudio="1",
                audioSources=str(len(source.audio)),
                audioChannels=str(channel_count(source)),
                audioRate=str(source.audio[0].sample_rate),
            )
        if source.reel:
            add(
                add(asset, "metadata"), "md", key="com.apple.proapps.studio.reel", value=source.reel
            )
        return asset

    def _next_id(self) -> str:
        return f"r{len(self._element) + 1}"


def _source_seconds(source: Source, frame: int) -> Fraction:
    return (source.clock.start_frame + frame) / source.rate


def _own_seconds(item: Item, frame: int, rate: Fraction) -> Fraction:
    """The source time that many timeline frames into an item."""
    return _source_seconds(item.source, item.clip.span.start) + frame / rate


def _pair(across: float, up: float) -> str:
    return f"{decimal(across)} {decimal(up)}"


def _time(seconds: Fraction) -> str:
    return f"{seconds}s"
