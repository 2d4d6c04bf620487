"""A picture prior from an outside study of which shots reach film trailers.

models/fit_trailer_prior.py fits its weights, and models/reasons.md gives the method and credit.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.polynomial.polynomial import polyval
from safetensors.numpy import load_file

from ...core.cache import Arrays
from ...core.spans import Floats
from ...encoders.siglip import ENCODER, LOGIT_SCALE
from ..stream import Material, Stream, picture
from ..units import Units, span_means, standardised
from .prior import motion_within_shots

WEIGHTS = Path(__file__).with_name("trailer_prior.safetensors")


def _units(material: Material) -> Units:
    """One for each key frame."""
    footage, weights = material.footage, _weights()
    keys, starts = np.unique(footage.key_of_frame, return_index=True)
    spans = np.column_stack([starts, [*starts[1:], footage.frames]])
    # Equal pictures are measured once, or rounding would rank them.
    seen, rows = np.unique(footage.embeddings[keys].astype(np.float32), axis=0, return_inverse=True)
    scales = np.exp(LOGIT_SCALE * (seen @ weights["scales"].T).astype(np.float64))
    shown = np.hstack([seen @ weights["subjects"].T, scales / scales.sum(axis=1, keepdims=True)])
    measures = np.column_stack([shown[rows], span_means(motion_within_shots(footage), spans)])
    odds = polyval(_percentiles(measures), weights["curves"], tensor=False).sum(axis=1)

    # The study gives a whole shot's odds, and a trailer takes no more of a long one than a short.
    shot_frames = np.diff(footage.shots, append=footage.frames)[footage.shot_of_frame[starts]]
    lengths = np.log(np.clip(shot_frames / float(material.episode.rate), *weights["shot_range_s"]))
    odds += polyval(lengths, weights["length_curve"]) - lengths
    by_frame = standardised(np.repeat(odds, spans[:, 1] - starts))
    return Units(features=by_frame[starts, None], spans=spans)


def _percentiles(columns: Floats) -> Floats:
    """In 0..1, within each column. Equal values share one."""
    places = [
        np.searchsorted(in_order, values, "left") + np.searchsorted(in_order, values, "right")
        for values, in_order in zip(columns.T, np.sort(columns, axis=0).T, strict=True)
    ]
    return np.asarray(np.transpose(places) / (2 * len(columns)), np.float32)


@cache
def _weights() -> Arrays:
    return {name: array.astype(np.float32) for name, array in load_file(WEIGHTS).items()}


TRAILER_PRIOR = Stream(
    name="trailer_prior",
    version=1,
    units=_units,
    needs=(picture,),
    encoders=(ENCODER,),
    learnt_by=None,
    least_weight=0.05,
    is_prior=True,
)
