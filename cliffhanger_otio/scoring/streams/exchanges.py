"""Runs of sentences between pauses, with the features of their sentences."""

import numpy as np

from ..stream import Material, Stream, dialogue
from ..units import Units
from .sentences import SENTENCES, sentences_of


def _units(material: Material) -> Units:
    lines, exchange_of_line = (
        material.once(SENTENCES.units),
        material.once(sentences_of).exchanges(),
    )
    assert lines.short is not None
    firsts = np.flatnonzero(np.diff(exchange_of_line, prepend=-1))
    sizes = np.diff(firsts, append=len(exchange_of_line)).astype(np.float32)
    spans = [np.minimum.reduceat(lines.spans[:, 0], firsts)]
    spans += [np.maximum.reduceat(lines.spans[:, 1], firsts)]
    return Units(
        features=np.asarray(np.add.reduceat(lines.features, firsts) / np.sqrt(sizes)[:, None]),
        spans=np.column_stack(spans),
        embedded=lines.embedded,
        short=np.logical_and.reduceat(lines.short, firsts),
    )


EXCHANGES = Stream(
    name="dialogue_exchanges",
    version=1,
    units=_units,
    needs=(dialogue,),
    encoders=SENTENCES.encoders,
    learnt_by="discriminant",
    added_by_learn=True,
    marks_speech=True,
    is_main=True,
)
