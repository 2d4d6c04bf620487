"""Training a network with the paper's loss and optimiser."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

_WARM_UP_STEPS = 100
_GRADIENT_LIMIT = 5.0


def focal_loss(logits: Tensor, picked: Tensor, *, alpha: float, gamma: float = 1.0) -> Tensor:
    """The mean of -a (1 - p)^gamma log p, with a = `alpha` for picks, else 1 - `alpha`."""
    log_right = nn.functional.logsigmoid(torch.where(picked, logits, -logits))
    weights = torch.where(picked, alpha, 1 - alpha)
    return -(weights * (1 - log_right.exp()) ** gamma * log_right).mean()


def descent(
    network: nn.Module, steps: int, *, rate: float = 5e-4, decay: float = 0.01
) -> Callable[[Tensor], None]:
    """A function that takes one step down a loss: AdamW, warmed up and then on a cosine."""
    optimiser = torch.optim.AdamW(network.parameters(), lr=rate, weight_decay=decay, fused=True)

    def share_of_rate(step: int) -> float:
        if step < _WARM_UP_STEPS:
            return (step + 1) / _WARM_UP_STEPS
        done = (step - _WARM_UP_STEPS) / max(1, steps - _WARM_UP_STEPS)
        return (1 + math.cos(math.pi * done)) / 2

    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, share_of_rate)

    def step(loss: Tensor) -> None:
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), _GRADIENT_LIMIT)
        optimiser.step()
        schedule.step()

    return step


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Fix torch's random numbers inside the block, and leave the caller's as they were."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        yield
