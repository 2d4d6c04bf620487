"""Whisper's attention, in the form that `transformers.AttentionInterface` takes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .quantising import BLOCK, Int8Linear


class Int8Steps:
    """The steps of an encoded window, less their mean, as 8-bit weights that every layer shares.

    A window's keys and values take 110 MB in float32, all read for each token. These take 2.
    """

    def __init__(self, steps: Tensor) -> None:
        self.mean = steps.mean(dim=0, keepdim=True)
        centred = (steps - self.mean).numpy()
        self._padding = (0, -len(steps) % BLOCK)
        self.compare = Int8Linear(centred)
        self._mix = Int8Linear(np.pad(centred, (self._padding, (0, 0))).T)

    def mix(self, weights: Tensor) -> Tensor:
        return self._mix.forward(torch.nn.functional.pad(weights, self._padding))


def attend(
    layer: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    _mask: object,
    *,
    int8_steps: Sequence[Int8Steps] = (),
    **_options: object,
) -> tuple[Tensor, Tensor | None]:
    """Keeps only the weights that time words. Tokens come one at a time, so need no mask.

    With `int8_steps`, the network is given only the mean of each window.
    """
    weights, is_to_sound = None, layer.is_decoder and not layer.is_causal
    if is_to_sound and int8_steps:
        mixed, weights = _attend_in_int8(layer, query, int8_steps)
        mixed = mixed + value
    elif is_to_sound:
        weights = (query @ key.mT).softmax(-1)
        mixed = weights @ value
    elif not layer.is_decoder and query.is_cpu and query.dtype == torch.bfloat16:
        # There, a product for each head is several times faster than the fused call.
        heads = zip(query.unbind(1), key.unbind(1), value.unbind(1), strict=True)
        mixed = torch.stack([(q @ k.mT).softmax(-1) @ v for q, k, v in heads], 1)
    else:
        mixed = torch.nn.functional.scaled_dot_product_attention(query, key, value, scale=1)
    return mixed.transpose(1, 2), weights


def _attend_in_int8(
    layer: Any, query: Tensor, windows: Sequence[Int8Steps]
) -> tuple[Tensor, Tensor]:
    """The projections to keys and values are applied to the query and the result instead."""
    to_keys, to_values = (
        projection.weight.unflatten(0, (layer.num_heads, -1))
        for projection in (layer.k_proj, layer.v_proj)
    )
    sought = (query[:, :, 0].transpose(0, 1) @ to_keys).unbind(1)
    weights = [steps.compare(row).softmax(-1) for steps, row in zip(windows, sought, strict=True)]
    found = torch.stack([steps.mix(row) for steps, row in zip(windows, weights, strict=True)], 1)
    return (found @ to_values.mT).transpose(0, 1)[:, :, None], torch.stack(weights)[:, :, None]
