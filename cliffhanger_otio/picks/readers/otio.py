"""The clips that play in an OpenTimelineIO file."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...analysis.episode import Episode
from ...core.text_files import read_text
from .events import MAX_DEPTH, MAX_TIMELINE_BYTES, WHOLE, Event, Window, span_at_rate


def read_otio(path: Path, episode: Episode) -> list[Event]:
    import opentimelineio as otio

    text = read_text(path, max_bytes=MAX_TIMELINE_BYTES)
    try:
        # OTIO's own parser recurses without a limit.
        _check_depth(json.loads(text))
        timeline = otio.core.deserialize_json_from_string(text)
        if not isinstance(timeline, otio.schema.Timeline):
            raise ValueError("it holds no timeline")
        return list(_events(timeline.tracks, WHOLE, episode, is_picture=True))
    except RecursionError:
        raise ValueError(f"nests more than {MAX_DEPTH} deep. Flatten the timeline.") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        ArithmeticError,
        otio.exceptions.OTIOError,
    ) as error:
        cause = " ".join(str(error).split())[:120]
        raise ValueError(f"cannot be read as OTIO ({cause}). Export it again.") from error


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    if level:
        raise RecursionError


def _events(parent: Any, window: Window, episode: Episode, *, is_picture: bool) -> Iterator[Event]:
    import opentimelineio as otio

    is_track = isinstance(parent, otio.schema.Track)
    is_picture = is_picture and not (is_track and parent.kind != otio.schema.TrackKind.Video)
    position = 0.0
    for item in parent:
        if not isinstance(item, otio.core.Item):
            continue
        used = item.trimmed_range()
        start, length = position, used.duration.to_seconds()
        position += length * is_track
        head, tail = max(0.0, window[0] - start), min(length, window[1] - start)
        if tail <= head:
            continue
        speed = abs(math.prod(getattr(effect, "time_scalar", 1) for effect in item.effects))
        head, tail = head * speed, tail * speed
        events: Iterable[Event] = ()
        if isinstance(item, otio.core.Composition):
            inner = used.start_time.to_seconds()
            events = _events(item, (inner + head, inner + tail), episode, is_picture=is_picture)
        elif isinstance(item, otio.schema.Clip):
            events = [_event(item, (head, tail), episode, is_picture=is_picture)]
        for event in events:
            yield event if item.enabled else replace(event, is_enabled=False)


def _event(clip: Any, window: Window, episode: Episode, *, is_picture: bool) -> Event:
    media, first = clip.media_reference, clip.trimmed_range().start_time
    whole, rate = media.available_range, first.rate
    origin = whole.start_time.value_rescaled_to(rate) if whole else 0
    length = whole.duration.value_rescaled_to(rate) if whole else 0
    start, end = (first.value - origin + seconds * rate for seconds in window)
    return Event(
        file=getattr(media, "target_url", "") or media.name or clip.name,
        span=span_at_rate(start, end, rate, episode),
        from_midnight=not origin,
        whole_file=span_at_rate(origin, origin + length, rate, episode) if whole else None,
        is_picture=is_picture,
    )
