"""A labelled episode, ready to train on or to measure."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from ..analysis.episode import Episode
from ..analysis.genre import GenreModel, key_frame_genres
from ..core.errors import InputError
from ..core.progress import log, task
from ..core.spans import Floats, Ints, Mask
from ..picks.season import LabelledEpisode
from ..scoring.fusion import Frames, fuse
from ..scoring.model import Model
from ..scoring.reader.reading import Reading
from ..scoring.reader.saved import read_saved, reply_beside
from ..scoring.stream import Material, Stream
from ..scoring.streams.reading import READING
from ..scoring.units import Units, UnitsByStream, span_means
from .metrics import CUE_LIMITS_S, average_precision, frame_metrics, recall_at_tenth

Item = TypeVar("Item")


@dataclass(frozen=True, kw_only=True, eq=False)
class Example:
    picked: Mask
    body: Mask
    units: UnitsByStream
    rate: float
    cue_spans: Ints = field(default_factory=lambda: np.zeros((0, 2), dtype=np.int64))
    key_frames: Units | None = None
    """Each key frame's genres, over the frames that it stands for."""

    @property
    def frames(self) -> int:
        return len(self.picked)

    def run_streams(self, model: Model) -> Frames:
        scorers = model.with_untrained().streams.items()
        return {n: s.by_frame(self.units[n], self.frames) for n, s in scorers if n in self.units}

    def fused(self, model: Model) -> Floats:
        """All alike if the model reads nothing that the episode has."""
        streams = self.run_streams(model)
        return fuse(model, streams)[0] if streams else np.zeros(self.frames, dtype=np.float32)

    def measure(self, scores: Floats, threshold: float) -> dict[str, float]:
        """Every figure for one score of each frame, over the episode's body."""
        seen, picked = scores[self.body], self.picked[self.body]
        return {
            **{
                name: float(x)
                for name, x in frame_metrics(seen, picked, threshold)._asdict().items()
            },
            "average_precision": average_precision(seen, picked),
            "recall_at_10": self.recall(scores),
        }

    def recall(self, scores: Floats) -> float:
        """Recall@10% among the cues. If no cue was picked, among the frames."""
        spans = self.cue_spans[span_means(self.body, self.cue_spans) > 0.5]
        shares = span_means(self.picked, spans)
        if not shares.any():
            picked = self.picked[self.body]
            return recall_at_tenth(scores[self.body], np.ones(len(picked)), picked)
        lengths_s = np.clip(np.diff(spans)[:, 0] / self.rate, *CUE_LIMITS_S)
        return recall_at_tenth(span_means(scores, spans), lengths_s, shares)


def prepare(
    season: Sequence[LabelledEpisode],
    streams: Collection[Stream],
    *,
    genres: GenreModel | None = None,
    device: str = "auto",
) -> list[Example]:
    examples = []
    with task("Preparing the streams", len(season)) as advance:
        for labelled in season:
            episode = labelled.episode
            reading = _saved_reading(episode) if READING in streams else None
            examples.append(_example(labelled, streams, Material(episode, genres, device, reading)))
            advance(1)
    return examples


def folds(count: int, most: int = 5) -> Ints:
    """For each episode, its fold. Neighbours share storylines, so a fold is a run of them."""
    return np.arange(count) * min(most, count) // count


def split(items: Sequence[Item], turn: float = 0.0) -> tuple[list[Item], list[Item], list[Item]]:
    """Runs of 60%, 20% and 20% to train, validate and test on, starting `turn` of the way round."""
    first, fifth = int(turn * len(items)), max(1, round(len(items) / 5))
    turned = [*items[first:], *items[:first]]
    return turned[: -2 * fifth], turned[-2 * fifth : -fifth], turned[-fifth:]


def _saved_reading(episode: Episode) -> Reading | None:
    """One that is stale or damaged costs the episode only that stream."""
    try:
        path = reply_beside(episode.path) if episode.path.is_file() else None
        return read_saved(path, episode) if path else None
    except InputError as error:
        log.warning("Learning without a reading: %s", error)
        return None


def _example(labelled: LabelledEpisode, streams: Iterable[Stream], material: Material) -> Example:
    episode, key_frames = labelled.episode, None
    if footage := episode.footage:
        keys, starts = np.unique(footage.key_of_frame, return_index=True)
        spans = np.column_stack([starts, [*starts[1:], footage.frames]])
        key_frames = Units(features=key_frame_genres(footage, material.genres)[keys], spans=spans)
    return Example(
        picked=labelled.picked,
        body=labelled.body,
        units={s.name: material.once(s.units) for s in streams if s.can_read(material)},
        rate=float(episode.rate),
        cue_spans=np.array(episode.cue_spans, dtype=np.int64).reshape(-1, 2),
        key_frames=key_frames,
    )
