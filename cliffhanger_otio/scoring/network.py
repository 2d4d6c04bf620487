"""The paper's stream transformer, and the two networks that it is compared with."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from ..core.cache import Arrays
from ..core.spans import Floats

_WIDTH = 64
_BATCH_UNITS = 4096


class StreamTransformer(nn.Module):
    """One post-norm encoder block between a linear layer and a small head."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.embed = nn.Sequential(nn.Dropout(0.2), nn.Linear(inputs, _WIDTH))
        self.block = nn.TransformerEncoderLayer(_WIDTH, 4, 128, dropout=0.5, batch_first=True)
        self.block.self_attn.dropout = 0.0
        self.head = _head(_WIDTH, _WIDTH)

    def forward(self, features: Tensor) -> Tensor:
        """Logits for sequences by units by features."""
        hidden = self.embed(features) + _positions(features.shape[1])
        return torch.squeeze(self.head(self.block(hidden)), -1)


class Mlp(nn.Module):
    """Sees each unit alone."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.head = _head(inputs, _WIDTH)

    def forward(self, features: Tensor) -> Tensor:
        return torch.squeeze(self.head(features), -1)


class VasNet(nn.Module):
    """Fajtl et al.'s summariser: one head of self-attention at full width, and no positions."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(inputs, 1, 0.5, bias=False, batch_first=True)
        self.norm = nn.Sequential(nn.Dropout(0.5), nn.LayerNorm(inputs))
        self.head = _head(inputs, inputs)

    def forward(self, features: Tensor) -> Tensor:
        attended, _ = self.attention(features, features, features, need_weights=False)
        return torch.squeeze(self.head(self.norm(features + attended)), -1)


Architecture = Callable[[int], nn.Module]


def predict(network: nn.Module, features: Floats, window: int) -> Floats:
    """Logits for an episode's units. A long one is read in windows that overlap by half."""
    count, window = len(features), min(window, len(features))
    starts = np.unique([*range(0, count - window, max(1, window // 2)), count - window])
    rows = starts[:, None] + np.arange(window)
    step = max(1, _BATCH_UNITS // window)
    network.eval()
    with torch.inference_mode():
        batches = (rows[first : first + step] for first in range(0, len(rows), step))
        logits = torch.cat([network(torch.from_numpy(features[batch])) for batch in batches])
    sums = np.bincount(rows.ravel(), logits.numpy().ravel())
    return np.asarray(sums / np.bincount(rows.ravel()), dtype=np.float32)


def to_arrays(network: nn.Module) -> Arrays:
    return {name: tensor.numpy().copy() for name, tensor in network.state_dict().items()}


def from_arrays(arrays: Arrays) -> nn.Module:
    with torch.random.fork_rng(devices=[]):
        network = StreamTransformer(arrays["embed.1.weight"].shape[1])
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return network


def _head(inputs: int, width: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, width),
        nn.LayerNorm(width),
        nn.ReLU(),
        nn.Dropout(0.5),
        nn.Linear(width, 1),
    )


def _positions(count: int) -> Tensor:
    angles = torch.outer(torch.arange(count), 10000 ** -(torch.arange(0, _WIDTH, 2) / _WIDTH))
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)
