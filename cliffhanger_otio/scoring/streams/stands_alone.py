"""Marks down a line that a viewer could not follow without the one before."""

import numpy as np

from ...analysis.line_kinds import chance_of_standing_alone
from ..stream import Material, Stream, dialogue
from ..units import Units
from .sentences import SENTENCES, sentences_of

_SPREAD = 0.25
"""Fixed, so that an episode of whole thoughts does not have its slight differences magnified."""


def _units(material: Material) -> Units:
    lines = material.once(SENTENCES.units)
    chances = chance_of_standing_alone(material.once(sentences_of).texts, device=material.device)
    features = np.asarray((chances - chances.mean()) / _SPREAD, np.float32)
    return Units(features=features[:, None], spans=lines.spans, short=lines.short)


STANDS_ALONE = Stream(
    name="dialogue_stands_alone",
    version=1,
    units=_units,
    needs=(dialogue,),
    encoders=SENTENCES.encoders,
    learnt_by=None,
)
