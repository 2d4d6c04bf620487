"""What a picture shows, judged by its likeness to written descriptions.

The descriptions' vectors are stored in the package, by models/describe_concepts.py.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ...core.spans import Floats, Mask
from ...encoders.siglip import LOGIT_SCALE
from ..episode import Footage

VECTORS = Path(__file__).with_name("concepts.safetensors")

# Each question's answers. An answer is as likely as the best of its descriptions.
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
    # Stricter than "framing", which stored models read: it weighs more of the alternatives.
    "face": {
        "close-up": [
            *("a close-up of a face", "a face filling the whole frame"),
            *("a headshot: head and shoulders only", "a tight close-up of eyes, nose and mouth"),
            "a cartoon animal's face filling the whole frame",
        ],
        "other": [
            *("a medium shot of people, from the waist up", "two characters in a scene"),
            *("a person sitting, seen from the waist up", "a group of people in a room"),
            *(
                "a full-length figure seen from a distance",
                "a person's whole body, from head to toe",
            ),
            *(
                "a wide shot of a place",
                "a landscape",
                "a cartoon animal's whole body in a landscape",
            ),
            *("a close-up of an object", "a detail of a hand or a thing"),
            *(
                "text on a plain background",
                "a dark, blurry picture",
                "the back of a person's head",
            ),
        ],
    },
    "material": {
        "scene": [
            *("a scene from a tv show with people", "a person talking", "a dark photo of a person"),
            *("a scene from a film showing a place", "a landscape, a street or a room", "the sky"),
            *("a scene from an animated film", "a cartoon character", "an animal"),
            *("a dark scene from a film", "a blurry action scene"),
            *("a close-up of an object in a film", "a phone, a letter or a screen in a film"),
            *(
                "a still from a movie",
                "a screenshot from a film",
                "a frame from a video",
                "a photo",
            ),
        ],
        "credits": ["closing credits: rows of names and job titles", "a list of names in text"],
        "bars": ["smpte color bars", "a television test card"],
        "card": [
            *("white text on a black background", "a title card with large text", "text"),
            *("a logo with lettering", "a typography graphic with words"),
            *("a broadcast slate with programme details in text", "a countdown leader clock"),
        ],
    },
}


def answers(question: str, embeddings: NDArray[np.float16]) -> Floats:
    """Pictures by the question's answers: a probability for each, in their listed order."""
    likeness = embeddings.astype(np.float32) @ _vectors()[question].T
    firsts = np.cumsum([0, *map(len, QUESTIONS[question].values())])[:-1]
    weights = np.exp(LOGIT_SCALE * np.maximum.reduceat(likeness, firsts, axis=1).astype(np.float64))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def chance_of(answer: str, question: str, embeddings: NDArray[np.float16]) -> Floats:
    return answers(question, embeddings)[:, list(QUESTIONS[question]).index(answer)]


def chance_by_frame(answer: str, question: str, footage: Footage, shortlist: Mask | None) -> Floats:
    """0 under a key frame that is off the `shortlist`."""
    chances = np.zeros(len(footage.key_frames), np.float32)
    keys = np.arange(len(chances)) if shortlist is None else np.flatnonzero(shortlist)
    chances[keys] = chance_of(answer, question, footage.embed(keys))
    return chances[footage.key_of_frame]


@cache
def _vectors() -> dict[str, Floats]:
    return {name: rows.astype(np.float32) for name, rows in load_file(VECTORS).items()}
