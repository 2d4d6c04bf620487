"""Stretches of speech, from the probability of speech at each frame."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Floats, bridged, moving_mean, runs, to_mask
from ...core.timecode import Span, to_frames

Times = NDArray[np.float64]

_LIKELY, _CERTAIN = 0.25, 0.5
_SMOOTHING_S, _BREATH_S = 0.15, 0.25
_PLAINLY_SPEECH = 0.9


def utterances(speech: Floats, rate: Fraction) -> Times:
    """Rows of start and end seconds: each stretch of likely speech that is somewhere certain."""
    smooth = moving_mean(speech, to_frames(_SMOOTHING_S, rate))
    certain = np.cumulative_sum(smooth > _CERTAIN, include_initial=True)
    found = bridged(runs(smooth > _LIKELY), to_frames(_BREATH_S, rate))
    spans = np.array(found, dtype=np.int64).reshape(-1, 2)
    return spans[certain[spans[:, 1]] > certain[spans[:, 0]]] / float(rate)


def unheard_speech(speech: Floats, heard: Iterable[Span], rate: Fraction, least_s: float) -> Times:
    """The utterances outside the spans that hold at least `least_s` of what is plainly speech."""
    unheard = np.where(to_mask(heard, len(speech)), np.float32(0), speech)
    found = utterances(unheard, rate)
    plain_frames = np.cumulative_sum(unheard > _PLAINLY_SPEECH, include_initial=True)
    plain_s = np.diff(plain_frames[np.round(found * float(rate)).astype(int)])[:, 0] / float(rate)
    return found.compress(plain_s >= least_s, axis=0)
