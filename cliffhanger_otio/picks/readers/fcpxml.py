"""The clips that play in an FCPXML file, as Final Cut Pro and Resolve export it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from ...analysis.episode import Episode
from ...core.timecode import Span
from .events import WHOLE, Event, NestingLimits, Window, span_at_rate

_ITEMS = frozenset(
    {"asset-clip", "video", "audio", "clip", "ref-clip", "sync-clip", "mc-clip"}
    | {"audition", "spine", "gap", "title"}
)
_SECONDS = re.compile(r"(-?\d{1,20}(?:\.\d{1,20})?)(?:/([1-9]\d{0,19}))?s?")
_CONFORMED_WITHIN = 0.05
"""Final Cut plays media frame for frame at a rate this near its own, or half or double that."""
_SLIVER_S = 1e-6


@dataclass(frozen=True, kw_only=True)
class _Context:
    """What an item inherits from those that hold it."""

    window: Window
    rate: float
    depth: int = 0
    is_picture: bool = True
    is_enabled: bool = True


def read_fcpxml(root: Element, episode: Episode) -> list[Event]:
    sequences = root.findall(".//project/sequence")
    if len(sequences) != 1:
        raise ValueError(f"holds {len(sequences)} projects. Export the promo's alone.")
    whole = _Context(window=WHOLE, rate=float(episode.rate))
    return list(_FcpxmlReader(root, episode).sequence(sequences[0], whole))


class _FcpxmlReader:
    def __init__(self, root: Element, episode: Episode) -> None:
        self._episode = episode
        self._limits = NestingLimits()
        self._resources = {item.get("id"): item for item in root.iterfind(".//resources/*")}
        # Resolve may declare each used part of a file as an asset of its own.
        self._files: dict[str, Window] = {}
        for asset in root.iterfind(".//resources/asset"):
            start = _seconds(asset, "start")
            end = start + _seconds(asset, "duration")
            first, last = self._files.get(_file(asset), (start, end))
            self._files[_file(asset)] = min(first, start), max(last, end)

    def sequence(self, sequence: Element, context: _Context) -> Iterator[Event]:
        context = replace(context, rate=self._rate(sequence, context.rate))
        for spine in sequence.iterfind("spine"):
            yield from self._storyline(spine, context, _seconds(sequence, "tcStart"))

    def _storyline(self, parent: Element, context: _Context, cursor: float) -> Iterator[Event]:
        """Items end to end. One that gives no offset follows the one before."""
        for item in _items(parent):
            offset = _seconds(item, "offset", cursor)
            yield from self._item(item, offset, context)
            cursor = offset + _seconds(item, "duration")

    def _item(self, item: Element, offset: float, context: _Context) -> Iterator[Event]:
        """`offset` and the window are in the time of the item's parent."""
        self._limits.visit(context.depth)
        context = replace(context, depth=context.depth + 1)
        if item.tag == "audition":  # The first is the pick, and the others never play.
            for place, choice in enumerate(_items(item)):
                is_enabled = context.is_enabled and not place
                yield from self._item(choice, offset, replace(context, is_enabled=is_enabled))
            return
        source = self._source(item)
        start = _seconds(item, "start", _first_second(source))
        speed = self._conformed_speed(item, source, context.rate)
        early, late = (start + (edge - offset) * speed for edge in context.window)
        around = replace(context, window=(early, late))
        if item.tag == "spine":
            yield from self._storyline(item, around, 0)
            return
        length = _seconds(item, "duration", 0 if source is None else _seconds(source, "duration"))
        shown = max(early, start), min(late, start + length * speed)
        connected = [child for child in _items(item) if _is_connected(child, item, start)]
        if shown[1] - shown[0] > _SLIVER_S:
            inside = replace(
                context,
                window=_before_retiming(item, shown),
                is_picture=context.is_picture and _has_picture(item),
                is_enabled=context.is_enabled and item.get("enabled") != "0",
            )
            if source is not None:
                yield from self._played(item, source, inside)
            for child in _items(item):
                if not _is_connected(child, item, start):
                    yield from self._item(child, _seconds(child, "offset"), inside)
        # A connected clip is not trimmed, retimed or disabled with the clip that it hangs on.
        for child in connected:
            yield from self._item(child, _seconds(child, "offset", start), around)

    def _played(self, item: Element, source: Element, context: _Context) -> Iterator[Event]:
        if source.tag == "asset":
            yield self._event(source, context)
        elif (sequence := source.find("sequence")) is not None:
            yield from self.sequence(sequence, context)
        elif (multicam := source.find("multicam")) is not None:
            context = replace(context, rate=self._rate(multicam, context.rate))
            angles = {angle.get("angleID"): angle for angle in multicam.iterfind("mc-angle")}
            for choice in item.iterfind("mc-source"):
                angle = angles.get(choice.get("angleID"))
                if angle is not None and choice.get("srcEnable") != "none":
                    seen = replace(context, is_picture=context.is_picture and _has_picture(choice))
                    yield from self._storyline(angle, seen, _seconds(multicam, "tcStart"))
            if item.find("mc-source") is None:
                raise ValueError("has a multicam clip with no active angle. Export it again.")

    def _event(self, asset: Element, context: _Context) -> Event:
        rate = self._rate(asset, float(self._episode.rate))

        def frames(window: Window, origin: float) -> Span:
            first, last = ((seconds - origin) * rate for seconds in window)
            return span_at_rate(first, last, rate, self._episode)

        whole = self._files[_file(asset)]
        is_sound = asset.get("hasAudio") == "1" and asset.get("hasVideo") != "1"
        return Event(
            file=_file(asset),
            span=frames(context.window, whole[0]),
            whole_file=frames(whole, 0),
            is_picture=context.is_picture and not is_sound,
            is_enabled=context.is_enabled,
        )

    def _source(self, item: Element) -> Element | None:
        reference = item.get("ref")
        if reference is None or item.tag == "title":
            return None
        if reference not in self._resources:
            raise ValueError(f"uses {reference[:40]!r}, which it never declares. Export it again.")
        return self._resources[reference]

    def _rate(self, element: Element, default: float) -> float:
        declared = self._resources.get(element.get("format", ""))
        frame_s = 0 if declared is None else _seconds(declared, "frameDuration")
        return 1 / frame_s if frame_s > 0 else default

    def _conformed_speed(self, item: Element, source: Element | None, rate: float) -> float:
        """Seconds of a clip to each second of its sequence: 0.96 for 25 fps played at 24."""
        conform = item.find("conform-rate")
        if conform is None or conform.get("scaleEnabled") == "0":
            return 1
        own = _seconds(conform, "srcFrameRate", self._rate(item if source is None else source, 0))
        if own <= 0:
            return 1
        exact = round(own) if abs(own - round(own)) < _SLIVER_S else round(own) / 1.001 or own
        speeds = (rate * multiple / exact for multiple in (1, 2, 0.5))
        return next((speed for speed in speeds if abs(speed - 1) < _CONFORMED_WITHIN), 1)


def _items(parent: Element) -> list[Element]:
    return [child for child in parent if child.tag in _ITEMS]


def _is_connected(child: Element, parent: Element, start: float) -> bool:
    """A synchronised clip has lanes inside it too: its sound, and what starts before it does."""
    lane = child.get("lane", "0")
    if parent.tag == "sync-clip" and (lane[:1] == "-" or _seconds(child, "offset") < start):
        return False
    return lane != "0"


def _has_picture(element: Element) -> bool:
    return element.tag != "audio" and element.get("srcEnable") != "audio"


def _first_second(source: Element | None) -> float:
    if source is None:
        return 0
    timeline = source.find("*[@tcStart]")
    return _seconds(source, "start") if timeline is None else _seconds(timeline, "tcStart")


def _before_retiming(item: Element, window: Window) -> Window:
    """All of the source that a ramp, a reverse or a hold passes through."""
    points = item.findall("timeMap/timept")
    if len(points) < 2:
        return window
    times, values = np.transpose(
        sorted((_seconds(p, "time"), _seconds(p, "value")) for p in points)
    )
    passed = np.interp(times.clip(*window).tolist() + list(window), times, values)
    return float(passed.min()), max(float(passed.max()), float(passed.min()) + 2 * _SLIVER_S)


def _file(asset: Element) -> str:
    """The original, and not its proxy."""
    copies = sorted(asset.iterfind("media-rep"), key=lambda rep: rep.get("kind") == "proxy-media")
    links = (asset.get("src"), *(copy.get("src") for copy in copies), asset.get("name"))
    return next(filter(None, links), "")


def _seconds(element: Element, name: str, default: float = 0) -> float:
    text = element.get(name)
    if text is None:
        return default
    if not (match := _SECONDS.fullmatch(text.strip())):
        raise ValueError(
            f"has {text[:40]!r} where the {name} of <{element.tag}> needs a time. Export it again."
        )
    return float(match[1]) / int(match[2] or 1)
