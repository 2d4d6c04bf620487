"""Each sentence's wording and delivery, for format 1's models and for the exchanges."""

import re

import numpy as np

from ...core.sentences import Sentences, rebuild_sentences
from ...core.spans import Floats, Mask, moving_mean
from ...core.words import count_words
from ...encoders.minilm import ENCODER, embed
from ..story.lines import typical
from ..stream import Material, Stream, dialogue
from ..units import TRACEABLE_WORDS, Units, centred, sentence_spans, standardised

_NEAR, _FAR = 9, 45


def sentences_of(material: Material) -> Sentences:
    """As format 1's models had them."""
    return rebuild_sentences(material.episode.cues, any_stop=True)


def _units(material: Material) -> Units:
    episode, sentences = material.episode, material.once(sentences_of)
    words = np.array([count_words(text) for text in sentences.texts])
    short = words < TRACEABLE_WORDS
    usual = typical(short)
    wording = _wording(sentences, usual, material.device)
    # A word or two gives an extreme vector, and no label to correct it by: trust it less.
    wording *= np.minimum(1, words / (TRACEABLE_WORDS + 1), dtype=np.float32)[:, None]
    measures = _delivery(sentences)
    features = np.hstack([wording, measures - measures[usual].mean(axis=0)])
    spans = sentence_spans(sentences, episode)
    return Units(features=features, spans=spans, embedded=wording.shape[1], short=short)


def _wording(sentences: Sentences, usual: Mask, device: str) -> Floats:
    """How each line differs from the episode's usual one, in each layer of the encoder."""
    vectors = embed(sentences.texts, device=device).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    return np.hstack([centred(layer, usual) for layer in vectors.swapaxes(0, 1)])


def _delivery(sentences: Sentences) -> Floats:
    """Punctuation, pauses and pace, of each line and of those around it."""
    texts = [text.rstrip('"”’»」』) ') for text in sentences.texts]
    characters = np.array([len(text) for text in texts])
    asks = np.array([text.endswith(("?", "？", "؟")) for text in texts], dtype=np.float32)
    shouts = np.array([text.endswith(("!", "！")) for text in texts], dtype=np.float32)
    trails = np.array([text.endswith(("..", "…", "-")) for text in texts])
    clauses = np.array([min(3, len(re.findall("[,，、،]", text))) for text in texts])
    pauses = np.log(0.3 + np.concatenate([[5], np.minimum(sentences.pauses_s, 30), [5]]))
    slowness = np.log(np.diff(sentences.times_s)[:, 0].clip(0.2, 20) / (characters + 8))
    wordiness = np.log(characters.clip(16, 160))
    columns = [asks, shouts, trails, clauses, pauses[:-1], pauses[1:], slowness]
    for values in (asks, shouts, pauses[1:], slowness, wordiness):
        padded = np.pad(values - values.mean(), 1)
        columns += [padded[:-2], padded[2:], moving_mean(values, _NEAR), moving_mean(values, _FAR)]
    return standardised(np.column_stack(columns))


SENTENCES = Stream(
    name="dialogue_sentences",
    version=1,
    units=_units,
    needs=(dialogue,),
    encoders=(ENCODER,),
    learnt_by="discriminant",
    least_weight=0.05,
    is_main=True,
)
