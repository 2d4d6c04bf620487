"""Plain measures of each line's delivery and of its part in the story, in any language.

None states a line's own length, and none rises or falls over the episode.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...core.sentences import Sentences
from ...core.spans import Floats, Ints, moving_mean
from ..units import standardised
from .subjects import subjects

MEASURES = 42

_NEAR, _FAR = 9, 45
_LONGEST_PAUSE_S = 30.0
_BREAK_QUANTILES = (0.9, 0.97, 0.99)
"""Pauses longer than these end an exchange, a scene and an act."""
_FURTHEST_BREAK = 60
_TREND_TERMS = 4
_WHOLE_STORY_LINES = 100
"""Among fewer, what stands out is mostly chance, so the measures count for less."""
_OWN_MARKS = 3


def measures(lines: Sentences, tokens: Sequence[Ints]) -> Floats:
    """Lines by `MEASURES`, in deviations from the episode's own mean."""
    story = np.column_stack(subjects(tokens))
    # What came before and what comes after depend on the place. Position has its own stream.
    places = np.vander(np.linspace(-1, 1, len(story)), _TREND_TERMS)
    story -= places @ (np.linalg.pinv(places) @ story)
    columns = np.column_stack([*_punctuation(lines.texts), *_timing(lines), story])
    found = standardised(columns, least_deviation=0.01)
    found[:, _OWN_MARKS:] *= min(1, len(found) / _WHOLE_STORY_LINES)
    return found


def _punctuation(texts: Sequence[str]) -> list[NDArray[np.generic]]:
    ends = [text.rstrip('"”’»」』) ') for text in texts]
    asks, shouts, trails = (
        np.array([text.endswith(marks) for text in ends])
        for marks in (("?", "？", "؟"), ("!", "！"), ("..", "…", "-"))
    )
    nearby = [moving_mean(marks, width) for marks in (asks, shouts) for width in (_NEAR, _FAR)]
    return [asks, shouts, trails, *nearby]


def _timing(lines: Sentences) -> list[NDArray[np.generic]]:
    # The episode's two ends count as ordinary pauses: previews and recaps are cut off there.
    gaps_s = np.concatenate([[1], lines.pauses_s.clip(0, _LONGEST_PAUSE_S), [1]])
    pauses = np.log(0.3 + gaps_s)
    characters = np.array([len(text) for text in lines.texts])
    slowness = np.log(np.diff(lines.times_s)[:, 0].clip(0.2, 20) / (characters + 8))
    columns = [pauses[:-1], pauses[1:], slowness]
    for values in (pauses[1:], slowness, np.log(characters.clip(8, 160))):
        columns += [moving_mean(values, _NEAR), moving_mean(values, _FAR)]
    rows = np.arange(len(characters))
    for quantile in _BREAK_QUANTILES:
        breaks = np.flatnonzero(gaps_s > np.quantile(gaps_s, quantile))
        breaks = np.concatenate([[-_FURTHEST_BREAK], breaks, [len(rows) + _FURTHEST_BREAK]])
        following = np.searchsorted(breaks, rows, side="right")
        since, until = rows - breaks[following - 1], breaks[following] - rows - 1
        columns += [np.log1p(np.minimum(each, _FURTHEST_BREAK)) for each in (since, until)]
    return columns
