"""What a picture shows, judged by its likeness to written descriptions.

The descriptions' vectors are stored in the package, by models/describe_concepts.py.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ..media.spans import Floats
from .picture import LOGIT_SCALE

VECTORS = Path(__file__).with_name("concepts.safetensors")

# Each question's answers. An answer's vector is the mean of those of its descriptions.
QUESTIONS = {
    "genre": {
        "action": ["a still from an action movie", "a chase, a fight or an explosion"],
        "drama": ["a still from a drama film", "people having a serious, emotional conversation"],
        "horror": ["a still from a horror movie", "a dark, frightening scene of terror"],
        "romance": ["a still from a romantic movie", "a tender, loving moment between a couple"],
        "sci-fi": ["a still from a science fiction movie", "spaceships, robots and future tech"],
    },
    "framing": {
        "close-up": ["a close-up of a face", "a close-up shot of a character's face in a film"],
        "medium": ["a medium shot of people, from the waist up", "two characters in a scene"],
        "wide": ["a wide shot of a place", "a full-length figure seen from a distance"],
        "object": ["a close-up of an object", "a detail of a hand or a thing"],
    },
    "material": {
        "people": ["a scene from a tv show with people", "a person talking"],
        "place": ["a scene from a film showing a place", "a landscape, a street or a room"],
        "animation": ["a scene from an animated film", "a cartoon character"],
        "darkness": ["a dark scene from a film", "a blurry action scene"],
        "thing": ["a close-up of an object in a film", "a phone, a letter or a screen in a film"],
        "credits": ["the end credits of a film, a list of names", "rolling closing credits text"],
        "titles": ["a title card with text", "the title logo of a film, in large letters"],
        "bars": ["smpte color bars", "a television test card"],
        "slate": ["a broadcast slate with programme details", "a countdown leader clock"],
    },
}


def answers(question: str, embeddings: NDArray[np.float16]) -> Floats:
    """Pictures by the question's answers: a probability for each, in their listed order."""
    logits = embeddings.astype(np.float32) @ _vectors()[question].T * LOGIT_SCALE
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def chance_of(answer: str, question: str, embeddings: NDArray[np.float16]) -> Floats:
    return answers(question, embeddings)[:, list(QUESTIONS[question]).index(answer)]


@cache
def _vectors() -> dict[str, Floats]:
    return {name: rows.astype(np.float32) for name, rows in load_file(VECTORS).items()}
