"""SigLIP 2, which puts pictures and descriptions of them in one space."""

from collections.abc import Callable, Sequence
from functools import cache

from ..core.spans import Floats
from ..media.scaling import Rgb
from .devices import pick_device, pick_dtype, turn_on
from .hub import Encoder

ENCODER = Encoder(
    "google/siglip2-base-patch16-224",
    files=("config.json", "tokenizer.json", "model.safetensors"),
    megabytes=1535,
)
SIDE, WIDTH = 224, 768
LOGIT_SCALE = 112.7
"""What the encoder was trained to multiply a similarity by."""

PictureEncoder = Callable[[Rgb], Floats]

_TOKENS = 64


@cache
def load_picture_encoder(device_name: str) -> PictureEncoder:
    """From a picture of `SIDE` by `SIDE` to a vector of unit length. Loads no text weights."""
    import torch
    from transformers import SiglipVisionModel

    from . import quantising

    device = pick_device(device_name)
    dtype = pick_dtype(device)
    network = ENCODER.load(SiglipVisionModel, device, dtype)
    if dtype == torch.bfloat16:
        network.set_attn_implementation("eager")  # Faster, for one picture's few tokens.
    elif dtype == torch.float32:
        quantising.quantise(network.encoder)

    def encode(picture: Rgb) -> Floats:
        pixels = torch.tensor(picture).permute(2, 0, 1)[None] / 127.5 - 1
        with turn_on(device), torch.inference_mode():
            vectors = network(pixels.to(device, dtype)).pooler_output.cpu()
        return torch.nn.functional.normalize(vectors.float())[0].numpy()

    return encode


def describe(descriptions: Sequence[str]) -> Floats:
    """A vector of unit length for each description. Loads no picture weights."""
    import torch
    from transformers import SiglipTextModel

    from .vocabulary import tokenizer_for

    # In the stored precision the weights are mapped, so the unused vocabulary is never read.
    network = ENCODER.load(SiglipTextModel, torch.device("cpu"), torch.float32)
    texts = [text.lower() for text in descriptions]
    tokenizer = tokenizer_for(texts, ENCODER.folder() / "tokenizer.json")
    tokenizer.enable_truncation(_TOKENS)
    tokenizer.enable_padding(length=_TOKENS, pad_id=0)
    encodings = tokenizer.encode_batch(texts)
    with torch.inference_mode():
        vectors = network(torch.tensor([encoding.ids for encoding in encodings])).pooler_output
    return torch.nn.functional.normalize(vectors).numpy()
