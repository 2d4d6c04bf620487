"""SigLIP 2, which puts pictures and descriptions of them in one space."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..media.scaling import Rgb
from ..media.spans import Floats
from .encoders import Encoder, pick_device, pick_dtype

ENCODER = Encoder(
    "google/siglip2-base-patch16-224",
    files=("config.json", "tokenizer.json", "model.safetensors"),
    megabytes=1535,
)
SIDE = 224
LOGIT_SCALE = 112.7
"""What the encoder was trained to multiply a similarity by."""

PictureEncoder = Callable[[Sequence[Rgb]], Floats]

_TOKENS = 64


@cache
def load_picture_encoder(device_name: str) -> PictureEncoder:
    """From pictures of `SIDE` by `SIDE` to vectors of unit length. Loads no text weights."""
    import torch
    from transformers import SiglipVisionModel

    device = pick_device(device_name)
    dtype = pick_dtype(device)
    network = ENCODER.load(SiglipVisionModel, device, dtype)
    if dtype == torch.float32:
        from .int8 import quantise

        quantise(network.encoder)

    def encode(pictures: Sequence[Rgb]) -> Floats:
        pixels = torch.from_numpy(np.stack(pictures)).to(device).permute(0, 3, 1, 2)
        with torch.inference_mode():
            vectors = network((pixels / 127.5 - 1).to(dtype)).pooler_output
        return torch.nn.functional.normalize(vectors.float()).cpu().numpy()

    return encode


def describe(descriptions: Sequence[str]) -> Floats:
    """A vector of unit length for each description. Loads no picture weights."""
    import torch
    from tokenizers import Tokenizer
    from transformers import SiglipTextModel

    # In the stored precision the weights are mapped, so the unused vocabulary is never read.
    network = ENCODER.load(SiglipTextModel, torch.device("cpu"), torch.float32)
    tokenizer = Tokenizer.from_file(str(ENCODER.folder() / "tokenizer.json"))
    tokenizer.enable_truncation(_TOKENS)
    tokenizer.enable_padding(length=_TOKENS, pad_id=0)
    encodings = tokenizer.encode_batch([text.lower() for text in descriptions])
    with torch.inference_mode():
        vectors = network(torch.tensor([encoding.ids for encoding in encodings])).pooler_output
    return torch.nn.functional.normalize(vectors).numpy()
