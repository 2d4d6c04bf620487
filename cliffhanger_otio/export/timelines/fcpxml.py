"""FCPXML, for Final Cut Pro."""

from fractions import Fraction
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element

from ...edit.cut import Cut, Format, Placed
from ...media.source import Source
from ..text import file_name, one_line
from ..tracks import by_clip, channel_count, runner_up_tracks, source_frame
from .xml_writing import add, host_and_path, save, timecode_format

_VERSION = "1.8"
_CONFORMABLE_RATES = {"23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60"}
_FIELD_ORDERS = {"upper": "upper first", "lower": "lower first"}


def write(cut: Cut, path: Path) -> None:
    rate = cut.format.rate
    root = Element("fcpxml", version=_VERSION)
    resources = _Resources(add(root, "resources"), rate)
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
    spine, track = add(sequence, "spine"), cut.track
    # Final Cut has no tracks and no sequence markers: both hang on the clip under their start.
    runners_up = by_clip(
        track,
        (
            (placed.record.start, (lane, placed))
            for lane, pictures in enumerate(runner_up_tracks(cut), 1)
            for placed in pictures
        ),
    )
    markers = by_clip(track, ((marker.span.start, marker) for marker in cut.markers))
    record_start_s = cut.clock.start_frame / rate
    for placed, above, notes in zip(track, runners_up, markers, strict=True):
        source = placed.clip.source
        clip = resources.add_clip(spine, placed, record_start_s + placed.record.start / rate)
        for lane, other in above:
            late_s = (other.record.start - placed.record.start) / rate
            offset_s = _source_seconds(source, placed.clip.span.start) + late_s
            resources.add_clip(clip, other, offset_s).attrib.update(lane=str(lane), enabled="0")
        for marker in notes:
            start_s = _source_seconds(source, source_frame(placed, marker.span.start, rate))
            timing = {"start": _time(start_s), "duration": _time(1 / source.rate)}
            add(clip, "marker", **timing, value=marker.name, note=marker.note or None)
    save(root, path)


class _Resources:
    """The document's formats and assets, each declared when it is first used."""

    def __init__(self, element: Element, sequence_rate: Fraction) -> None:
        self._element = element
        self._rate = sequence_rate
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
        key = tuple(attributes.values())
        if key not in self._formats:
            self._formats[key] = self._next_id()
            add(self._element, "format", id=self._formats[key], **attributes)
        return self._formats[key]

    def add_clip(self, parent: Element, placed: Placed, offset_s: Fraction) -> Element:
        """`offset_s` is in the parent's own time: record time on the spine, or source time."""
        source = placed.clip.source
        if source not in self._assets:
            self._assets[source] = self._add_asset(source)
        asset = self._assets[source]
        clip = add(
            parent,
            "asset-clip",
            ref=asset.get("id"),
            offset=_time(offset_s),
            name=asset.get("name"),
            start=_time(_source_seconds(source, placed.clip.span.start)),
            duration=_time(placed.record.frames / self._rate),
            format=asset.get("format"),
            tcFormat=timecode_format(source.clock),
            audioRole="dialogue" if source.audio else None,
        )
        if one_line(placed.clip.text):
            add(clip, "note", placed.clip.text)
        if source.rate != self._rate:
            name = f"{float(source.rate):.4g}"
            known = name if name in _CONFORMABLE_RATES else None
            add(clip, "conform-rate", scaleEnabled=0, srcFrameRate=known)
        return clip

    def _add_asset(self, source: Source) -> Element:
        format_id = self.format(Format.of(source))
        host, path = host_and_path(source)
        asset = add(
            self._element,
            "asset",
            id=self._next_id(),
            name=file_name(source),
            src=f"file://{quote(host)}{quote(path, safe='/:')}",
            start=_time(_source_seconds(source, 0)),
            duration=_time(source.frames / source.rate),
            hasVideo=1,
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


def _time(seconds: Fraction) -> str:
    return f"{seconds}s"
