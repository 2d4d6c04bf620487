"""Text as vectors, from a multilingual sentence encoder."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.cache import cached, digest
from ..core.progress import task
from ..core.spans import Floats
from .devices import pick_device, pick_dtype, turn_on
from .hub import Encoder

ENCODER = Encoder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    files=("config.json", "tokenizer.json", "model.safetensors"),
    megabytes=480,
)
LAYERS = (4, 8, 12)
"""The last layer holds what a line means. The middle ones keep more of how it is put."""
WIDTH = 384

_VERSION = 1
_MAX_TOKENS = 64
_BATCH_TOKENS = 1024


def embed(texts: Sequence[str], *, device: str = "auto") -> NDArray[np.float16]:
    """Texts by `LAYERS` by `WIDTH`: the mean of each text's tokens. The result is cached."""
    if not texts:
        return np.zeros((0, len(LAYERS), WIDTH), dtype=np.float16)
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    key = digest(_VERSION, ENCODER.identity, list(rows))
    stored = cached("dialogue", key, lambda: {"vectors": _encode(list(rows), device)})
    return stored["vectors"][[rows[text] for text in texts]]


def meanings(texts: Sequence[str], *, device: str = "auto") -> Floats:
    """The usual sentence embeddings, of unit length: a dot product is a similarity."""
    vectors = embed(texts, device=device)[:, -1].astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _encode(texts: Sequence[str], device: str) -> NDArray[np.float16]:
    import torch

    tokenizer, network = _load(device)
    tokens = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    vectors = np.empty((len(texts), len(LAYERS), WIDTH), dtype=np.float16)
    shortest_first = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    with torch.inference_mode(), task("Reading the dialogue", sum(map(len, tokens))) as advance:
        # Texts of one length share a batch, so nothing is padded.
        for length, group in groupby(shortest_first, key=lambda row: len(tokens[row])):
            rows, size = list(group), _BATCH_TOKENS // length
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                with turn_on(network.device):
                    ids = torch.tensor([tokens[row] for row in batch], device=network.device)
                    states = network(ids, output_hidden_states=True).hidden_states
                    means = [states[layer].float().mean(dim=1) for layer in LAYERS]
                    vectors[batch] = torch.stack(means, dim=1).cpu().numpy()
                advance(length * len(batch))
    return vectors


@cache
def _load(device_name: str) -> tuple[Any, Any]:
    from tokenizers import Tokenizer
    from transformers import BertModel

    device = pick_device(device_name)
    network = ENCODER.load(BertModel, device, pick_dtype(device))
    tokenizer = Tokenizer.from_file(str(ENCODER.folder() / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer, network
