"""Training the genre paper's two classifiers."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from ..analysis.episode import Footage
from ..analysis.genre import GENRES, GenreModel, shot_keys, sound_segments
from ..core.spans import Floats, Ints
from .descent import seeded

_HIDDEN, _EPOCHS, _BATCH = 128, 50, 32
_FOLDS = 3


def train_genres(trailers: Mapping[str, Sequence[Footage]], *, seed: int) -> GenreModel:
    """`trailers` has an entry for each of `GENRES`."""
    seen = [[f.embeddings[shot_keys(f)] for f in trailers[genre]] for genre in GENRES]
    heard = [[sound_segments(f.sound)[1] for f in trailers[genre] if f.sound] for genre in GENRES]
    arrays = _picture_network(*_labelled(seen), seed)
    if all(sum(map(len, pieces)) >= _FOLDS for pieces in heard):
        arrays |= _sound_svm(*_labelled(heard), seed)
    return GenreModel({name: np.ascontiguousarray(a, np.float32) for name, a in arrays.items()})


def _labelled(by_genre: Sequence[Sequence[np.ndarray]]) -> tuple[Floats, Ints]:
    rows = [np.concatenate(pieces) for pieces in by_genre]
    labels = np.repeat(np.arange(len(rows)), [len(block) for block in rows])
    return np.concatenate(rows).astype(np.float32), labels


def _picture_network(features: Floats, labels: Ints, seed: int) -> dict[str, Floats]:
    scaler = StandardScaler().fit(features)
    inputs, targets = torch.from_numpy(scaler.transform(features)), torch.from_numpy(labels)
    balance = 1 / torch.bincount(targets).float()
    with seeded(seed):
        hidden = torch.nn.Linear(features.shape[1], _HIDDEN)
        output = torch.nn.Linear(_HIDDEN, len(GENRES))
        network = torch.nn.Sequential(hidden, torch.nn.ReLU(), torch.nn.Dropout(0.5), output)
        optimiser = torch.optim.SGD(network.parameters(), lr=0.003, momentum=0.9, weight_decay=1e-3)
        for _ in range(_EPOCHS):
            for batch in torch.randperm(len(inputs)).split(_BATCH):
                optimiser.zero_grad()
                logits = network(inputs[batch])
                torch.nn.functional.cross_entropy(logits, targets[batch], balance).backward()
                optimiser.step()
    return {
        **_unscaled("hidden", hidden.weight.detach().numpy(), hidden.bias.detach().numpy(), scaler),
        "output.weight": output.weight.detach().numpy(),
        "output.bias": output.bias.detach().numpy(),
    }


def _sound_svm(features: Floats, labels: Ints, seed: int) -> dict[str, Floats]:
    scaler = StandardScaler().fit(features)
    inputs = scaler.transform(features)
    svm = LinearSVC(C=1.0, class_weight="balanced", dual=False, random_state=seed)
    held_out = cross_val_predict(svm, inputs, labels, cv=_FOLDS, method="decision_function")
    svm.fit(inputs, labels)
    platt = [LogisticRegression().fit(held_out[:, [g]], labels == g) for g in range(len(GENRES))]
    slopes = np.array([fit.coef_.item() for fit in platt])
    offsets = np.array([fit.intercept_.item() for fit in platt])
    weight, bias = svm.coef_ * slopes[:, None], svm.intercept_ * slopes + offsets
    return _unscaled("sound", weight, bias, scaler)


def _unscaled(name: str, weight: Floats, bias: Floats, scaler: StandardScaler) -> dict[str, Floats]:
    """A layer that takes raw features, from one that was trained on standardised ones."""
    weight = weight / scaler.scale_
    return {f"{name}.weight": weight, f"{name}.bias": bias - weight @ scaler.mean_}
