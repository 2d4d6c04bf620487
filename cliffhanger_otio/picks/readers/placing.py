"""A timeline's events as frames of the episode, and an account of those that are not."""

from collections.abc import Sequence
from dataclasses import replace

from ...analysis.episode import Episode
from ...core.omissions import briefly
from ...core.spans import to_mask
from ...core.timecode import Span, nominal
from .events import Event
from .naming import of_episode, shown_name


def place(events: Sequence[Event], episode: Episode) -> tuple[list[Span], str]:
    """The episode's picture events, or its sound events if it has no others. Then the rest."""
    enabled = [event for event in events if event.is_enabled]
    own = [event for event in of_episode(enabled, episode) if event.span.frames]
    counted = set(own)
    others = [event for event in enabled if event.span.frames and event not in counted]
    if others and not own:
        raise ValueError(
            f"has no enabled clip of {episode.path.name}, but only of {_names(others)}. "
            "Give the episode the name that it has there, or export the right sequence."
        )
    pictures = [event for event in own if event.is_picture] or own
    sounds = [event for event in own if event.is_picture != pictures[0].is_picture]
    used, heard = _positions(pictures, episode), _positions(sounds, episode)
    spans = _inside(used, episode)
    is_picked = to_mask(spans, episode.frames)
    omissions = {
        "": _names(others),
        "disabled ": _names([event for event in events if not event.is_enabled]),
        "its sound without its picture at ": briefly(
            episode.clock.timecode(span.start)
            for span in dict.fromkeys(heard)
            if not is_picked[span.slice].any()
        ),
        "what lies beyond its ends of the picks at ": briefly(
            episode.clock.timecode(span.start)
            for span in dict.fromkeys(used)
            if span.start < 0 or span.end > episode.frames
        ),
    }
    return spans, "; ".join(kind + names for kind, names in omissions.items() if names)


def _names(events: Sequence[Event]) -> str:
    """Linked picture and sound count once."""
    clips = dict.fromkeys((shown_name(event), event.span) for event in events)
    return briefly(name or "a clip with no name" for name, _ in clips)


def _positions(events: Sequence[Event], episode: Episode) -> list[Span]:
    """Counted from the episode's first picture."""
    events = [_by_timecode_if_recut(event, episode) for event in events]
    origin = _origin([event.span for event in events if event.from_midnight], episode)
    spans = []
    for event in events:
        start = event.span.start
        start = (start - origin) % episode.clock.day_frames if event.from_midnight else start
        spans.append(Span(start, start + event.span.frames))
    return spans


def _by_timecode_if_recut(event: Event, episode: Episode) -> Event:
    """A master with a line-up, or a trimmed copy, starts elsewhere but has the same timecode."""
    whole, first = event.whole_file, episode.clock.start_frame
    if event.from_midnight or not (whole and whole.start and first):
        return event
    span = Span(whole.start + event.span.start, whole.start + event.span.end)
    is_recut = abs(whole.frames - episode.frames) > nominal(episode.rate)
    if is_recut and whole.overlap(Span(first, first + episode.frames)):
        return replace(event, span=span, from_midnight=True)
    return event


def _inside(spans: Sequence[Span], episode: Episode) -> list[Span]:
    outside = [span for span in spans if not span.overlap(Span(0, episode.frames))]
    # Subtitles alone end with their last line, which the picture outlasts.
    if outside and (episode.source or len(outside) == len(spans)):
        timecode = episode.clock.timecode
        raise ValueError(
            f"a pick at {timecode(outside[0].start)} is outside {episode.path.name}, which runs "
            f"from {timecode(0)} to {timecode(episode.frames)}. "
            "Check that it was cut from this version."
        )
    within = (Span(max(0, start), min(end, episode.frames)) for start, end in spans)
    return list(dict.fromkeys(span for span in within if span.frames > 0))


def _origin(spans: Sequence[Span], episode: Episode) -> int:
    """The timecode of the first picture. An NLE may ignore it, and a proxy may have lost it."""
    clock = episode.clock
    if not spans:
        return 0
    if clock.start_frame:
        day = clock.day_frames
        fits = all((span.start - clock.start_frame) % day < episode.frames for span in spans)
        is_from_zero = max(span.end for span in spans) <= episode.frames
        return 0 if is_from_zero and not fits else clock.start_frame
    first = min(span.start for span in spans)
    hour = clock.frame("01:00:00:00")
    return 0 if first < episode.frames else first // hour * hour
