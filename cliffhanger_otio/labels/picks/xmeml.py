"""The clips that play in a Final Cut Pro 7 XML file, as Premiere and Resolve export it."""

import math
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ...analysis.episode import Episode
from ...media.text import read_text
from ...media.timecode import Span
from ...media.xml_tree import parse_xml
from .events import MAX_DEPTH, MAX_EVENTS, MAX_TIMELINE_BYTES, Event, at_rate

Window = tuple[float, float]


def read_xmeml(path: Path, episode: Episode) -> list[Event]:
    root = parse_xml(read_text(path, max_bytes=MAX_TIMELINE_BYTES), max_depth=MAX_DEPTH)
    if root.tag != "xmeml":
        raise ValueError("is not Final Cut Pro 7 XML. Export that, OTIO or an EDL.")
    nested = {item.get("id", item) for item in root.iterfind(".//clipitem/sequence")}
    sequences = [s for s in root.iter("sequence") if len(s) and s.get("id", s) not in nested]
    if len(sequences) != 1:
        raise ValueError(f"holds {len(sequences)} sequences. Export the promo's alone.")
    return list(_Reader(root, episode).events(sequences[0], (-math.inf, math.inf), depth=0))


class _Reader:
    def __init__(self, root: Element, episode: Episode) -> None:
        self._episode = episode
        # A file or sequence is described once, and afterwards named by its id alone.
        self._described = {(e.tag, e.get("id")): e for e in root.iterfind(".//*[@id]") if len(e)}
        self._visits = count()

    def events(
        self, sequence: Element, window: Window, *, depth: int, kinds: str = "video audio"
    ) -> Iterator[Event]:
        """What plays during some seconds of a sequence."""
        rate = _rate(sequence, float(self._episode.rate))
        for kind in kinds.split():
            for track in filter(_is_enabled, sequence.iterfind(f"media/{kind}/track")):
                cursor = 0.0
                for item in track:
                    if depth > MAX_DEPTH or next(self._visits) > MAX_EVENTS:
                        raise ValueError(
                            f"nests more than {MAX_DEPTH} deep or plays over {MAX_EVENTS:,} "
                            "clips. Export the promo's sequence alone, flattened."
                        )
                    # A clip that starts in a transition gives its start as -1.
                    if (start := _number(item, "start", -1)) >= 0:
                        cursor = start / rate
                    if item.tag == "clipitem" and _is_enabled(item):
                        shown = window[0] - cursor, window[1] - cursor
                        yield from self._clip(item, shown, _rate(item, rate), kind, depth)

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
        if (sequence := self._child(item, "sequence")) is not None:
            yield from self.events(
                sequence, (first / rate, last / rate), depth=depth + 1, kinds=kind
            )
        elif (file := self._child(item, "file")) is not None:
            name = file.findtext("pathurl") or file.findtext("name") or item.findtext("name")
            start, end = (at_rate(frame, rate, self._episode) for frame in (first, last))
            yield Event(
                names=(name.strip(),) if name else (),
                span=Span(start, max(end, start + 1)),
                is_picture=kind == "video",
            )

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
