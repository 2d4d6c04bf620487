"""Rankings of random episodes, and cuts from them, with no media behind them."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from support.made_up import pictured

from cliffhanger_otio import CutOptions, RankOptions
from cliffhanger_otio.analysis.episode import Episode, Footage
from cliffhanger_otio.analysis.picture.concepts import VECTORS
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.assembly.assemble import assemble
from cliffhanger_otio.edit.ranking import rank_segments
from cliffhanger_otio.media.source import Source
from cliffhanger_otio.scoring.scores import Scores


def ranked(
    seed=0,
    rate=Fraction(25),
    *,
    seconds=300,
    lines=None,
    black=None,
    cuts=None,
    inserts=(),
    spoilers=(),
    damaged=(),
    **options,
):
    """Every third cue runs on into the next, and some follow each other without a pause."""
    random = np.random.default_rng(seed)
    frames = int(seconds * rate)
    shots = np.cumsum([0, *(random.uniform(0.6, 7, frames // 10 + 1) * float(rate))]).astype(int)
    shots = shots[shots < frames] if cuts is None else np.array(cuts)
    cues, start = [], 1.0
    while lines is None and start < seconds - 5:
        end, runs_on = start + random.uniform(0.7, 3.5), len(cues) % 3 == 0
        cues.append(Cue(start, end, f"Line {seed} {len(cues)}{',' if runs_on else '.'}"))
        start = end + random.choice([0, 0.1, 0.6] if runs_on else [0, 0.1, 0.6, 2, 6])
    looks = random.normal(size=(len(shots), 768)) / 28 + load_file(VECTORS)["material"][0]
    contrast = np.full(frames, 0.2, np.float32)
    if black:
        contrast[black.slice] = 0
    footage = Footage(
        shots=shots,
        brightness=contrast,
        contrast=contrast,
        motion=random.random(frames, np.float32),
        hashes=random.integers(0, 256, (frames, 8), np.uint8),
        key_frames=shots,
        **pictured(looks / np.linalg.norm(looks, axis=1, keepdims=True)),
        damaged=np.array(damaged, int).reshape(-1, 2),
        sound=None,
    )
    path = Path(f"/show/{seed}.mov")
    source = Source(path=path, clock=Clock(rate), frames=frames, width=64, height=36)
    cues = tuple(cues if lines is None else lines)
    episode = Episode(path=path, key="", frames=frames, cues=cues, source=source, footage=footage)
    fused = np.repeat(random.random(frames // 40 + 1, np.float32), 40)[:frames]
    scores = Scores(fused=fused, streams={}, cues=random.random(len(cues)), threshold=0.8)
    return rank_segments(
        episode, scores, RankOptions(**options), inserts=inserts, spoilers=spoilers
    )


def cut_of(*rankings, **options):
    sources = [ranking.episode.source for ranking in rankings]
    return assemble("cut", rankings, sources, CutOptions(**options))
