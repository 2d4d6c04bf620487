"""Whisper, as `transformers` implements it: windows of sound in, tokens out.

The network is stepped from here, because `generate` keeps every head's attention and goes on
decoding windows that have finished. docs/speech.md compares the two.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..core.errors import InputError
from ..core.languages import exact_language_code
from ..core.progress import Advance
from ..core.spans import Floats
from ..media.decode import SAMPLE_RATE
from .devices import pick_device, pick_dtype, turn_on
from .hub import Encoder

if TYPE_CHECKING:
    from torch import Tensor

    from .whisper_attention import Int8Steps

ENCODER = Encoder(
    "openai/whisper-small",
    (
        *("config.json", "generation_config.json", "preprocessor_config.json"),
        *("tokenizer.json", "model.safetensors"),
    ),
    megabytes=970,
)
WINDOW_S, STEPS = 30, 1500

_BATCH, _INT8_BATCH = 6, 8  # In 16 bits, each window takes 55 MB.
_MOST_WORKERS = 4
_MOST_TOKENS = 300
_LOOP_TOKENS, _LOOP_REPEATS, _LONGEST_LOOP = 24, 3, 20
_SURELY_THAT_LANGUAGE = 0.95
_NO_SPEECH, _SURE_LOG_PROBABILITY = 0.6, -0.4
# Whisper's own spellings, and the languages under which it learnt Cantonese and Swiss German.
_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "yue": "zh", "gsw": "de"}


@dataclass(frozen=True, eq=False)
class Token:
    id: int
    log_probability: float
    attention: Floats
    """To each of a window's `STEPS`, from the heads that follow the voice."""


class _Encoded(NamedTuple):
    states: "Tensor"
    int8_steps: "Int8Steps | None" = None
    """With these, `states` is only their mean."""


class Whisper:
    """For one episode, whose language it learns as it goes unless a `whisper_language` is given."""

    def __init__(self, device_name: str, language: str | None = None) -> None:
        import torch
        from tokenizers import Tokenizer
        from transformers import (
            AttentionInterface,
            WhisperFeatureExtractor,
            WhisperForConditionalGeneration,
        )

        from .whisper_attention import attend

        self._device = pick_device(device_name)
        self._dtype = pick_dtype(self._device)
        self._is_int8 = self._dtype == torch.float32
        self._batch = _INT8_BATCH if self._is_int8 else _BATCH
        self._network = ENCODER.load(WhisperForConditionalGeneration, self._device, self._dtype)
        AttentionInterface.register("cliffhanger_whisper", attend)
        self._network.set_attn_implementation("cliffhanger_whisper")
        self._features = WhisperFeatureExtractor.from_pretrained(ENCODER.folder())
        self._tokenizer = Tokenizer.from_file(str(ENCODER.folder() / "tokenizer.json"))
        self._settings = self._network.generation_config
        known = self._settings.lang_to_id
        if language and f"<|{language}|>" not in known:
            raise _unknown_language(language)
        self._languages = [known[f"<|{language}|>"]] if language else list(known.values())
        self._votes = np.zeros(len(self._languages))
        if self._is_int8:
            self._quantise()

    def decode(self, windows: Iterable[Floats], advance: Advance) -> Iterator[list[Token]]:
        """The likeliest tokens of each window, which advances by one.

        Decoding cannot keep every core busy, so workers encode the next batch meanwhile.
        """
        import torch

        # Unlike `network_workers`, each keeps every thread, and a GPU has only one worker.
        workers = min(torch.get_num_threads(), _MOST_WORKERS) if self._device.type == "cpu" else 1
        pool = ThreadPoolExecutor(workers)
        try:
            started = (pool.submit(self._encode, samples) for samples in windows)
            following = list(islice(started, self._batch))
            while batch := following:
                following = list(islice(started, self._batch))
                encoded = []
                for future in batch:
                    encoded.append(future.result())
                    advance(0.5)
                with torch.inference_mode(), turn_on(self._device):
                    decoded = self._decode(encoded, advance)
                yield from decoded
        finally:
            pool.shutdown(cancel_futures=True)

    def spell(self, tokens: list[Token]) -> list[str]:
        """Each token's text. A character that takes several tokens comes with the last."""
        from tokenizers.decoders import DecodeStream

        stream = DecodeStream()
        return [stream.step(self._tokenizer, token.id) or "" for token in tokens]

    def _quantise(self) -> None:
        from .quantising import quantise

        to_sound = [layer.encoder_attn for layer in self._network.model.decoder.layers]
        spare = [linear for each in to_sound for linear in (each.k_proj, each.v_proj)]
        quantise(self._network, spare=spare, stored=ENCODER.folder() / "model.safetensors")

    def _encode(self, samples: Floats) -> _Encoded:
        import torch

        from .whisper_attention import Int8Steps

        mel = self._features(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        with torch.inference_mode(), turn_on(self._device):
            features = mel.input_features.to(self._device, self._dtype)
            states = self._network.model.encoder(features).last_hidden_state[0].cpu()
        if not self._is_int8:
            return _Encoded(states)
        steps = Int8Steps(states)
        return _Encoded(steps.mean, steps)

    def _decode(self, batch: list[_Encoded], advance: Advance) -> list[list[Token]]:
        import torch

        encoded = torch.stack([window.states for window in batch]).to(self._device)
        settings = self._settings
        cache: Any = None

        def step(ids: list[int]) -> tuple["Tensor", Floats]:
            nonlocal cache
            output = self._network(
                encoder_outputs=(encoded,),
                decoder_input_ids=torch.tensor(ids, device=self._device)[:, None],
                cache=cache,
                output_attentions=True,
                int8_steps=[window.int8_steps for window in batch if window.int8_steps],
            )
            cache, layers = output.cache, output.cross_attentions
            heads = [layers[layer][:, head, 0] for layer, head in settings.alignment_heads]
            return output.logits[:, 0].float(), torch.stack(heads).float().mean(0).cpu().numpy()

        logits, _ = step([settings.decoder_start_token_id] * len(encoded))
        no_speech = logits.softmax(-1)[:, self._tokenizer.token_to_id("<|nocaptions|>")].tolist()
        step(self._choose_languages(logits[:, self._languages].softmax(-1).cpu().numpy()))
        step([settings.task_to_id["transcribe"]] * len(encoded))
        ids = [settings.no_timestamps_token_id] * len(encoded)
        windows: list[list[Token]] = [[] for _ in ids]
        live = windows
        while live:
            logits, attention = step(ids)
            scores, best = logits[:, : settings.eos_token_id + 1].log_softmax(-1).max(-1)
            going = []
            for row, token in enumerate(map(Token, best.tolist(), scores.tolist(), attention)):
                if looped := looped_tokens([earlier.id for earlier in live[row]]):
                    del live[row][-looped:]
                elif token.id != settings.eos_token_id and len(live[row]) < _MOST_TOKENS:
                    live[row].append(token)
                    going.append(row)
            if len(going) < len(live):
                advance((len(live) - len(going)) / 2)
                cache.batch_select_indices(going)
                encoded, live = encoded[going], [live[row] for row in going]
                batch = [batch[row] for row in going]
            ids = [tokens[-1].id for tokens in live]
        return list(map(_unless_imagined, windows, no_speech))

    def _choose_languages(self, odds: Floats) -> list[int]:
        """A window is in the language of the episode so far, unless it is plainly in another."""
        self._votes += (odds**2).sum(axis=0)
        return [
            self._languages[(row if row.max() > _SURELY_THAT_LANGUAGE else self._votes).argmax()]
            for row in odds
        ]


def whisper_language(name: str) -> str:
    code = exact_language_code(name)
    if code is None:
        raise _unknown_language(name)
    return _CODES.get(code, code)


def looped_tokens(ids: list[int]) -> int:
    """How many of the last tokens only repeat a phrase, once that has gone on too long."""
    for period in range(1, _LONGEST_LOOP + 1):
        repeats = max(_LOOP_TOKENS, _LOOP_REPEATS * period)
        if len(ids) >= repeats + period and ids[-repeats:] == ids[-repeats - period : -period]:
            return repeats
    return 0


def _unless_imagined(tokens: list[Token], no_speech: float) -> list[Token]:
    unsure = sum(token.log_probability for token in tokens) < _SURE_LOG_PROBABILITY * len(tokens)
    return [] if unsure and no_speech > _NO_SPEECH else tokens


def _unknown_language(name: str) -> InputError:
    return InputError(
        f"Speech recognition does not know the language {name}. "
        "Give subtitles with --subtitles, or use --no-transcribe."
    )
