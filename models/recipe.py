"""How the built-in model is trained."""

import copy
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from corpus import Record, read, side
from torch import Tensor, nn
from torch.nn import functional

from cliffhanger_otio.core.cache import Arrays
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.sentences import rebuild_sentences
from cliffhanger_otio.encoders.minilm import embed, tokens
from cliffhanger_otio.scoring.fusion import WORDLESS, WORDLESS_PRIOR
from cliffhanger_otio.scoring.model import Model
from cliffhanger_otio.scoring.scorer import Scorer
from cliffhanger_otio.scoring.story.lines import line_sizes, wording
from cliffhanger_otio.scoring.story.measures import measures
from cliffhanger_otio.scoring.story.network import StoryNetwork, story_arrays
from cliffhanger_otio.scoring.streams.position import position_waves
from cliffhanger_otio.scoring.streams.stands_alone import STANDS_ALONE
from cliffhanger_otio.scoring.streams.story import STORY
from cliffhanger_otio.scoring.streams.trailer_prior import TRAILER_PRIOR
from cliffhanger_otio.scoring.streams.usual_position import HABITS, USUAL_POSITION
from cliffhanger_otio.scoring.units import TRACEABLE_WORDS
from cliffhanger_otio.training.descent import seeded

SOAP, KOREAN, JAPANESE, TEACHER = KINDS = range(4)
SOURCES = {
    "soap-as-the-world-turns": SOAP,
    "soap-guiding-light": SOAP,
    "korean-drama": KOREAN,
    "japanese-drama": JAPANESE,
    "model-labelled": TEACHER,
}
FILMS = "films-more"
"""Only where their trailers' lines lie is learnt from these. None is among the test films."""
WEIGHTS = {
    STORY.name: 1.0,
    USUAL_POSITION.name: 1.0,
    STANDS_ALONE.name: 0.15,
    TRAILER_PRIOR.name: 0.15,
    WORDLESS: 0.7,
    WORDLESS_PRIOR: 0.65,
}
"""The first two are in log odds, whose sum happens to deviate by about 1."""
THRESHOLD = 0.75
NETWORKS, EPOCHS, BATCH, RATE, DECAY = 6, 3, 64, 1.5e-3, 0.1
BLOCK, UNPICKED_SHARE = 32, 0.2
"""Every block of lines that holds a pick is encoded, and this share of the others."""
TIERS, TEACHER_WEIGHT = (1.0, 0.5, 0.31), 2.0
SIZES, PLACES = (4, 5, 6, 7, 8, 10, 12, 15, 19, 25), 20


class Block(NamedTuple):
    """A run of lines, padded with zeros to `BLOCK`."""

    words: Tensor
    measures: Tensor
    target: Tensor
    weight: Tensor
    size: Tensor
    """Kind of show and length of line, as one index."""
    place: Tensor
    """Kind of show and place in the episode, as one index."""
    rate: Tensor
    """The log of the share of the episode's lines that were picked."""


def read_blocks(folder: Path, name: str, every: int = 1) -> Iterator[Block]:
    """Of the training and validation shows."""
    kind = SOURCES[name]
    for row, record in [*enumerate(read(folder, name))][::every]:
        picks = np.zeros(len(record["cues"]))
        if kind == TEACHER:
            # Only shows that are in no other file, so that no measured show is among them.
            outside = record["source"] and record["show"] != "alchemy-of-souls"
            if outside and record["cues"][0][0] is not None:
                for cues, worth in zip(record["tiers"], TIERS, strict=True):
                    picks[cues] = worth
        elif side(name, record["episode"]) != "test":
            picks[record["promo"] or []] = 1
        if picks.any():
            yield from _blocks(record, picks, kind, crc32(f"{name}/{row}".encode()))


def _blocks(record: Record, picks: np.ndarray, kind: int, seed: int) -> Iterator[Block]:
    order = np.argsort([start_s for start_s, *_ in record["cues"]], kind="stable")
    lines = rebuild_sentences([Cue(*record["cues"][index]) for index in order])
    lengths = np.diff(lines.piece_times_s)[:, 0].clip(0.01)
    taken = np.bincount(lines.sentence_of_piece, lengths * picks[order][lines.cue_of_piece])
    shares = taken / np.bincount(lines.sentence_of_piece, lengths)
    sizes = line_sizes(lines.texts)
    known = sizes >= TRACEABLE_WORDS
    picked = known & (shares > 0.5)
    if not picked.any():
        return

    # The grid ignores the picks, so that a line's place in its block says nothing of them.
    random = np.random.default_rng(seed)
    block = (np.arange(len(sizes)) + random.integers(BLOCK)) // BLOCK
    certain = (np.bincount(block, picked) > 0) | (kind == TEACHER)
    rows = np.flatnonzero((certain | (random.random(len(certain)) < UNPICKED_SHARE))[block])
    weights = known * np.where(certain[block], 1, 1 / UNPICKED_SHARE) * 1.7 / picked.sum() ** 0.3
    words = wording(embed([lines.texts[row] for row in rows]), sizes[rows])
    columns = [
        measures(lines, tokens(lines.texts)),
        shares * (shares > 0.3),
        weights * (TEACHER_WEIGHT if kind == TEACHER else 1),
        kind * (len(SIZES) + 1) + np.searchsorted(SIZES, sizes, side="right"),
        kind * PLACES + _places(lines.times_s),
        np.full(len(sizes), np.log(picked.sum() / known.sum())),
    ]
    types = (*[torch.bfloat16] * 2, *[torch.float32] * 2, *[torch.int64] * 2, torch.float32)
    arrays = [words, *(column[rows] for column in columns)]
    tensors = [torch.tensor(array).to(dtype) for array, dtype in zip(arrays, types, strict=True)]
    for number in np.unique(block[rows]):
        parts = (tensor[block[rows] == number] for tensor in tensors)
        yield Block(*(torch.cat([p, p.new_zeros(BLOCK - len(p), *p.shape[1:])]) for p in parts))


def film_position(folder: Path) -> np.ndarray:
    """The waves of the log of how much likelier a trailer's line is than any, at each place."""
    picked, spoken = np.zeros((2, PLACES))
    for record in read(folder, FILMS):
        places = _places(np.array([cue[:2] for cue in record["cues"]]))
        picked += np.bincount(places[record["promo"]], minlength=PLACES) / len(record["promo"])
        spoken += np.bincount(places, minlength=PLACES) / len(places)
    return _as_waves(np.log(picked / spoken))


def _places(times_s: np.ndarray) -> np.ndarray:
    return (times_s.mean(axis=1) / times_s.max() * PLACES).astype(int).clip(0, PLACES - 1)


def _as_waves(by_place: np.ndarray) -> np.ndarray:
    return by_place @ position_waves((np.arange(PLACES) + 0.5) / PLACES) / PLACES


def train(blocks: Sequence[Block], film: np.ndarray, networks: int = NETWORKS) -> Model:
    trained, places = [], []
    for seed in range(networks):
        with seeded(seed):
            network, by_place = _train_one(blocks)
        trained.append(network)
        places.append(by_place.reshape(-1, PLACES))
    curves = _as_waves(np.mean(places, axis=0))
    positions = {
        "korean": curves[KOREAN],
        "japanese": curves[JAPANESE],
        # Soaps lean hard toward the start, and must not stand for every other show.
        "episode": (4 * curves[SOAP] + curves[KOREAN] + curves[JAPANESE]) / 6,
        "film": film,
    }
    return assemble(story_arrays(trained), positions)


def assemble(story: Arrays, positions: Arrays) -> Model:
    """`positions` has the weights of the position waves for each habit."""
    as_it_is = Scorer(weight=np.ones(1, np.float32))
    by_habit = np.concatenate([positions[name] for name in HABITS], dtype=np.float32)
    streams = {
        STORY.name: Scorer(story=story),
        STANDS_ALONE.name: as_it_is,
        TRAILER_PRIOR.name: as_it_is,
        USUAL_POSITION.name: Scorer(weight=by_habit),
    }
    return Model(streams=streams, weights=WEIGHTS, threshold=THRESHOLD)


def _train_one(blocks: Sequence[Block]) -> tuple[StoryNetwork, np.ndarray]:
    """Length and place get terms of their own, so that the network has no cause to learn them.

    The one for length is then thrown away: short picks are missing from the labels.
    """
    network = StoryNetwork().train()
    average = copy.deepcopy(network)
    by_size = nn.Parameter(torch.zeros(len(KINDS) * (len(SIZES) + 1)))
    by_place = nn.Parameter(torch.zeros(len(KINDS) * PLACES))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    optimiser.add_param_group({"params": [by_size, by_place], "weight_decay": 0})
    batches = [b for _ in range(EPOCHS) for b in torch.randperm(len(blocks)).split(BATCH)[:-1]]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [RATE, 0.02],
        total_steps=len(batches),
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for step, rows in enumerate(batches):
        batch = Block(*map(torch.stack, zip(*(blocks[row] for row in rows.tolist()), strict=True)))
        with torch.autocast("cpu", torch.bfloat16):
            odds = network(batch.words, batch.measures)
        odds = odds + by_size[batch.size] + by_place[batch.place] + batch.rate
        loss = functional.binary_cross_entropy_with_logits(
            odds, batch.target, batch.weight, reduction="sum"
        )
        optimiser.zero_grad()
        (loss / BATCH).backward()
        optimiser.step()
        schedule.step()
        # What is kept is a running mean of the weights, over about the last quarter of the steps.
        for mean, now in zip(average.parameters(), network.parameters(), strict=True):
            mean.data.lerp_(now.data, min(1, max(4 / len(batches), 2 / (step + 2))))
    return average, by_place.detach().numpy()
