"""Score curves as SVG outlines, with the listed clips placed along them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.spans import Floats
from ...edit.cut import Curves
from ...media.source import Source
from .playlists import Entry, Playlist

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
    """An entry's place in its episode, in per cent."""

    playlist: Playlist
    number: int
    entry: Entry
    left: float
    width: float


@dataclass(frozen=True, kw_only=True)
class Chart:
    source: Source
    traces: list[Trace]
    bands: list[Band]
    ticks: list[str]


def charts(curves: Iterable[Curves], playlists: Sequence[Playlist]) -> list[Chart]:
    return [
        Chart(
            source=episode.source,
            traces=[_trace(name, scores) for name, scores in episode.streams.items()],
            bands=_bands(episode.source, playlists),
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


def _bands(source: Source, playlists: Sequence[Playlist]) -> list[Band]:
    return [
        Band(
            playlist=playlist,
            number=number,
            entry=entry,
            left=100 * entry.clip.span.start / source.frames,
            width=100 * entry.clip.span.frames / source.frames,
        )
        for playlist in playlists
        for number, entry in enumerate(playlist.entries, 1)
        if entry.clip.source.path == source.path and not entry.is_card
    ]
