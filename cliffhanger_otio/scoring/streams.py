"""The streams: which units each one reads, and how it turns them into scores."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..analysis.episode import Episode
from ..analysis.genre import GenreModel, shot_genres
from ..core.cache import Arrays
from ..core.spans import Floats, Ints
from ..encoders.minilm import meanings
from .dialogue_units import dialogue_units
from .footage_units import picture_embeddings, picture_units, position_units, sound_units
from .interest import decision
from .prior import picture_prior
from .units import Units, clip_spans

SENTENCES, EXCHANGES, SCENES = "dialogue_sentences", "dialogue_exchanges", "dialogue_scenes"
DIALOGUE_CLIPS, DIALOGUE_SHOTS = "dialogue_clips", "dialogue_shots"
PICTURE_CLIPS, PICTURE_SHOTS = "picture_clips", "picture_shots"
PRIOR, SOUND, INTEREST, POSITION = "picture_prior", "sound", "interest", "position"

PAPER_STREAMS = (PICTURE_CLIPS, DIALOGUE_CLIPS, PICTURE_SHOTS, DIALOGUE_SHOTS)
MAIN_STREAMS = (PICTURE_CLIPS, SENTENCES, PICTURE_SHOTS, EXCHANGES)
"""What stands for the paper's four in the default recipe."""
DEFAULT_STREAMS = (*MAIN_STREAMS, SCENES, SOUND, INTEREST, PRIOR, POSITION)

Inputs = Mapping[str, Units]
"""By stream. One that the episode has no data for is absent."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Stream:
    """The sum of up to three parts."""

    weight: Floats | None = None
    """The linear path."""
    network: Arrays = field(default_factory=dict)
    """A stream transformer, which reads `window` units at a time."""
    window: int = 0
    svm: Arrays = field(default_factory=dict)

    def __call__(self, units: Units) -> Floats:
        scores = np.zeros(len(units.spans), dtype=np.float32)
        if self.weight is not None:
            scores += units.features @ self.weight
        if self.network:
            from .network import from_arrays, predict

            scores += predict(from_arrays(self.network), units.features, self.window)
        if self.svm:
            scores += decision(self.svm, units.features)
        return scores

    def scaled(self, gain: float, shift: float = 0.0) -> "Stream":
        """A stream that gives `gain` times this one's scores, with the network's moved first."""
        network = dict(self.network)
        if network:
            network["head.4.weight"] = network["head.4.weight"] * np.float32(gain)
            network["head.4.bias"] = (network["head.4.bias"] + np.float32(shift)) * np.float32(gain)
        weight = None if self.weight is None else self.weight * np.float32(gain)
        return Stream(weight=weight, network=network, window=self.window)


def default_inputs(
    episode: Episode,
    names: Collection[str] = DEFAULT_STREAMS,
    *,
    genres: GenreModel | None = None,
    device: str = "auto",
) -> Inputs:
    inputs = {POSITION: position_units(episode.frames)}
    if episode.cues:
        inputs[SENTENCES], inputs[EXCHANGES], inputs[SCENES] = dialogue_units(
            episode, device=device
        )
    if footage := episode.footage:
        shots, frames = np.array(footage.shot_spans), np.arange(episode.frames)
        chance = picture_prior(episode)[:, None]
        inputs[PRIOR] = Units(
            features=np.log(chance / (1 - chance)), spans=np.column_stack([frames, frames + 1])
        )
        if PICTURE_CLIPS in names:
            inputs[PICTURE_CLIPS] = picture_units(footage, clip_spans(episode.frames))
        if PICTURE_SHOTS in names:
            inputs[PICTURE_SHOTS] = picture_units(footage, shots)
        if INTEREST in names:
            inputs[INTEREST] = Units(features=shot_genres(footage, genres), spans=shots)
        if SOUND in names and footage.sound:
            inputs[SOUND] = sound_units(episode, footage.sound)
    return inputs


def paper_inputs(episode: Episode, *, device: str = "auto") -> Inputs:
    """The paper's four sequences. Subtitles alone have no shots, so they give one."""
    inputs, clips = {}, clip_spans(episode.frames)
    if episode.cues:
        inputs[DIALOGUE_CLIPS] = _overlapping_text(episode, clips, device)
    if footage := episode.footage:
        shots = np.array(footage.shot_spans)
        for name, spans in ((PICTURE_CLIPS, clips), (PICTURE_SHOTS, shots)):
            inputs[name] = Units(
                features=_unit_spread(picture_embeddings(footage, spans)), spans=spans
            )
        if episode.cues:
            inputs[DIALOGUE_SHOTS] = _overlapping_text(episode, shots, device)
    return inputs


def _overlapping_text(episode: Episode, spans: Ints, device: str) -> Units:
    lines: list[list[str]] = [[] for _ in spans]
    for cue, (start, end) in zip(episode.cues, episode.cue_spans, strict=True):
        first, last = np.searchsorted(spans[:, 0], [start, end - 1], side="right") - 1
        for row in range(first, last + 1):
            lines[row].append(cue.text)
    return Units(
        features=_unit_spread(meanings(list(map(" ".join, lines)), device=device)), spans=spans
    )


def _unit_spread(vectors: Floats) -> Floats:
    """Vectors of unit length have values too small to be heard beside the position code."""
    return vectors * np.float32(np.sqrt(vectors.shape[1]) / 2)
