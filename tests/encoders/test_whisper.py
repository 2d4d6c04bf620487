import json

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.subtitle_files import spoken

from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.encoders.devices import pick_dtype
from cliffhanger_otio.encoders.whisper import (
    ENCODER,
    Token,
    Whisper,
    looped_tokens,
    whisper_language,
)


@pytest.fixture(scope="module")
def whisper():
    return Whisper("cpu")


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32], ids=["bfloat16", "int8"])
def test_a_batch_decodes_as_the_library_does_alone_at_full_precision(monkeypatch, dtype):
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    if dtype == torch.bfloat16 and pick_dtype(torch.device("cpu")) != dtype:
        pytest.skip("takes minutes on a processor without bfloat16")
    monkeypatch.setattr("cliffhanger_otio.encoders.whisper.pick_dtype", lambda _: dtype)
    whisper = Whisper("cpu")
    sounds = [spoken("Get out."), spoken("Nobody leaves this room until I know who did it.")]
    advances = []
    short, tokens = whisper.decode(sounds, advances.append)
    assert 0 < len(short) < len(tokens) and sum(advances) == 2

    processor = WhisperProcessor.from_pretrained(ENCODER.folder())
    reference = WhisperForConditionalGeneration.from_pretrained(
        ENCODER.folder(), attn_implementation="eager"
    )
    prompt = ["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]
    ids, end = [token.id for token in tokens], processor.tokenizer.eos_token_id
    with torch.inference_mode():
        mel = processor.feature_extractor(sounds[1], sampling_rate=16000, return_tensors="pt")
        output = reference(
            encoder_outputs=reference.model.encoder(mel.input_features),
            decoder_input_ids=torch.tensor(
                [processor.tokenizer.convert_tokens_to_ids(prompt) + ids]
            ),
            output_attentions=True,
        )
    best = output.logits[0, 3:, : end + 1].log_softmax(-1).max(-1)
    assert best.indices.tolist() == [*ids, end]
    assert [token.log_probability for token in tokens] == pytest.approx(
        best.values[:-1].tolist(), abs=0.1
    )
    heads = reference.generation_config.alignment_heads
    attention = np.mean([output.cross_attentions[at][0, head, 3:-1] for at, head in heads], axis=0)
    assert np.abs([token.attention for token in tokens] - attention).sum(axis=1).max() < 0.1


def test_windows_come_back_in_order_and_are_read_at_most_two_batches_ahead(whisper, monkeypatch):
    monkeypatch.setattr(whisper, "_encode", lambda number: number)
    monkeypatch.setattr(whisper, "_decode", lambda batch, _advance: batch)
    windows = iter(range(100))
    decoded = whisper.decode(windows, lambda _: None)
    assert next(decoded) == 0
    unread = next(windows)
    assert unread <= 16
    assert list(decoded) == [number for number in range(1, 100) if number != unread]


@given(ids=st.lists(st.integers(0, 255) | st.integers(0, 50256), max_size=30))
def test_any_tokens_are_spelt_as_the_tokenizer_spells_them(whisper, ids):
    spellings = whisper.spell([Token(id_, 0, None) for id_ in [*ids, 0]])
    assert len(spellings) == len(ids) + 1
    assert "".join(spellings) == whisper._tokenizer.decode([*ids, 0])


def test_a_phrase_that_loops_is_kept_once():
    opening, phrase = [1, 2], [3, 4, 5, 6]
    assert looped_tokens(opening + phrase * 6) == 0
    ids = opening + phrase * 7
    assert ids[: -looped_tokens(ids)] == opening + phrase


def test_a_language_that_whisper_did_not_learn_is_refused():
    with pytest.raises(InputError, match="does not know the language zu"):
        Whisper("cpu", whisper_language("Zulu"))


def test_languages_are_named_as_whisper_names_them():
    known = json.loads((ENCODER.folder() / "generation_config.json").read_bytes())
    codes = [token.strip("<|>") for token in known["lang_to_id"]]
    assert [whisper_language(code) for code in codes] == codes
    names = {
        "no": ("nb", "nob", "nor", "nb-NO", "Norwegian", "norsk"),
        "nn": ("nno", "nn_NO", "Norwegian Nynorsk"),
        "jw": ("jv", "jav", "Javanese"),
        "zh": ("yue", "Cantonese", "cmn", "zh-Hant", "chi"),
        "tl": ("fil", "tgl", "Filipino", "Tagalog"),
        "he": ("iw", "heb"),
        "id": ("in", "ind"),
        "fa": ("prs", "per"),
        "pt": ("pt-BR",),
    }
    for code, others in names.items():
        assert {name: whisper_language(name) for name in others} == dict.fromkeys(others, code)
