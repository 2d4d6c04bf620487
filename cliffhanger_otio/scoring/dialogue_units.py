"""What the dialogue streams see: sentences, runs of them between pauses, and scenes.

No feature gives a line's own length or its place in the episode.
"""

import re

import numpy as np

from ..analysis.episode import Episode
from ..core.sentences import Sentences, rebuild_sentences
from ..core.spans import Floats, Ints, Mask, moving_mean
from ..core.words import count_words
from ..encoders.minilm import WIDTH, embed
from .units import Units, centred, span_means, standardised

TRACEABLE_WORDS = 4

_NEAR, _FAR = 9, 45
_SCENE_REACH = 2


def dialogue_units(episode: Episode, *, device: str = "auto") -> tuple[Units, Units, Units]:
    """Sentences, exchanges and scenes. The episode must have a cue."""
    sentences = rebuild_sentences(episode.cues)
    words = np.array([count_words(text) for text in sentences.texts])
    short = words < TRACEABLE_WORDS
    typical = ~short if np.sum(~short) > 1 else np.ones_like(short)
    wording = _wording(sentences, typical, device)
    # A word or two gives an extreme vector, and no label to correct it by: trust it less.
    wording *= np.minimum(1, words / (TRACEABLE_WORDS + 1), dtype=np.float32)[:, None]
    measures = _delivery(sentences)
    features = np.hstack([wording, measures - measures[typical].mean(axis=0)])

    frames = np.round(sentences.times_s * float(episode.rate)).astype(np.int64)
    starts = np.clip(frames[:, 0], 0, episode.frames - 1)
    spans = np.column_stack([starts, np.clip(frames[:, 1], starts + 1, episode.frames)])
    lines = Units(features=features, spans=spans, embedded=wording.shape[1], short=short)
    exchanges = _exchanges(lines, sentences.exchanges(), short)
    return lines, exchanges, _scenes(exchanges)


def _wording(sentences: Sentences, typical: Mask, device: str) -> Floats:
    """How each line differs from the episode's usual one, in each layer of the encoder."""
    vectors = embed(sentences.texts, device=device).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
    return np.hstack([centred(layer, typical) for layer in vectors.swapaxes(0, 1)])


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


def _exchanges(lines: Units, exchange_of_line: Ints, short: Mask) -> Units:
    firsts = np.flatnonzero(np.diff(exchange_of_line, prepend=-1))
    sizes = np.diff(firsts, append=len(exchange_of_line)).astype(np.float32)
    spans = [np.minimum.reduceat(lines.spans[:, 0], firsts)]
    spans += [np.maximum.reduceat(lines.spans[:, 1], firsts)]
    return Units(
        features=np.asarray(np.add.reduceat(lines.features, firsts) / np.sqrt(sizes)[:, None]),
        spans=np.column_stack(spans),
        embedded=lines.embedded,
        short=np.logical_and.reduceat(short, firsts),
    )


def _scenes(exchanges: Units) -> Units:
    """For each exchange, the talk around it in the encoder's middle layer: the kind of scene."""
    rows = np.arange(len(exchanges.spans))
    windows = np.column_stack([rows - _SCENE_REACH, rows + _SCENE_REACH + 1]).clip(0, len(rows))
    talk = span_means(span_means(exchanges.features[:, WIDTH : 2 * WIDTH], windows), windows)
    return Units(features=centred(talk), spans=exchanges.spans, embedded=WIDTH)
