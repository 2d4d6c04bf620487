"""Text as vectors, from a multilingual sentence encoder."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.cache import Arrays, cached, digest
from ..core.progress import task
from ..core.spans import Floats, Ints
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


def tokens(texts: Sequence[str], *, device: str = "auto") -> list[Ints]:
    """The numbers of each text's tokens, as the encoder reads them. The result is cached."""

    def split() -> Arrays:
        found = _load(device).tokenizer(list(texts), truncation=True)["input_ids"]
        return {"tokens": np.concatenate(found), "ends": np.cumsum(list(map(len, found)))}

    stored = cached("tokens", digest(_VERSION, ENCODER.identity, list(texts)), split)
    return np.split(stored["tokens"], stored["ends"][:-1])


def meanings(texts: Sequence[str], *, device: str = "auto") -> Floats:
    """The usual sentence embeddings, of unit length: a dot product is a similarity."""
    vectors = embed(texts, device=device)[:, -1].astype(np.float32)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def _encode(texts: Sequence[str], device: str) -> NDArray[np.float16]:
    import torch

    network = _load(device)
    split = network.tokenizer(texts, truncation=True)["input_ids"]
    vectors = np.empty((len(texts), len(LAYERS), WIDTH), dtype=np.float16)
    shortest_first = sorted(range(len(texts)), key=lambda row: len(split[row]))
    with torch.inference_mode(), task("Reading the dialogue", sum(map(len, split))) as advance:
        # Texts of one length share a batch, so nothing is padded.
        for length, group in groupby(shortest_first, key=lambda row: len(split[row])):
            rows, size = list(group), _BATCH_TOKENS // length
            for batch in (rows[start : start + size] for start in range(0, len(rows), size)):
                with turn_on(network.device):
                    ids = torch.tensor([split[row] for row in batch], device=network.device)
                    states = network[0]({"input_ids": ids})["all_layer_embeddings"]
                    means = [states[layer].float().mean(dim=1) for layer in LAYERS]
                    vectors[batch] = torch.stack(means, dim=1).cpu().numpy()
                advance(length * len(batch))
    return vectors


class _Modules:
    """Builds the encoder from its three pinned files, without the hub's other settings."""

    @staticmethod
    def from_pretrained(folder: Path, *, dtype: Any, local_files_only: bool) -> Any:
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
        from transformers import PreTrainedConfig

        # Otherwise a BERT is given BERT's tokenizer, and tokenizer.json is parsed twice.
        tokenizer = {
            "config": PreTrainedConfig.from_dict({"processor_class": "TokenizersBackend"}),
            "added_tokens_decoder": {},
        }
        transformer = Transformer(
            str(folder),
            model_kwargs={"dtype": dtype, "local_files_only": local_files_only},
            config_kwargs={"output_hidden_states": True},
            processor_kwargs=tokenizer,
            max_seq_length=_MAX_TOKENS,
        )
        return SentenceTransformer(modules=[transformer, Pooling(WIDTH)], device="cpu")


@cache
def _load(device_name: str) -> Any:
    device = pick_device(device_name)
    return ENCODER.load(_Modules, device, pick_dtype(device))
