"""Writes models.zip with the first release's own code. It is kept as a record: do not run it again.

git archive 7cc23b7 | tar x -C OLD; PYTHONPATH=OLD:OLD/tests python make.py
"""

import json
import os
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import made_up
import numpy as np
import torch
from cliffhanger_otio.media.cues import Cue
from cliffhanger_otio.scoring.examples import prepare
from cliffhanger_otio.scoring.genre_training import train_genres
from cliffhanger_otio.scoring.learning import Lesson, learn_default
from cliffhanger_otio.scoring.paper import learn_paper
from cliffhanger_otio.scoring.score import score

from cliffhanger_otio.analysis import dialogue
from cliffhanger_otio.analysis.genre import GENRES, GenreModel, save_genre_model, shot_genres
from cliffhanger_otio.scoring.model import load_model, save_model
from cliffhanger_otio.scoring.network import StreamTransformer, to_arrays

FRAMES, SEED, STEP = 2560, 50, 8
LINES = (
    *made_up.LINES,
    *("Get out of my house!", "I thought that we", "could talk about it...", "Who told you? Tom?"),
    *("Wo warst du gestern Nacht?", "あなたを絶対に許さない。", "Я знаю, что ты сделал!"),
    "And then, " + "after one thing and another, " * 14 + "she left.",
)
STARTS_S = np.cumsum(np.resize([2.5, 2.6, 6.0, 2.4, 3.1], 24)).tolist()
CUES = [[s, s + 1.5 + n % 3 * 0.4, LINES[n % len(LINES)]] for n, s in enumerate(STARTS_S)]


def coarse(arrays):
    """Rounded to a few levels, so that the files compress."""
    steps = {name: abs(array).max() / 2 + 1e-9 for name, array in arrays.items()}
    return {n: ((a / steps[n]).round() * steps[n] + 0).astype(a.dtype) for n, a in arrays.items()}


def untrained(stream):
    """The built-in stream's shape, with none of what it learnt from real dialogue."""
    if not stream.network:
        return stream
    network = coarse(to_arrays(StreamTransformer(len(stream.weight))))
    return replace(stream, network=network, weight=torch.randn(len(stream.weight)).numpy() / 40)


def learnt(genres, kernel):
    lessons = [Lesson.of(each, start, seed=0) for each in prepare(season, genres=genres)]
    return learn_default(lessons, start, genres=genres, kernel=kernel)


folder = Path(tempfile.mkdtemp())
os.environ["CLIFFHANGER_CACHE"] = str(folder / "cache")
dialogue.pick_dtype = lambda _: torch.float32
torch.manual_seed(0)

trailers = {g: [made_up.episode(640, seed=10 + n).footage] for n, g in enumerate(GENRES)}
genres = GenreModel(coarse(train_genres(trailers, seed=0).arrays))
save_genre_model(genres, folder / "genres.model")

season, start = made_up.season(3, sign="striking", shots=24), load_model()
start = replace(start, streams={name: untrained(each) for name, each in start.streams.items()})
default, zero_shot = learnt(genres, "rbf"), learnt(None, "sigmoid0.3")
examples = prepare(season, "paper")
paper = learn_paper(examples[:2], examples[2:], epochs=2, seed=0)
models = {
    "default": replace(default, weights={n: max(w, 0.1) for n, w in default.weights.items()}),
    "zero-shot": replace(
        zero_shot, streams={name: zero_shot.streams[name] for name in ("interest", "picture_prior")}
    ),
    "paper": replace(
        paper, streams={n: replace(s, network=coarse(s.network)) for n, s in paper.streams.items()}
    ),
}

spoken = tuple(Cue(*cue) for cue in CUES)
episodes = {
    "video": made_up.episode(FRAMES, spoken=spoken, seed=SEED, striking=[3, 11], loud=[5]),
    "silent": made_up.episode(FRAMES, seed=SEED, striking=[3, 11], loud=[5]),
    "subtitles": made_up.episode(FRAMES, spoken=spoken, video=False),
}
record = {"cues": CUES, "genres": shot_genres(episodes["video"].footage, genres).tolist()}
for name, model in models.items():
    save_model(model, folder / f"{name}.model")
    for kind, episode in episodes.items():
        if episode.footage or name != "zero-shot":
            scores = score(episode, load_model(folder / f"{name}.model"))
            curves = {"fused": scores.fused, **scores.streams}
            curves = {n: c[::STEP].astype(float).round(4).tolist() for n, c in curves.items()}
            record[f"{name} {kind}"] = {"threshold": scores.threshold, "curves": curves}

with zipfile.ZipFile(Path(__file__).with_name("models.zip"), "w", zipfile.ZIP_LZMA) as archive:
    archive.writestr("scores.json", json.dumps(record))
    for path in sorted(folder.glob("*.model")):
        archive.write(path, path.name)
