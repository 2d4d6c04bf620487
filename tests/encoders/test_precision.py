"""The encoders as they run here, against `transformers` itself in float32."""

import numpy as np
import pytest
import torch
from support import made_up
from tokenizers import Tokenizer
from transformers import BertModel, SiglipVisionModel

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.encoders import minilm, siglip
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_stills

CPU = torch.device("cpu")
TEXTS = (
    *made_up.LINES,
    "",
    "GET OUT!",
    "あなたを絶対に許さない。",
    "Я знаю. " * 40,
    "<s> [CLS] 😱",
)


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    source = probe(cliffhanger.make_demo_episode(tmp_path_factory.mktemp("demo") / "demo"))
    still = np.asarray(next(read_stills(source, [50], (siglip.SIDE, siglip.SIDE))))
    network = siglip.ENCODER.load(SiglipVisionModel, CPU, torch.float32)
    with torch.inference_mode():
        vector = network(torch.tensor(still).permute(2, 0, 1)[None] / 127.5 - 1).pooler_output
    return still, torch.nn.functional.normalize(vector)[0].numpy()


@pytest.fixture(scope="module")
def read():
    network = minilm.ENCODER.load(BertModel, CPU, torch.float32)
    tokenizer = Tokenizer.from_file(str(minilm.ENCODER.folder() / "tokenizer.json"))
    tokenizer.enable_truncation(64)
    with torch.inference_mode():
        ids = (torch.tensor([tokenizer.encode(text).ids]) for text in TEXTS)
        states = [network(each, output_hidden_states=True).hidden_states for each in ids]
    return np.array(
        [[each[layer][0].mean(dim=0).numpy() for layer in (4, 8, 12)] for each in states]
    )


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32], ids=["bfloat16", "int8"])
def test_a_picture_in_reduced_precision(seen, monkeypatch, dtype):
    still, reference = seen
    monkeypatch.setattr(siglip, "pick_dtype", lambda _: dtype)
    assert 0.995 < siglip.load_picture_encoder.__wrapped__("cpu")(still) @ reference < 1 - 1e-6


@pytest.mark.parametrize(
    ("dtype", "least", "most"), [(torch.bfloat16, 1e-3, 0.03), (torch.float32, 0, 1e-3)], ids=str
)
def test_dialogue_in_each_precision(read, monkeypatch, empty_cache, dtype, least, most):
    monkeypatch.setattr(minilm, "pick_dtype", lambda _: dtype)
    monkeypatch.setattr(minilm, "_load", minilm._load.__wrapped__)
    errors = np.linalg.norm(minilm.embed(TEXTS, device="cpu") - read, axis=2)
    assert least < (errors / np.linalg.norm(read, axis=2)).max() < most
