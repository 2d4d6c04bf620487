"""Letterbox and pillarbox bars, told from a dark scene by their straight edges."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ...core.spans import Floats

_BLACK = 12
"""The brightest that a bar is, of 255."""
_LOGO = 0.25
"""The share of a line that a logo or a subtitle may light on one bar of a pair."""
_STRAY = 0.02
_EDGE = 0.3
"""The share of a line that lights up at once where the picture starts."""
_SOFT_LINES = 2
_WIDEST = 0.4


def lit_lines(picture: Image.Image) -> tuple[Floats, Floats]:
    """The share of each column, and of each row, that is not black."""
    lit = np.asarray(picture.convert("L")) > _BLACK
    return lit.mean(axis=0, dtype=np.float32), lit.mean(axis=1, dtype=np.float32)


def bar_share(lit: Floats, elsewhere: Callable[[], Floats]) -> float:
    """How much of the picture each of two opposite bars takes. `lit` is one shot's, by its lines.

    A shot too dark to show an edge has the bars that are seen `elsewhere`, in other pictures.
    """
    dark, has_edge = _dark_lines(lit.mean(axis=0))
    share = _with_soft_edge(dark, lit.shape[1])
    if has_edge or not dark:
        return share
    usual = usual_bar_share(elsewhere())
    return usual if usual <= share + _SOFT_LINES / lit.shape[1] else 0


def usual_bar_share(lit: Floats) -> float:
    """The same for most of some unrelated pictures."""
    seen = sorted(dark for dark, has_edge in map(_dark_lines, lit) if has_edge or not dark)
    return _with_soft_edge(seen[(len(seen) - 1) // 2] if seen else 0, lit.shape[1])


def _with_soft_edge(dark: int, lines: int) -> float:
    return (dark + _SOFT_LINES) / lines if dark else 0


def _dark_lines(lit: Floats) -> tuple[int, bool]:
    """How many lines are dark on both sides, and whether they end as bars do."""
    darker, lighter = np.minimum(lit, lit[::-1]), np.maximum(lit, lit[::-1])
    is_dark = (darker <= _STRAY) & (lighter <= _LOGO)
    dark = int(np.argmin(np.append(is_dark, False)))
    if not 0 < dark < _WIDEST * len(lit):
        return dark, False
    return dark, bool(lighter[dark + _SOFT_LINES] - lighter[dark - 1] > _EDGE)
