"""Score curves as SVG outlines, with the listed clips placed along them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.spans import Floats
from ...edit.cut import Curves
from ...media.source import Source
from .playlists import Card, Reel

_POINTS = 600
_TICKS = 5


@dataclass(frozen=True, kw_only=True)
class Trace:
    """One stream, drawn in a 100 by 100 box from its lowest score to its highest."""

    name: str
    points: str
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Band:
    """A card's place in its episode, in per cent."""

    reel: Reel
    number: int
    card: Card
    left: float
    width: float


@dataclass(frozen=True, kw_only=True)
class Chart:
    source: Source
    traces: list[Trace]
    bands: list[Band]
    ticks: list[str]


def charts(curves: Iterable[Curves], reels: Sequence[Reel]) -> list[Chart]:
    return [
        Chart(
            source=episode.source,
            traces=[_trace(name, scores) for name, scores in episode.streams.items()],
            bands=_bands(episode.source, reels),
            ticks=[
                episode.source.clock.timecode(episode.source.frames * tick // (_TICKS - 1))[:8]
                for tick in range(_TICKS)
            ],
        )
        for episode in curves
    ]


def _trace(name: str, scores: Floats) -> Trace:
    """Each point is the peak of its frames, so that a short high score stays in sight."""
    low, high = float(scores.min()), float(scores.max())
    peaks = np.maximum.reduceat(scores, np.arange(_POINTS) * len(scores) // _POINTS)
    heights = (peaks - low) / (high - low) if high > low else np.full(_POINTS, 0.5)
    corners = zip(np.linspace(0, 100, _POINTS), 97 - 92 * heights, strict=True)
    points = " ".join(f"{x:.2f},{y:.1f}" for x, y in corners)
    title = "Overall" if name == "fused" else name.replace("_", " ").capitalize()
    return Trace(name=title, points=points, low=low, high=high)


def _bands(source: Source, reels: Sequence[Reel]) -> list[Band]:
    return [
        Band(
            reel=reel,
            number=number,
            card=card,
            left=100 * card.clip.span.start / source.frames,
            width=100 * card.clip.span.frames / source.frames,
        )
        for reel in reels
        for number, card in enumerate(reel.cards, 1)
        if card.clip.source.path == source.path
    ]
