"""When someone is speaking, by Silero VAD."""

from collections.abc import Iterable
from fractions import Fraction
from importlib.metadata import distribution

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..media.spans import Floats, moving_mean, runs, to_mask
from ..media.timecode import Span, to_frames
from .encoders import onnx_session

Times = NDArray[np.float64]

VOICE_HOP = 512

_LIKELY, _CERTAIN = 0.25, 0.5
_SMOOTHING_S, _BREATH_S = 0.15, 0.25
_PLAINLY_SPEECH = 0.9
_CONTEXT = 64
_MODEL = "silero_vad/data/silero_vad_16k_sequence.onnx"


class VoiceDetector:
    def __init__(self) -> None:
        # Importing the package would import torch, and leave it with one thread.
        self._session = onnx_session(str(distribution("silero-vad").locate_file(_MODEL)))
        self._context = np.zeros(_CONTEXT, dtype=np.float32)
        self._hidden = self._cell = np.zeros((1, 1, 128), dtype=np.float32)

    def listen(self, samples: Floats) -> Floats:
        """The probability of speech in each hop. Takes the next whole hops of the sound."""
        joined = np.concatenate([self._context, samples])
        self._context = joined[-_CONTEXT:]
        hops = sliding_window_view(joined, _CONTEXT + VOICE_HOP)[::VOICE_HOP].copy()
        speech, self._hidden, self._cell = self._session.run(
            ["speech_probs", "hn", "cn"], {"input": hops, "h": self._hidden, "c": self._cell}
        )
        return np.asarray(speech, dtype=np.float32).reshape(-1)


def utterances(speech: Floats, rate: Fraction) -> Times:
    """Rows of start and end seconds: each stretch of likely speech that is somewhere certain."""
    smooth = moving_mean(speech, to_frames(_SMOOTHING_S, rate))
    certain = np.concatenate([[0], np.cumsum(smooth > _CERTAIN)])
    found: list[list[int]] = []
    for start, end in runs(smooth > _LIKELY):
        if found and start - found[-1][1] < to_frames(_BREATH_S, rate):
            found[-1][1] = end
        else:
            found.append([start, end])
    spans = np.array(found, dtype=np.int64).reshape(-1, 2)
    return spans[certain[spans[:, 1]] > certain[spans[:, 0]]] / float(rate)


def unheard_speech(speech: Floats, heard: Iterable[Span], rate: Fraction, least_s: float) -> Times:
    """The utterances outside the spans that hold at least `least_s` of what is plainly speech."""
    unheard = np.where(to_mask(heard, len(speech)), np.float32(0), speech)
    found = utterances(unheard, rate)
    plain_frames = np.concatenate([[0], np.cumsum(unheard > _PLAINLY_SPEECH)])
    plain_s = np.diff(plain_frames[np.round(found * float(rate)).astype(int)])[:, 0] / float(rate)
    return found.compress(plain_s >= least_s, axis=0)
