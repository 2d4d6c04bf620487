"""How well each frame answers a description, by its picture and its dialogue."""

import numpy as np

from ...analysis.episode import Episode, Footage
from ...core import cache
from ...core.sentences import Sentences, rebuild_sentences
from ...core.spans import Floats
from ...core.words import holds_quotation
from ...encoders.minilm import meanings
from ...encoders.siglip import ENCODER, describe

# Each encoder's similarity for something unrelated, and for a plain match.
_PICTURE_RANGE, _DIALOGUE_RANGE = (0.07, 0.17), (0.3, 0.85)
_QUOTED = 0.95


def relevance(episode: Episode, query: str, *, device: str) -> dict[str, Floats]:
    """For each frame, 0..1 on one scale for all episodes: `fused`, then what it was made from."""
    found = {}
    if episode.footage:
        likeness = picture_likeness(episode.footage, query)
        found["picture"] = _scaled(likeness, _PICTURE_RANGE)[episode.footage.key_of_frame]
    if episode.cues:
        found["dialogue"] = np.zeros(episode.frames, np.float32)
        for span, value in zip(episode.cue_spans, _of_cues(episode, query, device), strict=True):
            found["dialogue"][span.slice] = np.maximum(found["dialogue"][span.slice], value)
    misses = np.prod([1 - 0.95 * values for values in found.values()], axis=0)
    return {"fused": (1 - misses).astype(np.float32), **found}


def picture_likeness(footage: Footage, query: str) -> Floats:
    """For each key frame, on the encoder's own scale."""
    key = cache.digest(ENCODER.identity, query)
    vector = cache.cached("query", key, lambda: {"vector": describe([query])[0]})["vector"]
    return np.asarray(footage.embeddings.astype(np.float32) @ vector)


def sentence_likeness(sentences: Sentences, query: str, device: str) -> Floats:
    wanted = meanings([query], device=device)[0]
    return np.asarray(meanings(sentences.texts, device=device) @ wanted)


def _of_cues(episode: Episode, query: str, device: str) -> Floats:
    sentences = rebuild_sentences(episode.cues)
    values = _scaled(sentence_likeness(sentences, query, device), _DIALOGUE_RANGE)
    # An encoder blurs names and exact wording, which are what an editor often remembers.
    quoted = np.array([holds_quotation(text, query) for text in sentences.texts])
    return sentences.to_cues(np.where(quoted, _QUOTED + (1 - _QUOTED) * values, _QUOTED * values))


def _scaled(likeness: Floats, ends: tuple[float, float]) -> Floats:
    return np.asarray(np.tanh(1.5 * np.maximum(likeness - ends[0], 0) / (ends[1] - ends[0])))
