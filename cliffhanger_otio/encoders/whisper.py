"""The Whisper network: a batch of 30-second windows in, timed tokens out.

Written out because `transformers` times words only by keeping every head's attention.
"""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from ..core.spans import Floats
from .devices import pick_dtype, turn_on

WINDOW_SAMPLES = 480_000
STEP_S = 0.02

_FFT, _HOP, _STEPS = 400, 160, 1500
_PROMPT_TOKENS, _MOST_TOKENS = 4, 300
_BATCH_BYTES_EACH_VALUE = 12  # Six windows at once in 16 bits, three in 32: about 400 MB.
_LOOP_TOKENS, _LONGEST_LOOP = 24, 20


@dataclass(frozen=True, eq=False)
class Hearing:
    """What was made of one window."""

    tokens: list[int]
    log_probabilities: Floats
    attention: Floats
    """Tokens by steps of sound."""
    no_speech: float


class Whisper:
    def __init__(self, folder: Path, device: torch.device) -> None:
        def settings(name: str) -> dict[str, Any]:
            return dict(json.loads((folder / f"{name}.json").read_bytes()))

        self._device, self._dtype = device, pick_dtype(device)
        self.batch = _BATCH_BYTES_EACH_VALUE // self._dtype.itemsize
        weights = folder / "model.safetensors"
        with turn_on(device), safe_open(weights, "pt", backend="pread") as file:
            self._weights = {
                name.removeprefix("model."): file.get_tensor(name).to(device, self._dtype)
                for name in file.keys()  # noqa: SIM118
            }
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        config, generation = settings("config"), settings("generation_config")
        self._layers, self._heads = config["decoder_layers"], config["decoder_attention_heads"]
        self._filters = torch.tensor(settings("preprocessor_config")["mel_filters"])
        self._timing_heads = generation["alignment_heads"]
        self._start, self._end = generation["decoder_start_token_id"], generation["eos_token_id"]
        self._transcribe = generation["task_to_id"]["transcribe"]
        self._no_timestamps = generation["no_timestamps_token_id"]
        self._no_speech = self._no_timestamps - 1
        self.languages = {name.strip("<|>"): id_ for name, id_ in generation["lang_to_id"].items()}

    def encode(self, samples: Floats) -> Tensor:
        """One window of at most 30 seconds. The result is off the device, for any thread to use."""
        padded = functional.pad(torch.tensor(samples), (0, WINDOW_SAMPLES - len(samples)))
        spectra = torch.stft(
            padded, _FFT, _HOP, window=torch.hann_window(_FFT), return_complex=True
        )
        mel = (self._filters @ spectra[:, :-1].abs() ** 2).clamp(min=1e-10).log10()
        mel = (torch.maximum(mel, mel.max() - 8) + 4) / 4
        with turn_on(self._device):
            return self._encode(mel.to(self._device, self._dtype)[None]).cpu()

    def _encode(self, x: Tensor) -> Tensor:
        for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
            x = functional.gelu(functional.conv1d(x, *self._parameters(name), stride, 1))
        x = x.mT + self._weights["encoder.embed_positions.weight"]
        for layer in range(self._layers):
            name = f"encoder.layers.{layer}"
            normed = self._norm(x, f"{name}.self_attn_layer_norm")
            parts = [self._project(normed, f"{name}.self_attn.{part}_proj") for part in "qkv"]
            x = self._feed_forward(x + self._attend(*parts, name=f"{name}.self_attn"), name)
        return self._norm(x, "encoder.layer_norm")

    def decode(
        self, encoded: Tensor, choose_languages: Callable[[Floats], list[str]]
    ) -> Iterator[tuple[int, Hearing]]:
        """Each window's number and its likeliest tokens, as it finishes.

        `choose_languages` is given the probabilities, windows by `languages`.
        """
        hearings = self._decode(encoded, choose_languages)
        for _ in range(len(encoded)):
            with turn_on(self._device):
                finished = next(hearings)
            yield finished

    def _decode(
        self, encoded: Tensor, choose_languages: Callable[[Floats], list[str]]
    ) -> Iterator[tuple[int, Hearing]]:
        memory = self._memory(encoded.to(self._device), _PROMPT_TOKENS + _MOST_TOKENS)
        live = list(range(len(encoded)))
        logits, _ = self._step([self._start] * len(live), 0, memory)
        no_speech = logits.softmax(-1)[:, self._no_speech].tolist()
        odds = logits[:, list(self.languages.values())].softmax(-1).cpu().numpy()
        self._step([self.languages[name] for name in choose_languages(odds)], 1, memory)
        self._step([self._transcribe] * len(live), 2, memory)
        chosen = [self._no_timestamps] * len(live)
        tokens: list[list[int]] = [[] for _ in live]
        scores: list[list[float]] = [[] for _ in live]
        queries: list[list[Tensor]] = [[] for _ in live]
        for count in range(1, _MOST_TOKENS + 1):
            logits, timing = self._step(chosen, _PROMPT_TOKENS + count - 2, memory)
            best = logits[:, : self._end + 1].log_softmax(-1).max(-1)
            chosen = best.indices.tolist()
            for row in reversed(range(len(live))):
                window = live[row]
                queries[window].append(timing[row])
                looped = _looped(tokens[window])
                if chosen[row] != self._end and not looped and count < _MOST_TOKENS:
                    tokens[window].append(chosen[row])
                    scores[window].append(float(best.values[row]))
                    continue
                kept = len(tokens[window]) - looped
                attention = self._timing(torch.stack(queries[window], 1), memory, row)[:kept]
                probabilities = np.array(scores[window][:kept], dtype=np.float32)
                yield (
                    window,
                    Hearing(tokens[window][:kept], probabilities, attention, no_speech[window]),
                )
                # The last row takes the place of the finished one.
                for tensor in (tensor for layer in memory for tensor in layer):
                    tensor[row] = tensor[len(live) - 1]
                live[row], chosen[row] = live[-1], chosen[-1]
                del live[-1], chosen[-1]
            if not live:
                return

    def _memory(self, encoded: Tensor, positions: int) -> list[list[Tensor]]:
        """For each layer: keys and values of the sound, then room for those of the tokens."""
        memory = []
        for layer in range(self._layers):
            name = f"decoder.layers.{layer}.encoder_attn"
            sound = [self._project(encoded, f"{name}.{part}_proj").contiguous() for part in "kv"]
            shape = (len(encoded), self._heads, positions, sound[0].shape[-1])
            memory.append([*sound, encoded.new_zeros(shape), encoded.new_zeros(shape)])
        return memory

    def _step(
        self, tokens: list[int], position: int, memory: list[list[Tensor]]
    ) -> tuple[Tensor, Tensor]:
        """The next token's logits, and the queries of the heads that follow the sound."""
        vocabulary = self._weights["decoder.embed_tokens.weight"]
        x = (vocabulary[tokens] + self._weights["decoder.embed_positions.weight"][position])[
            :, None
        ]
        queries = []
        for layer, tensors in enumerate(memory):
            name = f"decoder.layers.{layer}"
            sound_keys, sound_values, keys, values = (tensor[: len(tokens)] for tensor in tensors)
            normed = self._norm(x, f"{name}.self_attn_layer_norm")
            query, key, value = (self._project(normed, f"{name}.self_attn.{p}_proj") for p in "qkv")
            end = position + 1
            keys[:, :, position:end], values[:, :, position:end] = key, value
            x = x + self._attend(
                query, keys[:, :, :end], values[:, :, :end], name=f"{name}.self_attn"
            )
            normed = self._norm(x, f"{name}.encoder_attn_layer_norm")
            queries.append(self._project(normed, f"{name}.encoder_attn.q_proj"))
            x = x + self._attend(queries[-1], sound_keys, sound_values, name=f"{name}.encoder_attn")
            x = self._feed_forward(x, name)
        logits = functional.linear(self._norm(x[:, 0], "decoder.layer_norm"), vocabulary)
        timing = [queries[layer][:, head, 0] for layer, head in self._timing_heads]
        return logits.float(), torch.stack(timing, 1)

    def _timing(self, queries: Tensor, memory: list[list[Tensor]], row: int) -> Floats:
        keys = torch.stack([memory[layer][0][row, head] for layer, head in self._timing_heads])
        weights = (queries.float() @ keys.float().mT / math.sqrt(keys.shape[-1])).softmax(-1)
        return np.asarray(weights.mean(0).cpu())

    def _parameters(self, name: str) -> tuple[Tensor, Tensor | None]:
        return self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")

    def _linear(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, *self._parameters(name))

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self._parameters(name))

    def _project(self, x: Tensor, name: str) -> Tensor:
        return self._linear(x, name).view(*x.shape[:2], self._heads, -1).transpose(1, 2)

    def _attend(self, query: Tensor, keys: Tensor, values: Tensor, *, name: str) -> Tensor:
        if query.is_cpu and query.dtype == torch.bfloat16 and keys.shape[2] == _STEPS:
            mixed = _plain_attention(query, keys, values)
        else:
            mixed = functional.scaled_dot_product_attention(query, keys, values)
        return self._linear(mixed.transpose(1, 2).flatten(2), f"{name}.out_proj")

    def _feed_forward(self, x: Tensor, name: str) -> Tensor:
        hidden = self._linear(self._norm(x, f"{name}.final_layer_norm"), f"{name}.fc1")
        return x + self._linear(functional.gelu(hidden), f"{name}.fc2")


def _plain_attention(query: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """On a processor in bfloat16, matrix products are several times faster than the fused call."""
    query = query / math.sqrt(query.shape[-1])
    if query.shape[2] == 1:
        return (query @ keys.mT).softmax(-1) @ values
    heads = zip(query.unbind(1), keys.unbind(1), values.unbind(1), strict=True)
    return torch.stack([(q @ k.mT).softmax(-1) @ v for q, k, v in heads], 1)


def _looped(tokens: list[int]) -> int:
    """How many of the last tokens only repeat a phrase, once that has gone on too long."""
    for period in range(1, _LONGEST_LOOP + 1):
        repeats = max(_LOOP_TOKENS, 3 * period)
        if (
            len(tokens) >= repeats + period
            and tokens[-repeats:] == tokens[-repeats - period : -period]
        ):
            return repeats
    return 0
