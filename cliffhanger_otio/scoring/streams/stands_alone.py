"""Marks down a line that a viewer could not follow without the one before."""

import numpy as np

from ...analysis.line_kinds import chance_of_standing_alone
from ..stream import Material, Stream, dialogue
from ..units import Units, sentence_spans
from .story import STORY, lines_of

_SPREAD = 0.25
"""Fixed, so that an episode of whole thoughts does not have its slight differences magnified."""


def _units(material: Material) -> Units:
    lines = material.once(lines_of)
    chances = chance_of_standing_alone(lines.texts, device=material.device)
    features = np.asarray((chances - chances.mean()) / _SPREAD, np.float32)
    return Units(features=features[:, None], spans=sentence_spans(lines, material.episode))


STANDS_ALONE = Stream(
    name="dialogue_stands_alone",
    version=1,
    units=_units,
    needs=(dialogue,),
    encoders=STORY.encoders,
    learnt_by=None,
)
