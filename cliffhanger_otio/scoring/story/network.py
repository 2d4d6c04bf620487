"""A few small networks, averaged, that read each line among its neighbours."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.cache import Arrays
from ...core.spans import Floats, Mask
from .lines import WORDING, typical
from .measures import MEASURES

_LINE, _CONTEXT = 128, 64
_REACHES = (1, 2, 4)
_WORDING_DROPOUT, _DROPOUT = 0.15, 0.1
_MASKS = 8


class _Neighbours(nn.Module):
    """A residual convolution over a line and the two that lie `reach` lines away."""

    def __init__(self, reach: int) -> None:
        super().__init__()
        self.reach = reach
        self.norm = nn.LayerNorm(_CONTEXT)
        self.mix, self.out = nn.Linear(3 * _CONTEXT, _CONTEXT), nn.Linear(_CONTEXT, _CONTEXT)

    def forward(self, hidden: Tensor) -> Tensor:
        own = self.norm(hidden)
        padded, span = functional.pad(own, (0, 0, self.reach, self.reach)), 2 * self.reach
        three = torch.cat([padded[:, :-span], own, padded[:, span:]], dim=2)
        mixed = _dropout(functional.gelu(self.mix(three)), _DROPOUT, self.training)
        return torch.add(hidden, self.out(mixed))


class StoryNetwork(nn.Module):
    """Sees seven lines either way. The measures bring it the rest of the episode."""

    def __init__(self) -> None:
        super().__init__()
        self.wording, self.delivery = nn.Linear(WORDING, _LINE), nn.Linear(MEASURES, _LINE)
        self.narrow, self.setting = nn.Linear(_LINE, _CONTEXT), nn.Linear(MEASURES, _CONTEXT)
        self.context = nn.Sequential(*map(_Neighbours, _REACHES))
        self.summary, self.head = nn.Linear(_CONTEXT, _CONTEXT), nn.Linear(_LINE + _CONTEXT, 1)
        nn.init.zeros_(self.head.weight)

    def forward(self, words: Tensor, measures: Tensor) -> Tensor:
        """Log odds, for runs by lines by features."""
        said = self.wording(_dropout(words, _WORDING_DROPOUT, self.training))
        line = _dropout(functional.gelu(said + self.delivery(measures)), _DROPOUT, self.training)
        context = self.context(self.narrow(line) + self.setting(measures))
        hidden = torch.cat([line, functional.gelu(self.summary(context))], dim=2)
        return torch.squeeze(self.head(hidden), -1).float()


def read_story(arrays: Arrays, features: Floats, short: Mask) -> Floats:
    """Each line's log odds against the episode's usual line."""
    count = sum(name.endswith(".head.bias") for name in arrays)
    with torch.random.fork_rng(devices=[]):
        networks = nn.ModuleList(StoryNetwork() for _ in range(count)).eval()
    networks.load_state_dict({name: torch.tensor(arrays[name]) for name in networks.state_dict()})
    inputs = torch.from_numpy(features)[None].split([WORDING, MEASURES], dim=2)
    with torch.inference_mode():
        odds = torch.cat([network(*inputs) for network in networks]).mean(dim=0).numpy()
    return np.asarray(odds - odds[typical(short)].mean(), dtype=np.float32)


def story_arrays(networks: Sequence[StoryNetwork]) -> Arrays:
    return {
        name: each.half().numpy() for name, each in nn.ModuleList(networks).state_dict().items()
    }


def _dropout(values: Tensor, share: float, training: bool) -> Tensor:
    """A few runs' masks serve a whole batch: drawing more would take longer than the network."""
    if not training:
        return values
    kept = (torch.rand(_MASKS, *values.shape[1:]) > share).to(values.dtype) / (1 - share)
    return values * kept[torch.arange(len(values)) % _MASKS]
