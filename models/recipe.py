"""How the built-in model is trained."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch

from cliffhanger_otio.scoring.fusion import WORDLESS, WORDLESS_PRIOR
from cliffhanger_otio.scoring.model import Model
from cliffhanger_otio.scoring.network import StreamTransformer, to_arrays
from cliffhanger_otio.scoring.scorer import Scorer
from cliffhanger_otio.scoring.streams.exchanges import EXCHANGES
from cliffhanger_otio.scoring.streams.position import POSITION, POSITION_WAVES
from cliffhanger_otio.scoring.streams.sentences import SENTENCES
from cliffhanger_otio.training.descent import descent, focal_loss, seeded
from cliffhanger_otio.training.discriminant import (
    Evidence,
    covariance,
    gather_evidence,
    mean_lift,
    solve,
    targets,
)
from cliffhanger_otio.training.examples import Example

SHOWS = ("doctor-who", "survivor", "films", "screenplays")
TRAINED = (SENTENCES, EXCHANGES)
WEIGHTS = {
    SENTENCES.name: 0.9,
    EXCHANGES.name: 0.25,
    POSITION.name: 0.3,
    WORDLESS: 0.7,
    WORDLESS_PRIOR: 0.65,
}
THRESHOLD = 0.7
LINEAR_GAIN, NETWORK_GAIN = 0.8, 0.25
WINDOW, BATCH, STEPS = 12, 48, 200


@dataclass(frozen=True, eq=False)
class Source:
    """The training episodes of one show."""

    examples: Sequence[Example]

    @cached_property
    def evidence(self) -> dict[str, list[Evidence]]:
        return {
            name: [
                found
                for each in self.examples
                if (found := gather_evidence(each.units[name], each.picked, each.body, seed=0))
            ]
            for name in (stream.name for stream in TRAINED)
        }

    @cached_property
    def spread(self) -> dict[str, np.ndarray]:
        return {name: covariance(evidence) for name, evidence in self.evidence.items()}


def train(sources: Sequence[Source]) -> Model:
    streams = {stream.name: _dialogue_scorer(sources, stream.name) for stream in TRAINED}
    streams[POSITION.name] = Scorer(weight=np.eye(POSITION_WAVES, dtype=np.float32)[0])
    return Model(streams=streams, weights=WEIGHTS, threshold=THRESHOLD).with_untrained()


def _dialogue_scorer(sources: Sequence[Source], name: str) -> Scorer:
    spread = np.mean([source.spread[name] for source in sources], axis=0)
    lift = np.mean([mean_lift(source.evidence[name]) for source in sources], axis=0)
    embedded = sources[0].examples[0].units[name].embedded
    [weight] = solve(spread, lift[None], embedded=embedded)
    network = Scorer(network=_transformer(sources, name), window=WINDOW)
    scores = np.concatenate([network(e.units[name]) for s in sources for e in s.examples[::20]])
    network = network.scaled(NETWORK_GAIN / scores.std(), shift=-scores.mean())
    return replace(network, weight=weight * np.float32(LINEAR_GAIN))


def _transformer(sources: Sequence[Source], name: str) -> dict[str, np.ndarray]:
    """Trained on short windows, so that its position code tells order and not place."""
    random = np.random.default_rng(0)
    shows = [
        [(e.units[name].features, *targets(e.units[name], e.picked, e.body)) for e in s.examples]
        for s in sources
    ]
    picks = [[(each, row) for each in show for row in np.flatnonzero(each[1])] for show in shows]

    def window(around_pick: bool) -> list[np.ndarray]:
        show = picks[random.integers(len(picks))]
        arrays, row = show[random.integers(len(show))]
        last = len(arrays[0]) - WINDOW
        start = row - random.integers(WINDOW) if around_pick else random.integers(last + 1)
        return [array[min(max(start, 0), last) :][:WINDOW] for array in arrays]

    with seeded(0):
        network = StreamTransformer(shows[0][0][0].shape[1]).train()
        step = descent(network, STEPS)
        for _ in range(STEPS):
            windows = [window(row % 2 == 0) for row in range(BATCH)]
            parts = zip(*windows, strict=True)
            features, picked, known = (torch.from_numpy(np.stack(part)) for part in parts)
            step(focal_loss(network(features)[known], picked[known], alpha=0.85))
    return dict(to_arrays(network))
