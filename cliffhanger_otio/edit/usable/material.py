"""What each frame looks like, where it is not a scene, and where the ending starts."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...analysis.episode import Episode, Footage
from ...analysis.picture.concepts import chance_by_frame
from ...core.spans import Mask, moving_mean, runs, to_mask
from ...core.timecode import Span, to_frames
from ..options import RankOptions
from .ranges import Extent

_FLAT_CONTRAST = 0.008
_DARK, _DARK_CONTRAST = 0.03, 0.02
_STILL_MOTION, _STILL_FRAMES = 0.001, 9
_FADE_FRAMES = 15
_CARD = 0.25
_CREDITS_GAP_S, _CREDITS_FROM = 20, 0.7


def included_frames(episode: Episode, options: RankOptions) -> Mask:
    """Those that the user says are story, whatever they look like."""
    return Extent.of(episode, options).mask(options.include, "--include")


def skipped_frames(episode: Episode, options: RankOptions) -> Mask:
    return Extent.of(episode, options).mask(options.skip, "--skip")


def intact_frames(episode: Episode) -> Mask:
    damaged = episode.footage.damaged.tolist() if episode.footage else []
    return ~to_mask((Span(*span) for span in damaged), episode.frames)


def ending(programme: Mask, percent: float) -> Mask:
    """The last `percent` of the programme, and all that follows it."""
    return np.asarray(np.cumsum(programme) > int(programme.sum() * (1 - percent / 100)))


def blank(footage: Footage) -> Mask:
    dark = (footage.brightness < _DARK) & (footage.contrast < _DARK_CONTRAST)
    is_colourless = np.abs(footage.brightness - 0.5) > 0.4
    blank = dark | (is_colourless & (footage.contrast < _FLAT_CONTRAST))
    # The dim end of a fade goes with the black.
    brightest = sliding_window_view(np.pad(footage.brightness, _FADE_FRAMES), 2 * _FADE_FRAMES + 1)
    dim = runs(dark | (footage.brightness < brightest.max(axis=1) / 3))
    return np.asarray(blank | to_mask((s for s in dim if dark[s.slice].any()), footage.frames))


def is_still(footage: Footage) -> Mask:
    return moving_mean(footage.motion > _STILL_MOTION, _STILL_FRAMES) < 0.5


def bars(footage: Footage, shortlist: Mask | None) -> Mask:
    return is_still(footage) & (chance_by_frame("bars", "material", footage, shortlist) > 0.5)


def cards(footage: Footage, shortlist: Mask | None) -> Mask:
    """Slates, titles and credits."""
    kinds = (chance_by_frame(kind, "material", footage, shortlist) for kind in ("credits", "card"))
    return np.asarray(sum(kinds) > _CARD)


def with_whole_credits(
    found: Mask, footage: Footage, shortlist: Mask | None, body: Span, rate: Fraction
) -> Mask:
    """End credits run over pictures too, so what lies between two of their cards goes with them."""
    found, late = found.copy(), body.start + _CREDITS_FROM * body.frames
    rolls = runs(found & (chance_by_frame("credits", "material", footage, shortlist) > 0.5))
    for roll, following in pairwise(span for span in rolls if late < span.start < body.end):
        is_close = following.start - roll.end < to_frames(_CREDITS_GAP_S, rate)
        found[roll.start : following.end] |= is_close
    return found
