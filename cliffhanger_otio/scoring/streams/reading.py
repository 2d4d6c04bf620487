"""A language model's grades, where an episode has a reading."""

from statistics import NormalDist

import numpy as np

from ...core.cache import digest
from ..scorer import Scorer
from ..stream import Material, Stream, Untrained, dialogue
from ..units import Units

_WEIGHT = 4.0
_FOR_BEING_LISTED = 1.0


def reading(material: Material) -> str | None:
    if material.reading is None:
        return None
    return digest([(len(a.lines), [m.lines for m in a.moments]) for a in material.reading.answers])


def _units(material: Material) -> Units:
    """A line's place among the grades, in deviations, so that parts and models compare. Else 0."""
    assert material.reading
    values = np.zeros(len(material.episode.cues), np.float32)
    for answer in material.reading.answers:
        listed: set[int] = set()
        for moment in answer.moments:
            lines = answer.lines.intersection(moment.lines) - listed
            share = (len(listed) + (len(lines) + 1) / 2) / (len(answer.lines) + 1)
            place = NormalDist().inv_cdf(1 - share / 2)
            values[list(lines)] = _FOR_BEING_LISTED + place
            listed |= lines
    return Units(features=values[:, None], spans=np.array(material.episode.cue_spans))


READING = Stream(
    name="reading",
    version=1,
    units=_units,
    needs=(dialogue, reading),
    learnt_by=None,
    untrained=Untrained(Scorer(weight=np.ones(1, np.float32)), _WEIGHT),
    least_weight=0.1,
)
