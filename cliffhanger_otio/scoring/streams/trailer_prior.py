"""A picture prior from an outside study of which shots reach film trailers.

models/fit_trailer_prior.py fits its weights, and models/reasons.md gives the method and credit.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.polynomial.polynomial import polyval
from safetensors.numpy import load_file

from ...analysis.episode import Episode
from ...core.cache import Arrays
from ...core.spans import Floats, Ints
from ...encoders.siglip import ENCODER, LOGIT_SCALE
from ..stream import Material, Stream, key_frame_shortlist, picture
from ..units import Units, span_means, standardised
from .prior import motion_within_shots

WEIGHTS = Path(__file__).with_name("trailer_prior.safetensors")


def guess(episode: Episode) -> Floats:
    """Each frame's score, as far as its shot's length and motion tell."""
    spans, odds = _by_cutting(episode)
    return standardised(np.repeat(odds, np.diff(spans)[:, 0]))


def _units(material: Material) -> Units:
    """One for each key frame. One that is off the shortlist is taken to show the usual things."""
    footage = material.footage
    spans, odds = _by_cutting(material.episode)
    keys, frames = footage.key_of_frame[spans[:, 0]], np.diff(spans)[:, 0]
    seen = np.ones(len(keys), bool) if material.shortlist is None else material.shortlist[keys]
    content = _by_content(footage.embed(keys[seen]).astype(np.float32))
    content -= np.average(content, weights=frames[seen])
    odds[seen] += content
    by_frame = np.repeat(odds, frames)
    # What the unseen would have added to the spread.
    unseen = np.average(content**2, weights=frames[seen]) * np.average(~seen, weights=frames)
    scale = np.sqrt(1 - unseen / max(by_frame.var() + unseen, 1e-9))
    return Units(features=standardised(by_frame)[spans[:, :1]] * np.float32(scale), spans=spans)


def _by_cutting(episode: Episode) -> tuple[Ints, Floats]:
    """The span of each key frame, and its log odds."""
    footage, weights = episode.footage, _weights()
    assert footage
    starts = np.flatnonzero(np.diff(footage.key_of_frame, prepend=-1))
    spans = np.column_stack([starts, [*starts[1:], footage.frames]])
    motion = _percentiles(span_means(motion_within_shots(footage), spans)[:, None])[:, 0]
    # The study gives a whole shot's odds, and a trailer takes no more of a long one than a short.
    shot_frames = np.diff(footage.shots, append=footage.frames)[footage.shot_of_frame[starts]]
    lengths = np.log(np.clip(shot_frames / float(episode.rate), *weights["shot_range_s"]))
    by_length = polyval(lengths, weights["length_curve"]) - lengths
    return spans, np.asarray(polyval(motion, weights["curves"][:, -1]) + by_length, np.float32)


def _by_content(vectors: Floats) -> Floats:
    weights = _weights()
    # Equal pictures are measured once, or rounding would rank them.
    distinct, rows = np.unique(vectors, axis=0, return_inverse=True)
    scales = np.exp(LOGIT_SCALE * (distinct @ weights["scales"].T).astype(np.float64))
    shown = np.hstack(
        [distinct @ weights["subjects"].T, scales / scales.sum(axis=1, keepdims=True)]
    )
    odds = polyval(_percentiles(shown[rows]), weights["curves"][:, :-1], tensor=False)
    return np.asarray(odds.sum(axis=1), np.float32)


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
    may_use=(key_frame_shortlist,),
    encoders=(ENCODER,),
    learnt_by=None,
    least_weight=0.05,
    is_prior=True,
)
