"""Where the eye goes in a picture that has no face: to what moves, stands out or is in focus."""

import numpy as np
from PIL import Image, ImageFilter

from ...core.spans import Floats

BANDS = 48
"""A picture is judged on a grid of this many cells each way."""

_DETAIL = 4 * BANDS
_COLOUR_STEPS = (48, 10, 10)
"""How far apart, in Y, Cb and Cr, two colours are told apart."""
_NOISE = 2.0
"""In levels of 255: less change or detail than this says little."""
_MOTION, _COLOUR, _FOCUS = 1.0, 1.0, 0.5
_ROW_WEIGHTS = np.interp(np.linspace(0, 1, BANDS), [0, 0.2, 0.65, 0.85], [0.3, 1, 1, 0.1])
"""Logos, subtitles and burnt-in timecode lie along the top and the bottom."""


def salience(picture: Image.Image, later: Image.Image) -> Floats:
    """Rows by columns. `later` is the same shot a moment on."""
    small, after = (p.resize((_DETAIL, _DETAIL), Image.Resampling.BOX) for p in (picture, later))
    grey = small.convert("L")
    now = np.asarray(grey, np.float32)
    detail = _cells(abs(now - np.asarray(grey.filter(ImageFilter.BoxBlur(1)))))
    moved = _cells(_own_motion(now, np.asarray(after.convert("L"), np.float32)))
    # A slight shift changes fine texture most, so that is allowed for.
    cues = (
        _MOTION * _standing_out(np.maximum(moved - detail / 2, 0), _NOISE / 2),
        _COLOUR * _standing_out(_gathered_colours(small), 0.01),
        _FOCUS * _standing_out(detail, _NOISE),
    )
    return np.asarray(sum(cues) * _ROW_WEIGHTS[:, None], np.float32)


def _cells(values: Floats) -> Floats:
    return np.asarray(values.reshape(BANDS, -1, BANDS, _DETAIL // BANDS).mean(axis=(1, 3)))


def _standing_out(values: Floats, noise: float) -> Floats:
    """What is above the usual, scaled so that a clear cue averages about 1."""
    above = np.maximum(values - np.median(values), 0)
    return np.asarray(above / (above.mean() + noise / 4))


def _own_motion(now: Floats, later: Floats) -> Floats:
    """The change that is left once a pan or a tilt, found by phase correlation, is taken out."""
    cross = np.fft.rfft2(now) * np.fft.rfft2(later).conj()
    peak = np.fft.irfft2(cross / (abs(cross) + 1e-3)).argmax()
    shift = (np.array(np.divmod(peak, _DETAIL)) + _DETAIL // 2) % _DETAIL - _DETAIL // 2
    rows, columns = (np.arange(_DETAIL) - step for step in shift)
    is_seen = np.outer(*((each >= 0) & (each < _DETAIL) for each in (rows, columns)))
    return np.asarray(abs(now - np.roll(later, tuple(shift), (0, 1))) * is_seen)


def _gathered_colours(picture: Image.Image) -> Floats:
    """A subject's colours are gathered in one place, and a background's reach from side to side."""
    cells = picture.resize((BANDS, BANDS), Image.Resampling.BOX).convert("YCbCr")
    colours = np.asarray(cells, np.float32).reshape(-1, 3) / _COLOUR_STEPS
    palette, kind = np.unique(np.round(colours * 2) / 2, axis=0, return_inverse=True)
    alike = np.exp(-np.square(palette[:, None] - palette).sum(axis=2))
    across = np.tile(np.linspace(0, 1, BANDS), BANDS)
    count, first, second = (alike @ np.bincount(kind, across**power) for power in range(3))
    spread = (second / count - (first / count) ** 2) * 12  # 1 for a colour that is everywhere.
    return np.asarray(np.exp(-3 * spread)[kind].reshape(BANDS, BANDS), np.float32)
