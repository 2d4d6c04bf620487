"""The paper's recipe as published, and its two trained baselines."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..core.progress import task
from ..core.spans import Floats, Mask
from ..scoring.fusion import mean_fusion, sigmoid
from ..scoring.model import Model
from ..scoring.network import Architecture, Mlp, StreamTransformer, VasNet, predict, to_arrays
from ..scoring.scorer import Scorer
from ..scoring.streams import STREAMS
from ..scoring.units import Units, clip_spans, span_means
from .descent import descent, focal_loss, seeded
from .examples import Example
from .metrics import frame_metrics

THRESHOLD = 0.5

_PICKED_SHARE = 1 / 3


class Method(NamedTuple):
    architecture: Architecture
    alpha: float
    window: int
    """The most units that it reads at once."""
    patience: int | None = None
    """Stop after this many epochs without a better validation F1."""


TRANSFORMER = Method(StreamTransformer, alpha=0.95, window=4096)
MLP = Method(Mlp, alpha=0.98, window=4096, patience=5)
VASNET = Method(VasNet, alpha=0.999, window=256, patience=5)


def unit_labels(units: Units, picked: Mask) -> Mask:
    """A clip is a pick if a third of its frames are, and a shot if a third of it is such clips."""
    clips = clip_spans(len(picked))
    picked_clips = span_means(picked, clips) >= _PICKED_SHARE
    return units.means(np.repeat(picked_clips, np.diff(clips)[:, 0])) >= _PICKED_SHARE


def learn_paper(
    training: Sequence[Example], validation: Sequence[Example], *, epochs: int, seed: int
) -> Model:
    networks = {
        name: train(TRANSFORMER, name, training, validation, epochs=epochs, seed=seed)
        for name in _streams_in(training)
    }
    streams = {
        name: Scorer(network=to_arrays(network), window=TRANSFORMER.window)
        for name, network in networks.items()
    }
    return Model(recipe="paper", streams=streams, threshold=THRESHOLD)


def baseline_scores(
    method: Method, parts: tuple[Sequence[Example], ...], *, epochs: int, seed: int
) -> list[Floats]:
    """Frame scores for the test episodes. The MLP fuses every stream; VASNet reads one of clips."""
    training, validation, test = parts
    names = _streams_in(training)
    if method is VASNET:
        names = [name for name in names if name.endswith("_clips")][:1]
    networks = {n: train(method, n, training, validation, epochs=epochs, seed=seed) for n in names}
    scores = []
    for example in test:
        read = [name for name in names if name in example.units]
        chances = {name: _chances(networks[name], method, example, name) for name in read}
        scores.append(mean_fusion(chances) if chances else np.zeros(example.frames, np.float32))
    return scores


def train(
    method: Method,
    name: str,
    training: Sequence[Example],
    validation: Sequence[Example],
    *,
    epochs: int,
    seed: int,
) -> nn.Module:
    """One episode's body a step. The epoch with the best validation frame F1 is kept."""
    sequences: list[tuple[Tensor, Tensor]] = []
    for example in training:
        if units := example.units.get(name):
            in_body = units.means(example.body) > 0.5
            features = torch.from_numpy(units.features[in_body]).split(method.window)
            labels = torch.from_numpy(unit_labels(units, example.picked)[in_body])
            sequences += zip(features, labels.split(method.window), strict=True)
    sequences = [sequence for sequence in sequences if len(sequence[1])]
    checks = [example for example in validation if name in example.units]
    width = next(e.units[name].features.shape[1] for e in training if name in e.units)
    with seeded(seed), task(f"Training {name.replace('_', ' ')}", epochs) as advance:
        network = method.architecture(width)
        step = descent(network, epochs * len(sequences))
        best, best_f1, best_epoch = network, 0.0, 0
        for epoch in range(epochs):
            network.train()
            for row in torch.randperm(len(sequences)).tolist():
                inputs, picked = sequences[row]
                step(focal_loss(network(inputs[None])[0], picked, alpha=method.alpha))
            f1 = sum(_f1(_chances(network, method, each, name), each) for each in checks)
            if f1 > best_f1:
                best, best_f1, best_epoch = copy.deepcopy(network), f1, epoch
            advance(1)
            if method.patience and epoch - best_epoch >= method.patience:
                break
    return best


def _streams_in(examples: Sequence[Example]) -> list[str]:
    return [name for name in STREAMS["paper"] if any(name in each.units for each in examples)]


def _chances(network: nn.Module, method: Method, example: Example, name: str) -> Floats:
    units = example.units[name]
    return sigmoid(units.to_frames(predict(network, units.features, method.window), example.frames))


def _f1(chances: Floats, example: Example) -> float:
    return float(frame_metrics(chances[example.body], example.picked[example.body], THRESHOLD).f1)
