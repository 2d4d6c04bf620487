"""The clips that play in a Final Cut Pro 7 XML file, as Premiere and Resolve export it."""

from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...analysis.episode import Episode
from ...core.timecode import Span
from .events import WHOLE, Event, NestingLimits, Window, span_at_rate

_SYNC_POINTS = {"1": "in", "2": "out"}
_SYNC_BY_TIMECODE = "3"


def read_xmeml(root: Element, episode: Episode) -> list[Event]:
    nested = {item.get("id", item) for item in root.iterfind(".//clipitem/sequence")}
    sequences = [s for s in root.iter("sequence") if len(s) and s.get("id", s) not in nested]
    if len(sequences) != 1:
        raise ValueError(f"holds {len(sequences)} sequences. Export the promo's alone.")
    reader, rate = _XmemlReader(root, episode), float(episode.rate)
    return [
        event
        for kind in ("video", "audio")
        for event in reader.events(sequences[0], WHOLE, rate, kind, depth=0)
    ]


class _XmemlReader:
    def __init__(self, root: Element, episode: Episode) -> None:
        self._episode = episode
        # A file or sequence is described once, and afterwards named by its id alone.
        self._described = {(e.tag, e.get("id")): e for e in root.iterfind(".//*[@id]") if len(e)}
        self._limits = NestingLimits()

    def events(
        self, sequence: Element, window: Window, rate: float, kind: str, depth: int
    ) -> Iterator[Event]:
        """What lies in some seconds of a sequence, or of a multiclip's angle."""
        rate = _rate(sequence, rate)
        for track in sequence.iterfind(f"media/{kind}/track"):
            cursor, is_track_enabled = 0.0, _is_enabled(track)
            for item in track:
                self._limits.visit(depth)
                # A clip that starts in a transition gives its start as -1.
                if (start := _number(item, "start", -1)) >= 0:
                    cursor = start / rate
                if item.tag == "clipitem":
                    shown = window[0] - cursor, window[1] - cursor
                    is_enabled = is_track_enabled and _is_enabled(item)
                    for event in self._clip(item, shown, _rate(item, rate), kind, depth):
                        yield event if is_enabled else replace(event, is_enabled=False)

    def _clip(
        self, item: Element, window: Window, rate: float, kind: str, depth: int
    ) -> Iterator[Event]:
        first, last = _number(item, "in", -1), _number(item, "out", -1)
        if first < 0 or last < 0:
            first, last = 0, _number(item, "duration", 0)
        first, last = first + max(0, window[0] * rate), min(last, first + window[1] * rate)
        if last <= first:
            return
        offset = _number(item, "subclipinfo/startoffset", 0)
        first, last = sorted(offset + _before_retiming(item, frame) for frame in (first, last))
        inner = self._child(item, "sequence")
        multiclip = self._child(item, "multiclip")
        if multiclip is not None and item.find("file") is None:
            item, delay = self._active_angle(multiclip, kind)
            first, last = first - delay, last - delay
            inner = item if item.find("file") is None else None
        if inner is not None:
            yield from self.events(inner, (first / rate, last / rate), rate, kind, depth + 1)
            return
        file = self._child(item, "file")
        link = None if file is None else file.findtext("pathurl") or file.findtext("name")
        yield Event(
            file=(link or item.findtext("name", "")).strip(),
            span=span_at_rate(first, last, rate, self._episode),
            whole_file=None if file is None else self._timecodes(file, rate),
            is_picture=kind == "video",
        )

    def _active_angle(self, multiclip: Element, kind: str) -> tuple[Element, float]:
        """Its clip, and the frames by which lining the angles up delays it."""
        angles = multiclip.findall("angle")
        clips = [self._child(angle, "clip") for angle in angles]
        flagged = (
            clip
            for flag in (f"active{kind}angle", "activevideoangle")  # Sound may follow the picture.
            for angle, clip in zip(angles, clips, strict=True)
            if angle.findtext(flag, "").strip().upper() == "TRUE"
        )
        active = next(flagged, None)
        if active is None:
            raise ValueError(
                f"has a multiclip with no active {kind} angle. Collapse it, and export again."
            )
        sync = multiclip.findtext("synctype", "").strip()
        points = {clip: self._sync_point(clip, sync) for clip in clips if clip is not None}
        return active, max(points.values()) - points[active]

    def _sync_point(self, clip: Element, sync: str) -> float:
        """The frame of an angle that is lined up with the others'."""
        self._limits.visit(0)
        if sync == _SYNC_BY_TIMECODE:
            holder = clip.find(".//file/..")
            file = None if holder is None else self._child(holder, "file")
            return 0 if file is None else -_number(file, "timecode/frame")
        return max(0, _number(clip, _SYNC_POINTS[sync])) if sync in _SYNC_POINTS else 0

    def _timecodes(self, file: Element, rate: float) -> Span | None:
        start, frames = _number(file, "timecode/frame"), _number(file, "duration")
        rate = _rate(file, rate)
        return span_at_rate(start, start + frames, rate, self._episode) if frames > 0 else None

    def _child(self, item: Element, tag: str) -> Element | None:
        child = item.find(tag)
        if child is None or len(child):
            return child
        return self._described.get((tag, child.get("id")), child)


def _before_retiming(item: Element, frame: float) -> float:
    """In and out points count the frames of a clip after its change of speed."""
    effect = item.find("filter/effect[effectid='timeremap']")
    if effect is None:
        return frame
    keys = effect.findall("parameter[parameterid='graphdict']/keyframe")
    if len(keys) > 1:
        times, values = np.transpose(
            sorted((_number(k, "when"), _number(k, "value")) for k in keys)
        )
        return float(np.interp(frame, times, values))
    if effect.findtext("parameter[parameterid='reverse']/value", "").upper() == "TRUE":
        frame = _number(item, "duration") - frame
    return frame * abs(_number(effect, "parameter[parameterid='speed']/value", 100)) / 100


def _is_enabled(element: Element) -> bool:
    return element.findtext("enabled", "").strip().upper() != "FALSE"


def _rate(element: Element, inherited: float) -> float:
    timebase = _number(element, "rate/timebase")
    is_ntsc = element.findtext("rate/ntsc", "").strip().upper() == "TRUE"
    return inherited if timebase < 1 else timebase / (1.001 if is_ntsc else 1)


def _number(element: Element, path: str, default: float = 0) -> float:
    text = element.findtext(path, "").strip()
    try:
        if abs(value := float(text or default)) < 1e12:
            return value
    except ValueError:
        pass
    raise ValueError(f"has {text[:40]!r} where <{path}> needs a number. Export it again.")
