"""Letterbox and pillarbox bars, told from a dark scene by their straight edges."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ...core.spans import Floats

Bars = tuple[float, float]
"""How much of the picture lies under the first, and under the second, of two opposite bars."""

_BLACK = 12
"""The brightest that a bar is, of 255."""
_STRAY, _LOGO = 0.03, 0.3
"""The share of a line in a bar that noise may light, and that a logo or a subtitle may."""
_EDGE, _EDGE_OF_WIDE_BAR = 0.3, 0.6
"""The share of a line that lights up at once where the picture starts."""
_SOFT_LINES = 2
_WIDEST_ALONE, _WIDE, _WIDEST = 0.1, 0.15, 0.4


def lit_lines(picture: Image.Image) -> tuple[Floats, Floats]:
    """The share of each column, and of each row, that is not black."""
    lit = np.asarray(picture.convert("L")) > _BLACK
    return lit.mean(axis=0, dtype=np.float32), lit.mean(axis=1, dtype=np.float32)


def bars_in(lit: Floats, elsewhere: Callable[[], Floats]) -> Bars:
    """`lit` is one shot's pictures by their lines.

    A shot too dark to show an edge has the bars that are seen `elsewhere`, in other pictures.
    """
    shot = lit.mean(axis=0)
    lines = _bar_lines(shot)
    if lines is None:
        lines = _usual_lines(elsewhere())
        lines = lines if all(map(_is_dark, (shot, shot[::-1]), lines)) else (0, 0)
    return _shares(lines, len(shot))


def usual_bars(lit: Floats) -> Bars:
    """Those that most of some unrelated pictures have."""
    return _shares(_usual_lines(lit), lit.shape[1])


def _usual_lines(lit: Floats) -> tuple[int, int]:
    seen = sorted(filter(None, map(_bar_lines, lit)), key=sum)
    return seen[(len(seen) - 1) // 2] if seen else (0, 0)


def _shares(lines: tuple[int, int], size: int) -> Bars:
    first, second = ((count + _SOFT_LINES) / size if count else 0 for count in lines)
    return first, second


def _bar_lines(lit: Floats) -> tuple[int, int] | None:
    """None if the picture is too dark to tell."""
    sides = lit, lit[::-1]
    first, second = map(_lines_to_edge, sides)
    widest = max(first, second)
    if not widest:
        return (0, 0) if max(lit[0], lit[-1]) > _STRAY else None
    if all(_is_dark(side, widest) for side in sides):
        return widest, widest
    return (first, second) if widest <= _WIDEST_ALONE * len(lit) or min(first, second) else (0, 0)


def _lines_to_edge(lit: Floats) -> int:
    """0 if no straight edge ends the dark at the start."""
    count = int(np.argmax(lit > _LOGO))
    if not (0 < count < _WIDEST * len(lit) and _is_dark(lit, count)):
        return 0
    rise = lit[count + _SOFT_LINES] - lit[max(0, count - _SOFT_LINES)]
    return count if rise > (_EDGE_OF_WIDE_BAR if count > _WIDE * len(lit) else _EDGE) else 0


def _is_dark(lit: Floats, count: int) -> bool:
    bar = lit[: max(1, count - _SOFT_LINES)]
    return not count or bool(bar.max() <= _LOGO and np.quantile(bar, 0.25) <= _STRAY)
