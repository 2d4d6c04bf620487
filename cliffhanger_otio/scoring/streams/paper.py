"""The paper's four sequences. Subtitles alone have no shots, so they give one."""

from functools import partial

import numpy as np

from ...core.spans import Floats
from ...encoders import minilm, siglip
from ..stream import Material, Stream, dialogue, picture
from ..units import Division, Units, clips, shots
from .picture import picture_embeddings


def _seen(division: Division, material: Material) -> Units:
    spans = division(material.episode)
    return Units(features=_unit_spread(picture_embeddings(material.footage, spans)), spans=spans)


def _said(division: Division, material: Material) -> Units:
    episode, spans = material.episode, division(material.episode)
    lines: list[list[str]] = [[] for _ in spans]
    for cue, (start, end) in zip(episode.cues, episode.cue_spans, strict=True):
        first, last = np.searchsorted(spans[:, 0], [start, end - 1], side="right") - 1
        for row in range(first, last + 1):
            lines[row].append(cue.text)
    vectors = minilm.meanings(list(map(" ".join, lines)), device=material.device)
    return Units(features=_unit_spread(vectors), spans=spans)


def _unit_spread(vectors: Floats) -> Floats:
    """Vectors of unit length have values too small to be heard beside the position code."""
    return vectors * np.float32(np.sqrt(vectors.shape[1]) / 2)


PAPER_STREAMS = tuple(
    Stream(
        name=name,
        version=1,
        units=units,
        needs=needs,
        encoders=(encoder,),
        learnt_by="transformer",
        is_main=True,
    )
    for name, units, needs, encoder in (
        ("picture_clips", partial(_seen, clips), (picture,), siglip.ENCODER),
        ("dialogue_clips", partial(_said, clips), (dialogue,), minilm.ENCODER),
        ("picture_shots", partial(_seen, shots), (picture,), siglip.ENCODER),
        ("dialogue_shots", partial(_said, shots), (dialogue, picture), minilm.ENCODER),
    )
)
