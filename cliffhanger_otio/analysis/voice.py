"""When someone is speaking, by Silero VAD."""

import os
from importlib.metadata import distribution

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..media.spans import Floats

SAMPLE_RATE = 16000
VOICE_HOP = 512

_CONTEXT = 64
_MODEL = "silero_vad/data/silero_vad_16k_sequence.onnx"


class VoiceDetector:
    def __init__(self) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read on import. Or it reports to Microsoft.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # Importing the package would import torch, and leave it with one thread.
        model = distribution("silero-vad").locate_file(_MODEL)
        self._session = onnxruntime.InferenceSession(
            str(model), options, providers=["CPUExecutionProvider"]
        )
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
