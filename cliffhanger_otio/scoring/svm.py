"""An SVM weighted by class and by confidence, stored as plain arrays."""

from typing import NamedTuple

import numpy as np

from ..core.cache import Arrays
from ..core.spans import Floats

PICKED_SHARE = 1 / 3
"""A shot or key frame is interesting when this much of it was picked."""

_KINDS = ("linear", "poly", "rbf", "sigmoid")
_MOST_OF_A_CLASS = 300


class Kernel(NamedTuple):
    kind: str
    gamma: float = 1.0
    degree: int = 1
    penalty: float = 1.0


KERNELS = {
    "linear": Kernel("linear"),
    "poly2": Kernel("poly", degree=2),
    "poly3": Kernel("poly", degree=3),
    "rbf": Kernel("rbf"),
    "sigmoid0.2": Kernel("sigmoid", gamma=0.2, penalty=100),
    "sigmoid0.3": Kernel("sigmoid", gamma=0.3, penalty=100),
    "sigmoid0.5": Kernel("sigmoid", gamma=0.5, penalty=100),
}


def confidence(picked_shares: Floats) -> Floats:
    """1 for a shot picked whole or not at all, falling as its share nears the dividing line."""
    return np.asarray(np.interp(picked_shares, [0, PICKED_SHARE, 1], [1, 0.1, 1]), np.float32)


def fit_svm(genres: Floats, picked_shares: Floats, kernel: Kernel, *, seed: int) -> Arrays:
    """Its scores on `genres` have mean 0 and deviation 1. Empty unless there are both classes."""
    from sklearn.svm import SVC

    interesting = picked_shares >= PICKED_SHARE
    if interesting.all() or not interesting.any():
        return {}
    random = np.random.default_rng(seed)
    classes = (np.flatnonzero(interesting), np.flatnonzero(~interesting))
    rows = np.concatenate([random.permutation(rows)[:_MOST_OF_A_CLASS] for rows in classes])
    svc = SVC(
        kernel=kernel.kind,
        gamma=kernel.gamma,
        degree=kernel.degree,
        C=kernel.penalty,
        class_weight="balanced",
    ).fit(genres[rows], interesting[rows], sample_weight=confidence(picked_shares[rows]))
    svm = {
        "kernel": np.array([_KINDS.index(kernel.kind), *kernel[1:]]),
        "vectors": svc.support_vectors_,
        "weights": svc.dual_coef_[0],
        "bias": svc.intercept_,
    }
    scores = decision(svm, genres[random.permutation(len(genres))[:2000]])
    spread = max(float(scores.std()), 0.01)
    return svm | {
        "weights": svm["weights"] / spread,
        "bias": (svm["bias"] - scores.mean()) / spread,
    }


def kernel_of(svm: Arrays) -> Kernel:
    kind, gamma, degree, penalty = svm["kernel"].tolist()
    return Kernel(_KINDS[int(kind)], gamma, int(degree), penalty)


def decision(svm: Arrays, genres: Floats) -> Floats:
    kind, gamma, degree, _ = kernel_of(svm)
    products = genres @ svm["vectors"].T
    match kind:
        case "sigmoid":
            likeness = np.tanh(gamma * products)
        case "rbf":
            lengths = np.add.outer((genres**2).sum(axis=1), (svm["vectors"] ** 2).sum(axis=1))
            likeness = np.exp(-gamma * (lengths - 2 * products))
        case _:
            likeness = (gamma * products) ** degree
    return np.asarray(likeness @ svm["weights"] + svm["bias"], dtype=np.float32)
