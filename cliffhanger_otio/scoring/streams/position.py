"""Slow waves over the episode, of which any smooth habit is a sum. The first one falls."""

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats
from ..stream import Material, Stream
from ..units import Units, clips

POSITION_WAVES = 6


def position_waves(places: NDArray[np.float64]) -> Floats:
    """For places from 0 to 1."""
    phases = np.pi * np.outer(places, np.arange(1, POSITION_WAVES + 1))
    return np.asarray(np.sqrt(2) * np.cos(phases), dtype=np.float32)


def _units(material: Material) -> Units:
    spans, frames = clips(material.episode), material.episode.frames
    return Units(features=position_waves(spans.mean(axis=1) / frames), spans=spans)


POSITION = Stream(
    name="position", version=1, units=_units, learnt_by="discriminant", added_by_learn=True
)
