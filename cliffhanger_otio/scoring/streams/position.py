"""Slow waves over the episode, of which any smooth habit is a sum. The first one falls."""

import numpy as np

from ..stream import Material, Stream
from ..units import Units, clips

POSITION_WAVES = 6


def _units(material: Material) -> Units:
    spans, frames = clips(material.episode), material.episode.frames
    phases = np.pi * np.outer(spans.mean(axis=1) / frames, np.arange(1, POSITION_WAVES + 1))
    return Units(features=(np.sqrt(2) * np.cos(phases)).astype(np.float32), spans=spans)


POSITION = Stream(name="position", version=1, units=_units, learnt_by="discriminant")
