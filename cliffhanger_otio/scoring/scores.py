"""What a model makes of an episode."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..analysis.episode import Episode
from ..core.cache import Arrays, cached, digest
from ..core.errors import ModelError
from ..core.spans import Floats, Mask
from ..core.weights_file import checksum
from .fusion import Frames, fuse
from .model import Model
from .scorer import Scorer
from .shortlist import shortlisted_keys
from .stream import Material, Stream, key_frame_shortlist
from .streams import STREAMS
from .units import span_means

_VERSION = 2


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores:
    """Trailerness in 0..1."""

    fused: Floats
    """For each frame."""
    streams: Mapping[str, Floats]
    """For each frame, from each stream that the episode has data for."""
    cues: Floats
    """The fused score of each of the episode's cues."""
    threshold: float
    """The fused score from which the model calls a frame a pick."""
    shortlist: Mask | None = None
    """The key frames that were embedded for these scores, if not all."""


def score(episode: Episode, model: Model, *, device: str = "auto") -> Scores:
    return fuse_streams(episode, model, run_streams(model, Material(episode, model.genres, device)))


def run_streams(model: Model, material: Material, *, done: Frames | None = None) -> Frames:
    """The raw scores of each stream that can read `material`, but for those already `done`."""
    known, scorers, done = STREAMS[model.recipe], model.with_untrained().streams, done or {}
    names = [name for name in scorers if name not in done and known[name].can_read(material)]
    found: dict[str, Floats] = {}
    # Those that take a shortlist go last, since the others make it.
    for name in sorted(names, key=lambda name: key_frame_shortlist in known[name].may_use):
        if key_frame_shortlist in known[name].may_use:
            keys = shortlisted_keys(material.episode, model, {**done, **found})
            material = replace(material, shortlist=keys)
        found[name] = _run(known[name], scorers[name], material, model.recipe)
    return {name: found[name] for name in names}


def fuse_streams(episode: Episode, model: Model, streams: Frames) -> Scores:
    """`streams` may come from several calls of `run_streams`, in any process."""
    if not streams:
        raise ModelError(
            f"{episode.path}: has nothing that this model reads ({', '.join(model.streams)}). "
            "Use another model, or the built-in one."
        )
    fused, chances = fuse(model, streams)
    cues = span_means(fused, episode.cue_spans).clip(0, 1)
    keys = shortlisted_keys(episode, model, streams)
    return Scores(
        fused=fused, streams=chances, cues=cues, threshold=model.threshold, shortlist=keys
    )


def _run(stream: Stream, scorer: Scorer, material: Material, recipe: str) -> Floats:
    """Cached, so that asking again runs no network."""

    def compute() -> Arrays:
        return {"scores": scorer.by_frame(material.once(stream.units), material.episode.frames)}

    weights = checksum({"window": scorer.window}, scorer.to_arrays())
    key = digest(_VERSION, recipe, stream.key(material), weights)
    return cached(f"stream-{stream.name}", key, compute)["scores"]
