"""For each exchange, the talk around it in the encoder's middle layer: the kind of scene."""

import numpy as np

from ...encoders.minilm import WIDTH
from ..stream import Material, Stream, dialogue
from ..units import Units, centred, span_means
from .exchanges import EXCHANGES

_SCENE_REACH = 2


def _units(material: Material) -> Units:
    exchanges = material.once(EXCHANGES.units)
    rows = np.arange(len(exchanges.spans))
    windows = np.column_stack([rows - _SCENE_REACH, rows + _SCENE_REACH + 1]).clip(0, len(rows))
    talk = span_means(span_means(exchanges.features[:, WIDTH : 2 * WIDTH], windows), windows)
    return Units(features=centred(talk), spans=exchanges.spans, embedded=WIDTH)


SCENES = Stream(
    name="dialogue_scenes",
    version=1,
    units=_units,
    needs=(dialogue,),
    encoders=EXCHANGES.encoders,
    learnt_by="discriminant",
    added_by_learn=True,
)
