"""Which frames of an episode are programme, and so may go into a promo."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..analysis.concepts import chance_of
from ..analysis.episode import Episode, Footage
from ..errors import InputError
from ..media.spans import Floats, Mask, moving_mean, runs, to_mask
from ..media.timecode import Clock, Span, to_frames
from .options import RankOptions

_FLAT_CONTRAST = 0.008
_DARK, _DARK_CONTRAST = 0.03, 0.02
_STILL_MOTION, _STILL_FRAMES = 0.001, 9
_FADE_FRAMES = 15
_CARD = 0.25
_MOST_CARDS = 0.6
_CREDITS_GAP_S, _CREDITS_FROM = 20, 0.7
_ENDLESS = 10**9


def parse_ranges(ranges: Sequence[str], clock: Clock, option: str = "--skip") -> list[Span]:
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
            raise InputError(f"{option} {text}: {error}.") from None
        spans.append(Span(start, end))
    return spans


def allowed_frames(episode: Episode, skipped: Iterable[Span] = ()) -> Mask:
    """All but those that are skipped or damaged, which never go into a cut."""
    damaged = episode.footage.damaged.tolist() if episode.footage else []
    return ~to_mask([*skipped, *(Span(*span) for span in damaged)], episode.frames)


def included_frames(episode: Episode, options: RankOptions) -> Mask:
    """Those that the user says are story, whatever they look like."""
    return to_mask(parse_ranges(options.include, episode.clock, "--include"), episode.frames)


def programme_frames(episode: Episode, inserts: Iterable[Span], included: Mask) -> list[Mask]:
    """The programme, and then ever more of the file, for when that holds no clip."""
    everything = np.ones(episode.frames, dtype=bool)
    original = ~to_mask(inserts, episode.frames) | included
    footage = episode.footage
    if footage is None:
        return [original, everything]
    lit = ~_blank(footage)
    shown = lit & ~_bars(footage)
    cards = _cards(footage, to_frames(_CREDITS_GAP_S, episode.rate)) & ~included
    if (cards & shown).sum() > _MOST_CARDS * shown.sum():  # That is how this show looks.
        cards[:] = False
    return [shown & original & ~cards, shown & original, shown, lit, everything]


def spoilers_from(programme: Mask, percent: float) -> int:
    """The frame at which the last `percent` of the programme starts."""
    frames = np.flatnonzero(programme)
    if percent == 0 or not len(frames):
        return len(programme)
    return int(frames[int(len(frames) * (1 - percent / 100))])


def _blank(footage: Footage) -> Mask:
    dark = (footage.brightness < _DARK) & (footage.contrast < _DARK_CONTRAST)
    is_colourless = np.abs(footage.brightness - 0.5) > 0.4
    blank = dark | (is_colourless & (footage.contrast < _FLAT_CONTRAST))
    # The dim end of a fade goes with the black.
    brightest = sliding_window_view(np.pad(footage.brightness, _FADE_FRAMES), 2 * _FADE_FRAMES + 1)
    dim = runs(dark | (footage.brightness < brightest.max(axis=1) / 3))
    return np.asarray(blank | to_mask((s for s in dim if dark[s.slice].any()), footage.frames))


def _bars(footage: Footage) -> Mask:
    is_still = moving_mean(footage.motion > _STILL_MOTION, _STILL_FRAMES) < 0.5
    return np.asarray(is_still & (_chance(footage, "bars") > 0.5))


def _cards(footage: Footage, credits_gap: int) -> Mask:
    """Slates, titles and credits."""
    credits = _chance(footage, "credits")
    found = credits + _chance(footage, "card") > _CARD
    # End credits run over pictures too, so what lies between two of their cards goes with them.
    rolls = [span for span in runs(credits > 0.5) if span.start > _CREDITS_FROM * footage.frames]
    for roll, following in pairwise(rolls):
        found[roll.start : following.end] |= following.start - roll.end < credits_gap
    return np.asarray(found)


def _chance(footage: Footage, answer: str) -> Floats:
    return chance_of(answer, "material", footage.embeddings)[footage.key_of_frame]
