"""An episode's trailerness, frame by frame."""

import numpy as np

from ..analysis.episode import Episode
from ..core.cache import cached, digest
from ..core.errors import ModelError
from ..core.spans import Floats
from .fusion import Frames, mean_fusion, readable, sigmoid, weighted_fusion
from .model import Model
from .scores import Scores
from .streams import Inputs, default_inputs, paper_inputs
from .units import span_means

_VERSION = 1


def score(episode: Episode, model: Model, *, device: str = "auto") -> Scores:
    """The streams' scores are cached, so that asking again runs no network."""

    def compute() -> Frames:
        if model.recipe == "paper":
            inputs = paper_inputs(episode, device=device)
        else:
            inputs = default_inputs(episode, model.streams, genres=model.genres, device=device)
        return run_streams(model, inputs, episode.frames)

    streams = cached("streams", digest(_VERSION, episode.key, model.digest), compute)
    if not streams:
        raise ModelError(
            f"{episode.path}: has nothing that this model reads ({', '.join(model.streams)}). "
            "Use another model, or the built-in one."
        )
    fused, chances = fuse(model, streams)
    cues = span_means(fused, episode.cue_spans).clip(0, 1)
    return Scores(fused=fused, streams=chances, cues=cues, threshold=model.threshold)


def run_streams(model: Model, inputs: Inputs, frames: int) -> Frames:
    """Each stream's raw scores, upsampled to frames."""
    return {
        name: inputs[name].to_frames(stream(inputs[name]), frames)
        for name, stream in model.streams.items()
        if name in inputs
    }


def fuse(model: Model, streams: Frames) -> tuple[Floats, Frames]:
    """The fused score of each frame, and each stream's own, in 0..1."""
    if model.recipe == "paper":
        chances = {name: sigmoid(logits) for name, logits in streams.items()}
        return mean_fusion(chances), chances
    chances = {name: np.nan_to_num(readable(scores)) for name, scores in streams.items()}
    return weighted_fusion(streams, model.weights), chances
