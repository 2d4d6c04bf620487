"""The clips that play in an AAF. A mob is its word for a sequence, a clip, a file or a tape."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ...analysis.episode import Episode
from ...core.aaf_file import Aaf, open_aaf
from ...core.files import check_input
from ...core.timecode import Span
from .events import WHOLE, Event, NestingLimits, Window, span_at_rate

MAX_AAF_BYTES = 4 * 10**9
"""It may hold media, which is not read."""

_PICTURES = ("Picture", "LegacyPicture", "PictureWithMatte")
_SOUNDS = ("Sound", "LegacySound")
_PHYSICAL = ("TapeDescriptor", "FilmDescriptor", "RecordingDescriptor")


class _TooComplex(Exception):
    """Tells our own refusal from pyaaf2's errors, which are of every kind."""


class _Step(NamedTuple):
    """A mob that a clip leads through, and the seconds of it that play."""

    mob: Aaf
    slot: Aaf
    window: Window


@dataclass(frozen=True, kw_only=True)
class _Route:
    """How a segment was reached."""

    rate: float
    is_picture: bool
    is_enabled: bool = True
    depth: int = 0
    steps: tuple[_Step, ...] = ()
    """From a master clip to its file, and on to its tape."""


def read_aaf(path: Path, episode: Episode) -> list[Event]:
    check_input(path, max_bytes=MAX_AAF_BYTES)
    try:
        with open_aaf(path, "r") as file:
            sequences, walk = _sequences(file), _Walk(episode)
            events = [event for sequence in sequences for event in walk.sequence(sequence)]
    except _TooComplex as error:
        raise ValueError(str(error)) from None
    except Exception as error:
        raise ValueError("is damaged, or is not an AAF. Export it again.") from error
    if not sequences:
        raise ValueError("holds no sequence. Export the promo's sequence, and not its clips.")
    return events


def _sequences(file: Aaf) -> list[Aaf]:
    """Those marked as topmost, or else those that no other uses."""
    mobs = list(file.content.compositionmobs())
    if marked := [mob for mob in mobs if mob.usage == "Usage_TopLevel"]:
        return marked
    used = {part.getvalue("SourceID") for mob in mobs for part in _clips_in(mob)}
    return [mob for mob in mobs if mob.mob_id not in used]


def _clips_in(mob: Aaf) -> Iterator[Aaf]:
    return (part for part, _ in mob.walk_references() if _kind(part) == "SourceClip")


class _Walk:
    def __init__(self, episode: Episode) -> None:
        self._episode, self._limits = episode, NestingLimits()

    def sequence(self, mob: Aaf) -> Iterator[Event]:
        for slot in mob.slots:
            if _kind(slot) == "TimelineMobSlot" and slot.media_kind in _PICTURES + _SOUNDS:
                route = _Route(rate=float(slot.edit_rate), is_picture=slot.media_kind in _PICTURES)
                yield from self._events(slot.segment, WHOLE, route)

    def _events(self, segment: Aaf, window: Window, route: _Route) -> Iterator[Event]:
        """`window` is in seconds from the segment's start."""
        start, end = max(window[0], 0), window[1]
        # A master clip's stated length is not trusted to cut a pick short.
        if not route.steps and segment.length is not None:
            end = min(end, segment.length / route.rate)
        if end <= start:
            return
        try:
            self._limits.visit(route.depth)
        except ValueError as error:
            raise _TooComplex(error) from None
        route = replace(route, depth=route.depth + 1)
        if _kind(segment) == "SourceClip":
            yield from self._follow(segment, (start, end), route)
        else:
            for inner in _inside(segment, (start, end), route):
                yield from self._events(*inner)

    def _follow(self, clip: Aaf, window: Window, route: _Route) -> Iterator[Event]:
        mob = clip.mob
        slots = () if mob is None else mob.slots
        slot = next((each for each in slots if each.slot_id == clip.slot_id), None)
        if slot is None:
            yield from [self._event(route)] if route.steps else ()
            return
        rate = float(slot.edit_rate)
        shift = (clip.start or 0) / route.rate + slot.origin / rate
        window = window[0] + shift, window[1] + shift
        if _kind(mob) == "CompositionMob":
            yield from self._events(slot.segment, window, replace(route, rate=rate))
            return
        route = replace(route, rate=rate, steps=(*route.steps, _Step(mob, slot, window)))
        yield from list(self._events(slot.segment, window, route)) or [self._event(route)]

    def _event(self, route: _Route) -> Event:
        """By its place in a linked file, or else in the file or on the tape that it came from."""
        first, last = route.steps[0], route.steps[-1]
        original = _descriptor(last)
        is_tape = _kind(original) in _PHYSICAL
        linked = next((step for step in route.steps if _is_linked(step, last)), None)
        midnight_s = _timecode_s(last.mob)
        event = Event(
            file=_locator(linked or last)
            if linked or _kind(original) == "ImportDescriptor"
            else "",
            clip=first.mob.name or "",
            reel=(last.mob.name or "") if is_tape else "",
            span=self._span(last, midnight_s, last.window),
            from_midnight=True,
            is_picture=route.is_picture,
            is_enabled=route.is_enabled,
        )
        if not linked and (is_tape or not midnight_s):
            return event
        file = linked or last
        start_s = midnight_s + last.window[0] - file.window[0]
        length_s = (file.slot.segment.length or 0) / float(file.slot.edit_rate)
        whole = self._span(file, start_s, (0, length_s))
        span = self._span(file, 0, file.window)
        return replace(event, span=span, from_midnight=False, whole_file=whole)

    def _span(self, step: _Step, start_s: float, window: Window) -> Span:
        rate = float(step.slot.edit_rate)
        first, last = ((start_s + seconds) * rate for seconds in window)
        return span_at_rate(first, last, rate, self._episode)


def _inside(segment: Aaf, window: Window, route: _Route) -> Iterator[tuple[Aaf, Window, _Route]]:
    """The segments that play within another."""
    match _kind(segment):
        case "Sequence":
            for part, start_s, (first_s, last_s) in _cut_at_transitions(segment, route.rate):
                played = max(window[0], first_s) - start_s, min(window[1], last_s) - start_s
                yield part, played, route
        case "OperationGroup":
            is_retimed = segment.operation.getvalue("IsTimeWarp") and segment.length
            for part in segment.segments:
                speed = part.length / segment.length if is_retimed else 1
                yield part, (window[0] * speed, window[1] * speed), route
        case "NestedScope":
            yield from ((part, window, route) for part in segment.slots)
        case "Selector":  # A group clip's angle, or a muted clip behind filler.
            chosen = segment["Selected"].value
            yield chosen, window, route
            if _kind(chosen) in ("Filler", "ScopeReference"):
                muted = replace(route, is_enabled=False)
                yield from ((part, window, muted) for part in segment["Alternates"])
        case "EssenceGroup":  # The same pictures, at several resolutions.
            yield from ((part, window, route) for part in segment["Choices"].value[:1])
        case "Pulldown":  # What it holds counts the frames of its tape.
            part = segment["InputSegment"].value
            tape = part.slot if _kind(part) == "SourceClip" else None
            yield (
                part,
                window,
                route if tape is None else replace(route, rate=float(tape.edit_rate)),
            )


def _cut_at_transitions(sequence: Aaf, rate: float) -> list[tuple[Aaf, float, Window]]:
    """Each part, its start and when it shows. Those beside a dissolve meet at its cut point."""
    parts: list[tuple[Aaf, float, Window]] = []
    position, cut = 0, 0
    for part in sequence.components:
        if _kind(part) == "Transition":
            position -= part.length
            cut = position + min(max(part.cutpoint, 0), part.length)
            parts[-1:] = [(p, start_s, (shown[0], cut / rate)) for p, start_s, shown in parts[-1:]]
        else:
            start, position = position, position + (part.length or 0)
            parts.append((part, start / rate, (max(start, cut) / rate, position / rate)))
    return parts


def _is_linked(step: _Step, original: _Step) -> bool:
    """Whether its file is the editor's own, and not one that the NLE made from that."""
    descriptor, link = _descriptor(step), _locator(step)
    if not link or "SampleRate" not in descriptor.allkeys():
        return False
    return "MediaContainerGUID" in descriptor or (
        step is not original and link == _locator(original)
    )


def _timecode_s(mob: Aaf) -> float:
    """At its start, by its main timecode track."""
    for slot in sorted(mob.slots, key=lambda slot: slot.getvalue("PhysicalTrackNumber") or 0):
        segment = slot.segment
        parts = segment.positions() if _kind(segment) == "Sequence" else [(0, 0, segment)]
        for _, position, part in parts if _kind(slot) == "TimelineMobSlot" else ():
            if _kind(part) == "Timecode":
                return float((part.start - position) / float(slot.edit_rate))
    return 0


def _descriptor(step: _Step) -> Aaf:
    return step.mob.descriptor if _kind(step.mob) == "SourceMob" else None


def _locator(step: _Step) -> str:
    descriptor = _descriptor(step)
    places = () if descriptor is None else descriptor["Locator"]
    return next((p["URLString"].value for p in places if _kind(p) == "NetworkLocator"), "")


def _kind(part: Aaf) -> str:
    return "" if part is None else str(part.classdef.class_name)
