"""The frames of an episode that one file picks: a timeline, a table, a promo or its subtitles."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from ..analysis.episode import SUBTITLE_CLOCK, Episode
from ..core.errors import InputError
from ..core.omissions import briefly
from ..core.progress import log
from ..core.spans import Mask
from ..matching.by_words import trace_dialogue
from ..matching.match import Match, PickedSpan
from ..matching.quotes import trace_pictures
from ..media.folders.names import is_subtitle, is_video
from ..media.probe import probe
from ..media.source import Source
from ..media.subtitles import read_subtitles
from . import readers

Form = Literal["list", "pictures", "words"]


def form_of(path: Path) -> Form | None:
    """None for a kind of file that is not read."""
    if path.suffix.lower() in readers.SUFFIXES:
        return "list"
    return "pictures" if is_video(path) else "words" if is_subtitle(path) else None


def find_picks(
    path: Path, episode: Episode, *, body: Mask | None = None, allow_truncated: bool = False
) -> Sequence[PickedSpan]:
    """In the file's order. What the episode has twice is taken from its `body`."""
    if form_of(path) == "list":
        return [PickedSpan(span=span) for span in readers.read_picks(path, episode)]
    if form_of(path) == "words":
        return _by_words(path, episode, body)
    if episode.source is None:
        raise InputError(
            f"{path}: a video cannot be traced to subtitles alone. Give the episode's video, or "
            "the promo's subtitles or timeline."
        )
    return trace_promo(episode.source, probe(path, allow_truncated=allow_truncated), body)


def trace_promo(episode: Source, promo: Source, body: Mask | None = None) -> list[Match]:
    return _body_first(lambda allowed: trace_pictures(episode, promo, allowed), body)


def _by_words(path: Path, episode: Episode, body: Mask | None) -> list[Match]:
    cues, rate = read_subtitles(path), SUBTITLE_CLOCK.rate
    matches = _body_first(lambda some: trace_dialogue(episode, cues, rate, allowed=some), body)
    traced = {match.promo_span for match in matches}
    if lost := [f'"{cue.text}"' for cue in cues if matches and cue.span(rate) not in traced]:
        log.warning("%s: not found in %s: %s.", path.name, episode.path.name, briefly(lost))
    return list({match.span: match for match in matches}.values())


def _body_first(find: Callable[[Mask | None], list[Match]], body: Mask | None) -> list[Match]:
    """The matches in the body, and those outside it for which the body has nothing."""
    if body is None or body.all():
        return find(None)
    inside = find(body)
    outside = [
        match
        for match in find(None)
        if not body[match.span.slice].all()
        and 2 * sum(match.promo_span.overlap(m.promo_span) for m in inside)
        < match.promo_span.frames
    ]
    return sorted(inside + outside, key=lambda match: match.promo_span)
