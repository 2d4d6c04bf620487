"""Which frames of an episode are programme, and so may go into a promo."""

import itertools
import re
from collections.abc import Iterable, Sequence

import numpy as np

from ..analysis.concepts import chance_of
from ..analysis.episode import Episode, Footage
from ..errors import InputError
from ..media.spans import Mask, runs, to_mask
from ..media.timecode import Clock, Span, to_frames

_FLAT_CONTRAST = 0.008
_DARK, _DARK_CONTRAST = 0.03, 0.02
_STILL_MOTION = 0.0005
_SCENE = 0.75
_MOST_GRAPHICS = 0.6
_CREDITS_GAP_S, _CREDITS_FROM = 20, 0.7
_ENDLESS = 10**9


def parse_ranges(ranges: Sequence[str], clock: Clock) -> list[Span]:
    spans = []
    for text in ranges:
        ends = re.split(r"\s*(?:-|–|\.\.)\s*", text.strip())
        try:
            if len(ends) != 2 or not any(ends):
                raise ValueError("it needs a start and an end, such as 0-90 or 20:00-")
            start = clock.position(ends[0]) if ends[0] else 0
            end = clock.position(ends[1]) if ends[1] else _ENDLESS
            if end <= 0 or end <= start:
                raise ValueError(f"it is empty, on a file that starts at {clock.timecode(0)}")
        except ValueError as error:
            raise InputError(f"--skip {text}: {error}.") from None
        spans.append(Span(start, end))
    return spans


def usable_frames(episode: Episode, inserts: Iterable[Span], skipped: Iterable[Span]) -> list[Mask]:
    """The programme, and then ever more of the file, for when that holds no clip."""
    allowed = ~to_mask(skipped, episode.frames)
    original = ~to_mask(inserts, episode.frames)
    footage = episode.footage
    if footage is None:
        return [allowed & original, allowed]
    allowed &= ~to_mask((Span(*span) for span in footage.damaged.tolist()), episode.frames)
    lit = allowed & ~_blank(footage)
    graphics = _graphics(footage, to_frames(_CREDITS_GAP_S, episode.rate))
    return [lit & original & ~graphics, lit & original, lit, allowed]


def spoilers_from(programme: Mask, percent: float) -> int:
    """The frame at which the last `percent` of the programme starts."""
    frames = np.flatnonzero(programme)
    if percent == 0 or not len(frames):
        return len(programme)
    return int(frames[int(len(frames) * (1 - percent / 100))])


def _blank(footage: Footage) -> Mask:
    dark = (footage.brightness < _DARK) & (footage.contrast < _DARK_CONTRAST)
    return np.asarray(dark | (footage.contrast < _FLAT_CONTRAST))


def _graphics(footage: Footage, credits_gap: int) -> Mask:
    """Bars, slates, titles and credits."""
    found = (chance_of("scene", "material", footage.embeddings) < _SCENE)[footage.key_of_frame]
    if found.mean() > _MOST_GRAPHICS:  # That is how this show looks: only frozen cards can be told.
        still = [np.median(footage.motion[s.slice]) < _STILL_MOTION for s in footage.shot_spans]
        return np.asarray(found & np.array(still)[footage.shot_of_frame])
    # End credits run over pictures too, so what lies between two of their cards goes with them.
    credits = (chance_of("credits", "material", footage.embeddings) > 0.5)[footage.key_of_frame]
    rolls = [span for span in runs(credits) if span.start > _CREDITS_FROM * footage.frames]
    for roll, following in itertools.pairwise(rolls):
        found[roll.start : following.end] |= following.start - roll.end < credits_gap
    return np.asarray(found)
