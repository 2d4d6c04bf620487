"""The dialogue data set, as the episodes that `learn` would make of it."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cliffhanger_otio.analysis.episode import SUBTITLE_CLOCK, Episode
from cliffhanger_otio.core.cache import digest
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.picks.season import LabelledEpisode

_RUN, _RUNS, _TEST_RUN = 5, 5, 2


@dataclass(frozen=True)
class Show:
    development: list[LabelledEpisode]
    test: list[LabelledEpisode]
    """Every fifth run of five episodes. No choice of feature or setting was made on them."""


def read_show(folder: Path, name: str) -> Show:
    """The episodes whose picks are known."""
    show = Show([], [])
    with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for index, record in enumerate(map(json.loads, lines)):
            if record["promo"]:
                is_test = index // _RUN % _RUNS == _TEST_RUN
                (show.test if is_test else show.development).append(_labelled(record))
    return show


def _labelled(record: dict[str, Any]) -> LabelledEpisode:
    cues = list(_timed(record["cues"]))
    spans = [cue.span(SUBTITLE_CLOCK.rate) for cue in cues]
    frames = max(span.end for span in spans)
    in_order = tuple(sorted(cues, key=lambda cue: cue.start_s))
    return LabelledEpisode(
        episode=Episode(
            path=Path(record["episode"]), key=digest(cues), frames=frames, cues=in_order
        ),
        picked=to_mask((spans[index] for index in record["promo"]), frames),
        body=np.ones(frames, dtype=bool),
        origin="the data set",
    )


def _timed(cues: list[list[Any]]) -> Iterator[Cue]:
    """Screenplays have no times, and are read at an even pace."""
    clock_s = 0.0
    for start_s, end_s, text in cues:
        if start_s is None:
            start_s, end_s = clock_s, clock_s + 0.6 + len(text) / 16
            clock_s = end_s + 0.3
        yield Cue(start_s, end_s, text)
