"""Whether a line's words, and its scene's, are heard nearby and elsewhere in the episode."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.spans import Ints, moving_mean

Column = NDArray[np.floating[Any]]

_PART = 40
"""Lines. A word that keeps to few parts of this size is a name or a subject."""
_REACH = 40
"""Lines. Talk further off than this is taken to be another scene."""
_CHUNK, _SCENE_REACH = 4, 2
"""A scene is a chunk of this many lines, with this many chunks on either side."""
_CHUNKS_AT_ONCE = 64
_MOST_ALIKE = 0.5
"""A line heard twice may be a preview that was left in. It counts no more than an echo."""
_ECHOES = (
    *(((0, 1), others) for others in ((-2, 0), (1, 3), (-12, 0), (1, 13))),
    *(((1 - lines, 1), (1, 1 + lines)) for lines in (6, 20)),
    ((-6, 0), (0, 6)),
)
"""Pairs of runs, by their offsets from a line: it and its neighbours, then before and after it."""


def subjects(tokens: Sequence[Ints]) -> list[Column]:
    """Twenty measures of each line, from the episode's own token counts."""
    from scipy import sparse

    count = len(tokens)
    vocabulary, words = np.unique(np.concatenate(tokens), return_inverse=True)
    pairs = np.unique(np.repeat(np.arange(count), list(map(len, tokens))) * len(vocabulary) + words)
    line, word = np.divmod(pairs, len(vocabulary))
    lines_with = np.bincount(word)
    rarity = np.log((count + 1) / lines_with)
    parts = -(-count // _PART)
    parts_with = np.bincount(np.unique(word * parts + line // _PART) // parts)
    burst = np.log(parts * (1 - (1 - 1 / parts) ** lines_with) / parts_with).clip(0)
    first, last = np.full_like(lines_with, count), np.zeros_like(lines_with)
    np.minimum.at(first, word, line)
    np.maximum.at(last, word, line)

    def share(values: NDArray[Any]) -> Column:
        return np.asarray(np.bincount(line, values, count) / np.bincount(line, minlength=count))

    recurs = ((lines_with >= 3) & (rarity > 3))[word]
    own_words = [
        share(lines_with[word] == 1),
        share(burst[word]),
        share(recurs * (first[word] == line)),
        share(recurs * (last[word] == line)),
        share(recurs * (last - first)[word] / count),
    ]
    weights = (rarity - 1.5).clip(0) * (lines_with > 1)
    lines = sparse.csr_array((weights[word], (line, word)), (count, len(vocabulary)))
    lines = sparse.diags_array(1 / np.sqrt(lines.power(2).sum(axis=1) + 4)) @ lines
    # A block at a time, so that memory grows with the lines and not with their square.
    blocks = (_compare(lines, chunk) for chunk in range(0, -(-count // _CHUNK), _CHUNKS_AT_ONCE))
    near, totals, scenes = map(np.concatenate, zip(*blocks, strict=True))
    taken_up_elsewhere = (totals - near.sum(axis=1)).clip(0) / count
    return [
        *own_words,
        *(np.sqrt(_mean_likeness(near, *runs)) for runs in _ECHOES),
        *np.sqrt(scenes.clip(0))[np.arange(count) // _CHUNK].T,
        np.sqrt(taken_up_elsewhere),
        moving_mean(share(burst[word]), 17),
    ]


def _compare(lines: Any, first_chunk: int) -> tuple[Column, Column, Column]:
    """For a block: each line's likeness to those within reach and to all, and its scenes'."""
    count = lines.shape[0]
    every = np.arange(-(-count // _CHUNK))
    starts, ends = (
        (_CHUNK * (every + offset)).clip(0, count) for offset in (-_SCENE_REACH, _SCENE_REACH + 1)
    )
    chunks = every[first_chunk:][:_CHUNKS_AT_ONCE]
    top, bottom = starts[chunks[0]], ends[chunks[-1]]
    alike = (lines[top:bottom] @ lines.T).toarray().clip(0, _MOST_ALIKE)
    np.fill_diagonal(alike[:, top:], 0)

    strips = _sums(alike, starts[chunks] - top, ends[chunks] - top)
    scenes = _sums(strips.T, starts, ends).T / np.outer((ends - starts)[chunks], ends - starts)
    later = every - chunks[:, None]
    elsewhere, tenth = scenes * (abs(later) > _REACH // _CHUNK), max(1, len(every) // 10)
    by_chunk = [
        (elsewhere * (later > 0)).max(axis=1),
        (elsewhere * (later < 0)).max(axis=1),
        np.sort(elsewhere, axis=1)[:, -tenth:].mean(axis=1),
        elsewhere.mean(axis=1),
        scenes[later == 0],
        scenes[:, -tenth:].mean(axis=1),
    ]
    rows = np.arange(_CHUNK * chunks[0], min(_CHUNK * (chunks[-1] + 1), count))
    own = np.pad(alike[rows - top], ((0, 0), (_REACH, _REACH)))
    near = np.take_along_axis(own, rows[:, None] + np.arange(2 * _REACH + 1), axis=1)
    return near, own.sum(axis=1), np.column_stack(by_chunk)


def _sums(rows: Column, starts: Ints, ends: Ints) -> Column:
    sums = np.cumulative_sum(rows, axis=0, include_initial=True)
    return np.asarray(sums[ends] - sums[starts])


def _mean_likeness(near: Column, one: tuple[int, int], other: tuple[int, int]) -> Column:
    """At each line, between two runs of the lines around it."""
    count, rows = len(near), np.arange(len(near))
    padded, total = np.pad(near, ((_REACH, _REACH), (0, 0))), np.zeros(count)
    for offset in range(*one):
        first, end = (_REACH + edge - offset for edge in other)
        total += padded[_REACH + offset :][:count, first:end].sum(axis=1)
    sizes = [(rows + end).clip(0, count) - (rows + at).clip(0, count) for at, end in (one, other)]
    return np.asarray(total / np.maximum(sizes[0] * sizes[1], 1))
