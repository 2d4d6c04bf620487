"""What is in the picture, against the rest of the episode, and how it is lit and cut."""

from functools import partial

import numpy as np

from ...analysis.episode import Footage
from ...core.spans import Floats, Ints
from ...encoders.siglip import ENCODER
from ..stream import Material, Stream, picture
from ..units import Division, Units, centred, clips, shots, span_means, standardised


def picture_embeddings(footage: Footage, spans: Ints) -> Floats:
    """For each span, the mean of the key frames that stand for its frames."""
    means = np.empty((len(spans), footage.embeddings.shape[1]), dtype=np.float32)
    for row, (start, end) in enumerate(spans.tolist()):
        keys, counts = np.unique(footage.key_of_frame[start:end], return_counts=True)
        means[row] = counts @ footage.embeddings[keys].astype(np.float32) / (end - start)
    return means


def _units(division: Division, material: Material) -> Units:
    footage, spans = material.footage, division(material.episode)
    shot_frames = np.diff(footage.shots, append=footage.frames)[footage.shot_of_frame]
    by_frame = [np.log(shot_frames), np.log(footage.motion + 0.002)]
    by_frame += [footage.brightness, footage.contrast]
    measures = standardised(span_means(np.column_stack(by_frame), spans))
    features = np.hstack([centred(picture_embeddings(footage, spans)), measures])
    return Units(features=features, spans=spans, embedded=footage.embeddings.shape[1])


PICTURE_CLIPS, PICTURE_SHOTS = (
    Stream(
        name=name,
        version=1,
        units=partial(_units, division),
        needs=(picture,),
        encoders=(ENCODER,),
        learnt_by="discriminant",
        added_by_learn=True,
        is_main=True,
    )
    for name, division in (("picture_clips", clips), ("picture_shots", shots))
)
