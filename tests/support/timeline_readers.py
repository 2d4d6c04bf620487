"""Readers that share no code with the exporters, and follow the formats as NLEs do."""

import csv
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import opentimelineio as otio
from pytest import approx


@dataclass
class Event:
    """A picture, with the channels of its file that are linked to it, counted from 1."""

    file: str
    start_s: Fraction
    """Source time since midnight."""
    record: tuple[int, int]
    channels: list[int]
    enabled: bool = True
    levels: list[tuple[int, float]] = field(default_factory=list)
    """Frames into it, and decibels."""
    motion: list[tuple[int, float, float, float]] = field(default_factory=list)
    """Frames into it, then the picture's width, and its shift right and down, in pixels."""


@dataclass
class Timeline:
    name: str
    rate: Fraction
    start_frame: int
    events: list[Event] = field(default_factory=list)
    markers: list[tuple[int, str]] = field(default_factory=list)
    unlinked_sound: list[Event] = field(default_factory=list)


def frames_since_midnight(timecode, rate):
    hours, minutes, seconds, frames = map(int, re.split("[:;]", timecode))
    base, minutes = round(rate), hours * 60 + minutes
    skipped = {30: 2, 60: 4}[base] if ";" in timecode else 0
    assert frames < base and not (minutes % 10 and seconds == 0 and frames < skipped)
    return (minutes * 60 + seconds) * base + frames - skipped * (minutes - minutes // 10)


def whole(value):
    assert abs(value - round(value)) < 1e-6
    return round(value)


def read_otio(path, cut):
    timeline = otio.adapters.read_from_file(str(path), "otio_json")
    rate = _exact(timeline.global_start_time.rate)
    result = Timeline(timeline.name, rate, whole(timeline.global_start_time.value))
    sound = defaultdict(list)
    for track in timeline.audio_tracks():
        for clip in track.find_clips():
            sound[clip.metadata["Resolve_OTIO"]["Link Group ID"]].append(clip)
    sizes = {source.link: source.display_size for source in cut.sources}

    def event(clip, linked):
        channels, levels = [], []
        for other in linked:
            premiere = other.metadata["PremierePro_OTIO"]
            assert premiere["LinkID"] == clip.metadata["PremierePro_OTIO"]["LinkID"]
            assert _otio_edit(other, rate) == _otio_edit(clip, rate)
            routes = premiere["AudioChannels"]["SecondaryAssignments"]
            channels += [route["SecondaryChannelIndex"] + 1 for route in routes]
            levels.append(_otio_levels(other))
        *edit, enabled = _otio_edit(clip, rate)
        motion = _otio_motion(clip, sizes[edit[0]], timeline) if edit[0] in sizes else []
        return Event(*edit, sorted(channels), enabled, _one(levels), motion)

    for track in timeline.video_tracks():
        for clip in track.find_clips():
            linked = sound.pop(clip.metadata["Resolve_OTIO"]["Link Group ID"], [])
            result.events.append(event(clip, linked))
    result.unlinked_sound = [event(linked[0], linked) for linked in sound.values()]
    for marker in timeline.tracks.markers:
        frame = whole(marker.marked_range.start_time.value)
        result.markers.append((frame, f"{marker.name} {marker.comment}".strip()))
    return result


def _one(each_channels_levels):
    first, *others = each_channels_levels or [[]]
    assert all(other == first for other in others)
    return first


def _parameters(clip, dialect):
    effects = (e.metadata[dialect] for e in clip.effects if dialect in e.metadata)
    return [parameter for effect in effects for parameter in effect["Parameters"]]


def resolve_keys(clip):
    """Each parameter's values, by the frames into the clip."""
    return {
        p["Parameter ID"]: {int(frame): key["Value"] for frame, key in p["Key Frames"].items()}
        or {0: p["Parameter Value"]}
        for p in _parameters(clip, "Resolve_OTIO")
    }


def _premiere_keys(clip):
    def frame(key):
        time = key["Position"]
        return whole(time.value - clip.source_range.start_time.value_rescaled_to(time.rate))

    return {
        p["DisplayName"]: {frame(key): key["Value"] for key in p.get("Keyframes", ())}
        or {0: p["StartValue"]["Value"]}
        for p in _parameters(clip, "PremierePro_OTIO")
    }


def _otio_levels(clip):
    levels = resolve_keys(clip).get("volume", {})
    fractions = _premiere_keys(clip).get("Level", {})
    assert {n: 15 + _decibels(value) for n, value in fractions.items()} == approx(levels)
    return sorted(levels.items())


def _decibels(factor):
    return 20 * math.log10(float(factor))


def _otio_motion(clip, size, timeline):
    """Premiere's, which Resolve's must match."""
    premiere, resolve = _premiere_keys(clip), resolve_keys(clip)
    frame = timeline.tracks.metadata["PremierePro_OTIO"]["VideoResolution"]
    fit = min(frame["width"] / size[0], frame["height"] / size[1])
    motion = []
    for n, at in premiere.get("Position", {}).items():
        shift = (at["X"] - 0.5) * frame["width"], (at["Y"] - 0.5) * frame["height"]
        motion.append((n, premiere["Scale"][n] / 100 * size[0], *shift))
        zoom, zoom_y, pan, tilt = (
            (keys[n] for keys in resolve.values()) if resolve else (1, 1, 0, 0)
        )
        fitted = n, zoom * fit * size[0], pan * fit * size[0], -tilt * fit * size[1]
        assert zoom == zoom_y and fitted == approx(motion[-1], abs=1e-6)
    return motion


def _exact(rate):
    exact = Fraction(rate).limit_denominator(1001)
    assert float(exact) == rate
    return exact


def _otio_edit(clip, rate):
    assert clip.enabled == clip.parent().enabled
    start, record = clip.source_range.start_time, clip.range_in_parent()
    available = clip.media_reference.available_range
    assert available.start_time <= start
    overrun = clip.source_range.end_time_exclusive() - available.end_time_exclusive()
    assert overrun.value < 1e-6 or available.duration.value == 1
    ends = (record.start_time, record.end_time_exclusive())
    frames = tuple(whole(time.value_rescaled_to(float(rate))) for time in ends)
    start_s = whole(start.value) / _exact(start.rate)
    return getattr(clip.media_reference, "target_url", ""), start_s, frames, clip.enabled


def _path(url):
    if url is None:
        return ""
    parts = urlsplit(url)
    assert parts.scheme == "file" and not parts.query and not parts.fragment and " " not in url
    return unquote(parts.path)


def read_xmeml(path, cut):
    sequence = ElementTree.parse(path).find("sequence")
    rate = _xmeml_rate(sequence)
    result = Timeline(sequence.findtext("name"), rate, _xmeml_origin(sequence))
    files = {file.get("id"): file for file in sequence.iter("file") if len(file)}
    items = {item.get("id"): item for item in sequence.iter("clipitem")}
    assert len(items) == len(sequence.findall(".//clipitem"))
    for track in sequence.findall("media/*/track"):
        for item in track.findall("clipitem"):
            if item.get("id") not in items:
                continue
            edit = _xmeml_edit(item)
            file_id, enabled, start, end, first, last = edit
            assert last - first == end - start and first >= 0
            assert last <= int(item.findtext("duration"))
            linked = []
            for link in item.findall("link"):
                kind, row, index = map(link.findtext, ("mediatype", "trackindex", "clipindex"))
                other_track = sequence.find(f"media/{kind}/track[{row}]")
                other = other_track.find(f"clipitem[{index}]")
                assert other is items.pop(link.findtext("linkclipref"))
                assert other_track.findtext("enabled") == enabled and _xmeml_edit(other) == edit
                assert len(other.findall("link")) == len(item.findall("link"))
                linked.append(other)
            sound = [e for e in linked or [item] if e.find("sourcetrack") is not None]
            channels = sorted(int(e.findtext("sourcetrack/trackindex")) for e in sound)
            file = files[file_id]
            assert len(channels) in (0, sum(int(e.text) for e in file.iter("channelcount")))
            assert track.findtext("enabled") == enabled
            start_s = _xmeml_origin(file) / _xmeml_rate(file) + first / rate
            where = _path(file.findtext("pathurl")), start_s, (start, end)
            levels = _one([_xmeml_levels(e) for e in sound])
            event = Event(*where, channels, enabled == "TRUE", levels, _xmeml_motion(item, file))
            (result.unlinked_sound if item in sound else result.events).append(event)
    for marker in sequence.findall("marker"):
        words = f"{marker.findtext('name')} {marker.findtext('comment')}".strip()
        result.markers.append((int(marker.findtext("in")), words))
    return result


def _xmeml_keys(item, name):
    path, first = f"filter/effect/parameter[parameterid='{name}']", int(item.findtext("in"))
    keys = item.findall(f"{path}/keyframe")
    moving = {int(key.findtext("when")) - first: key.find("value") for key in keys}
    return moving or dict(enumerate(item.findall(f"{path}/value")))


def _xmeml_levels(item):
    return [(n, _decibels(value.text)) for n, value in _xmeml_keys(item, "level").items()]


def _xmeml_motion(item, file):
    motion = []
    for n, centre in _xmeml_keys(item, "center").items():
        width, height = (int(file.findtext(f".//{tag}")) for tag in ("width", "height"))
        shift = float(centre.findtext("horiz")) * width, float(centre.findtext("vert")) * height
        motion.append((n, float(_xmeml_keys(item, "scale")[n].text) / 100 * width, *shift))
    return motion


def _xmeml_rate(element):
    slowed = Fraction(1000, 1001) if element.findtext("rate/ntsc") == "TRUE" else Fraction(1)
    return int(element.findtext("rate/timebase")) * slowed


def _xmeml_origin(element):
    timecode = element.find("timecode")
    label = timecode.findtext("string")
    assert (";" in label) == (timecode.findtext("displayformat") == "DF")
    assert frames_since_midnight(label, _xmeml_rate(timecode)) == int(timecode.findtext("frame"))
    return int(timecode.findtext("frame"))


def _xmeml_edit(item):
    frames = (int(item.findtext(tag)) for tag in ("start", "end", "in", "out"))
    return item.find("file").get("id"), item.findtext("enabled"), *frames


def seconds(element, attribute):
    assert re.fullmatch(r"\d+(/\d+)?s", element.get(attribute))
    return Fraction(element.get(attribute)[:-1])


def read_fcpxml(path, cut):
    root = ElementTree.parse(path)
    resources = {resource.get("id"): resource for resource in root.find("resources")}
    sequence = root.find("library/event/project/sequence")
    rate = 1 / seconds(resources[sequence.get("format")], "frameDuration")
    origin_s = seconds(sequence, "tcStart")
    result = Timeline(root.find(".//project").get("name"), rate, whole(origin_s * rate))
    lanes = defaultdict(list)
    for parent in sequence.find("spine"):
        parent_s = seconds(parent, "offset") - origin_s
        to_record_s = parent_s - seconds(parent, "start")
        above = [(c, seconds(c, "offset") + to_record_s) for c in parent.findall("asset-clip")]
        for clip, record_s in [(parent, parent_s), *above]:
            asset, length_s = resources[clip.get("ref")], seconds(clip, "duration")
            if clip.tag == "asset-clip":
                into_s = seconds(clip, "start") - seconds(asset, "start")
                assert 0 <= into_s <= seconds(asset, "duration") - length_s
            record = whole(record_s * rate), whole((record_s + length_s) * rate)
            channels = list(range(1, int(asset.get("audioChannels", 0)) + 1))
            where = _path(asset.get("src")), seconds(clip, "start"), record
            heard = [] if clip.get("srcEnable") == "video" else channels
            amounts = _fcpxml_keys(clip, "volume", "amount", rate)
            levels = [(n, float(amount.removesuffix("dB"))) for n, amount in amounts.items()]
            formats = (resources.get(element.get("format")) for element in (asset, sequence))
            motion = _fcpxml_motion(clip, *formats, rate)
            lanes[int(clip.get("lane", 0))].append(
                Event(*where, heard, "enabled" not in clip.attrib, levels, motion)
            )
        for marker in parent.findall("marker"):
            words = f"{marker.get('value')} {marker.get('note', '')}".strip()
            result.markers.append((whole((seconds(marker, "start") + to_record_s) * rate), words))
    assert seconds(sequence, "duration") * rate == lanes[0][-1].record[1]
    result.events = [event for lane in sorted(lanes) if lane >= 0 for event in lanes[lane]]
    result.unlinked_sound = [event for lane in lanes if lane < 0 for event in lanes[lane]]
    return result


def _fcpxml_keys(clip, adjustment, name, rate):
    keys = clip.findall(f"adjust-{adjustment}/param[@name='{name}']/keyframeAnimation/keyframe")
    assert all(key.get("curve") == "linear" for key in keys)
    start_s = seconds(clip, "start")
    moving = {whole((seconds(key, "time") - start_s) * rate): key.get("value") for key in keys}
    return moving or dict(enumerate(e.get(name) for e in clip.findall(f"adjust-{adjustment}")))


def _fcpxml_motion(clip, own, frame, rate):
    positions, scales = (_fcpxml_keys(clip, "transform", n, rate) for n in ("position", "scale"))
    motion = []
    for n in sorted(positions | scales):
        fit = min(int(frame.get(side)) / int(own.get(side)) for side in ("width", "height"))
        pairs = f"{positions.get(n, positions[0])} {scales.get(n, scales[0])}"
        (x, y, zoom, zoom_y), unit = map(float, pairs.split()), int(frame.get("height")) / 100
        assert zoom == zoom_y
        motion.append((n, zoom * fit * int(own.get("width")), x * unit, -y * unit))
    return motion


def _logged_event(file, times, rate, record_rate, channels):
    """From source in and out, and record in and out. The record starts at one hour."""
    origin = frames_since_midnight("01:00:00" + times[2][8] + "00", record_rate)
    day = frames_since_midnight("24:00:00" + times[0][8] + "00", rate)
    first, last = (frames_since_midnight(time, rate) for time in times[:2])
    start, end = (frames_since_midnight(time, record_rate) - origin for time in times[2:])
    assert int((last - first) % day * record_rate / rate) == end - start
    return origin, Event(file, first / rate, (start, end), channels)


def read_edl(path, cut):
    """An EDL does not state its rate: whoever imports it does."""
    title, *lines = path.read_text("utf-8").splitlines()
    result = Timeline(title.removeprefix("TITLE: "), cut.format.rate, 0)
    events = []
    for line in filter(None, lines):
        if line.startswith("FCM: "):
            mark = {"DROP FRAME": ";", "NON-DROP FRAME": ":"}[line[5:]]
        elif line.startswith("AUD "):
            events[-1].channels += map(int, line.split()[1:])
        elif line.startswith("* FROM CLIP NAME: "):
            events[-1].file = line.partition(": ")[2]
        elif line.startswith("* LOC: "):
            _, _, time, _, words = line.split(maxsplit=4)
            frame = frames_since_midnight(time, result.rate) - result.start_frame
            result.markers.append((frame, words))
        elif line.startswith("* COMMENT: "):
            result.markers[-1] = (frame, f"{words} {line.partition(': ')[2]}")
        elif not line.startswith("* "):
            number, _, tracks, kind, *times = line.split()
            assert (int(number), kind, times[0][8]) == (len(events) + 1, "C", mark)
            seen, heard = {"V": [], "B": [1], "AA/V": [1, 2]}, {"NONE": [], "A": [1], "AA": [1, 2]}
            channels = (seen | heard)[tracks]
            result.start_frame, event = _logged_event("", times, result.rate, result.rate, channels)
            events.append(event)
            (result.events if tracks in seen else result.unlinked_sound).append(event)
    return result


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_csv(path, cut):
    result = Timeline(cut.name, cut.format.rate, 0)
    for row in csv_rows(path):
        rate = Fraction(row["fps"])
        rate = rate if rate.denominator == 1 else Fraction(round(rate) * 1000, 1001)
        times = [row[name] for name in ("source_in", "source_out", "record_in", "record_out")]
        result.start_frame, event = _logged_event(row["path"], times, rate, result.rate, [])
        for time, db in re.findall(r"(\S+) (\S+) dB", row["levels"]):
            frame = frames_since_midnight(time, result.rate) - result.start_frame
            event.levels.append((frame - event.record[0], float(db)))
        (result.unlinked_sound if row["kind"] == "music" else result.events).append(event)
    return result


READERS = {
    ".otio": read_otio,
    ".xml": read_xmeml,
    ".fcpxml": read_fcpxml,
    ".edl": read_edl,
    ".csv": read_csv,
}
