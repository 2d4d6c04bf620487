"""What kind of line a sentence is, and whether it stands alone, from its cached vector.

models/train_line_kinds.py fits the weights, and models/reasons.md says how far they can be trusted.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ..core.cache import Arrays
from ..core.spans import Floats
from ..encoders.minilm import embed

WEIGHTS = Path(__file__).with_name("line_kinds.safetensors")
KINDS = (
    *("none", "threat", "accusation", "reveal", "question"),
    *("joke", "vow", "plea", "warning", "romance"),
)
"""One that cannot be told reliably has a threshold that no line reaches."""

_ENDINGS = (("?", "？", "؟"), ("!", "！"), ("..", "…", "-"), (",", "，", "、", "،"))


def kinds_of(texts: Sequence[str], *, device: str = "auto") -> list[str | None]:
    """Each line's kind, or None where it is ordinary or in doubt."""
    chances = _chances("kinds", line_features(texts, device=device))
    likeliest = chances.argmax(axis=1)
    is_sure = chances.max(axis=1) >= _weights()["thresholds"][likeliest]
    return [KINDS[kind] if sure else None for kind, sure in zip(likeliest, is_sure, strict=True)]


def chance_of_standing_alone(texts: Sequence[str], *, device: str = "auto") -> Floats:
    """Low for a fragment, a filler, or a remark that means nothing without the line before."""
    return _chances("alone", line_features(texts, device=device))[:, 1]


def line_features(texts: Sequence[str], *, device: str = "auto") -> Floats:
    """Each layer's vector at unit length, then how the line ends and whether it starts midway."""
    vectors = embed(texts, device=device).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    bare = (text.rstrip('"”’»」』) ') for text in texts)
    marks = [[*map(text.endswith, _ENDINGS), text[:1].islower()] for text in bare]
    return np.hstack([*vectors.swapaxes(0, 1), marks], dtype=np.float32)


def _chances(head: str, features: Floats) -> Floats:
    logits = features @ _weights()[f"{head}.weight"].T + _weights()[f"{head}.bias"]
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


@cache
def _weights() -> Arrays:
    return load_file(WEIGHTS)
