"""Silero VAD, which hears when someone is speaking."""

from importlib.metadata import distribution

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core.spans import Floats
from .devices import onnx_session

VOICE_HOP = 512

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
