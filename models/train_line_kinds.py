"""Fit and measure the kinds of line: python models/train_line_kinds.py FOLDER

FOLDER is that of draw_lines.py, with the answers. A row of one may leave out its last column.
Rows whose file is "written" are invented examples, which are trained on and never measured.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from safetensors.numpy import save_file
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from cliffhanger_otio.analysis.line_kinds import KINDS, WEIGHTS, line_features
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.sentences import rebuild_sentences
from cliffhanger_otio.encoders.minilm import LAYERS, WIDTH

PRECISION, FEWEST_NAMED, NEVER = 0.75, 30, 2.0
INVERSE_PENALTY, MARK_GAIN = 0.002, 10
FOLDS = 5
OWN_FOLD = {"soap-as-the-world-turns": 0, "soap-guiding-light": 1}
ONLY_MEASURED = ("doctor-who", "survivor", "buffy")
LANGUAGES = {"korean-drama": "Korean", "japanese-drama": "Japanese"}


class Head(NamedTuple):
    weight: np.ndarray
    bias: np.ndarray

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return softmax(features @ self.weight.T + self.bias, axis=1)


def family(row: dict) -> str:
    """What must not lie on both sides of a split: a series with its sequels, or else a title."""
    series = row["episode"].rsplit("/", 1)[0]
    return series[:2] if row["file"] == "japanese-drama" else series


def read(folder: Path) -> list[dict]:
    """The labelled rows, less the series that the built-in model is tested on."""
    rows = json.loads((folder / "rows.json").read_bytes())
    for answer in folder.glob("*.labels.txt"):
        for number, kind, *alone in map(str.split, answer.read_text("utf-8").splitlines()):
            rows[int(number)] |= {"kind": KINDS.index(kind), "alone": int(*alone or [-1])}
    return [r for r in rows if r["file"] not in LANGUAGES or crc32(family(r).encode()) % 10]


def fit(features: np.ndarray, labels: np.ndarray) -> Head:
    """Logistic regression, with the centring and scaling folded into its weights."""
    mean = features.mean(axis=0)
    gains = np.full(len(mean), MARK_GAIN, np.float32)
    for start in range(0, len(LAYERS) * WIDTH, WIDTH):
        layer = slice(start, start + WIDTH)
        gains[layer] = 1 / (features[:, layer] - mean[layer]).std()
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=300, tol=1e-3)
    model.fit((features - mean) * gains, labels)
    weight, bias = model.coef_ * gains, model.intercept_
    if len(weight) == 1:
        weight, bias = np.vstack([0 * weight, weight]), np.append(0, bias)
    return Head(weight.astype(np.float32), (bias - weight @ mean).astype(np.float32))


def held_out(features: np.ndarray, labels: np.ndarray, may_train: np.ndarray, groups: np.ndarray):
    """Each group's chances, from a head that saw none of it. Group -1 is left at 0."""
    chances = np.zeros((len(labels), labels.max() + 1))
    for group in np.unique(groups[groups >= 0]):
        rows = may_train & (groups != group)
        chances[groups == group] = fit(features[rows], labels[rows])(features[groups == group])
    return chances


def threshold(chances: np.ndarray, labels: np.ndarray, kind: int) -> float:
    """The lowest chance from which the kind is named rightly often enough."""
    rows = np.flatnonzero(chances.argmax(axis=1) == kind)
    rows = rows[np.argsort(-chances[rows, kind])]
    named = np.arange(1, len(rows) + 1)
    good = rows[(np.cumsum(labels[rows] == kind) >= PRECISION * named) & (named >= FEWEST_NAMED)]
    return float(chances[good[-1], kind]) if kind and len(good) else NEVER


def tally(chances: np.ndarray, labels: np.ndarray, thresholds: np.ndarray, rows: np.ndarray) -> str:
    """Right out of named, for each kind and for all."""
    likeliest = chances.argmax(axis=1)
    named = rows & (chances.max(axis=1) >= thresholds[likeliest])
    parts = {KINDS[kind]: named & (likeliest == kind) for kind in np.unique(likeliest[named])}
    counts = (
        f"{name} {np.sum((likeliest == labels)[part])}/{part.sum()}"
        for name, part in {**parts, "all": named}.items()
    )
    return f"{', '.join(counts)}; of {rows.sum()} lines, {np.sum(labels[rows] > 0)} with a kind"


def train(folder: Path) -> dict[str, np.ndarray]:
    rows = read(folder)
    texts = [" ".join(rebuild_sentences([Cue(0, 1, row["text"])]).texts) for row in rows]
    features = line_features(texts)
    kinds, alone, files = (np.array([row[k] for row in rows]) for k in ("kind", "alone", "file"))
    at_random = np.array([not row.get("sought") for row in rows])
    may_train, rated, stands = ~np.isin(files, ONLY_MEASURED), alone >= 0, (alone > 0).astype(int)
    shows = np.array(
        [OWN_FOLD.get(r["file"], 1 + crc32(f"x{family(r)}".encode()) % (FOLDS - 1)) for r in rows]
    )
    languages = np.array([LANGUAGES.get(name, "English") for name in files])

    thresholds, real = None, files != "written"
    trials = (("Show unseen", shows, may_train), ("Language unseen", languages, may_train & real))
    for title, names, taught in trials:
        groups = np.where(real, np.unique(names, return_inverse=True)[1], -1)
        chances = held_out(features, kinds, taught, groups)
        standing = held_out(features, stands, taught & rated, groups)[:, 1]
        if thresholds is None:
            thresholds = np.array([threshold(chances, kinds, kind) for kind in range(len(KINDS))])
            print("Thresholds", dict(zip(KINDS, thresholds.round(2).tolist(), strict=True)))
        print(title, "all rows:", tally(chances, kinds, thresholds, real))
        parts = {name: at_random & (languages == name) for name in np.unique(languages)}
        for name, part in {"drawn at random": at_random, **parts}.items():
            auc = roc_auc_score(stands[part & rated], standing[part & rated])
            print(f"  {name}: {tally(chances, kinds, thresholds, part)}; alone, AUC {auc:.3f}")

    heads = {
        "kinds": fit(features[may_train], kinds[may_train]),
        "alone": fit(features[may_train & rated], stands[may_train & rated]),
    }
    arrays = {f"{n}.{part}": a for n, head in heads.items() for part, a in head._asdict().items()}
    return {"thresholds": thresholds, **{n: np.ascontiguousarray(a) for n, a in arrays.items()}}


if __name__ == "__main__":
    save_file(train(Path(sys.argv[1])), WEIGHTS)
