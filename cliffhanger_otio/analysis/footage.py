"""Picture and sound features, from the cache or else from one pass through the file."""

from contextlib import ExitStack
from dataclasses import asdict, replace

import numpy as np

from ..errors import InputError
from ..media.decode import SAMPLE_RATE, Picture, decode
from ..media.source import Source
from ..progress import task
from . import cache
from .episode import Footage, Sound
from .fingerprints import store_fingerprints
from .picture import ENCODER

_VERSION = 1


def load_footage(source: Source, device: str) -> tuple[Source, Footage, str]:
    """The source with its exact length and dialogue tracks, its features, and their cache key."""
    identity = cache.file_identity(source.path)
    picture_key = cache.digest(_VERSION, ENCODER.name, identity)
    sound_key = cache.digest(picture_key, source.dialogue_candidates)
    seen = cache.fetch("picture", picture_key)
    heard = cache.fetch("sound", sound_key) if source.audio else {}
    if seen is None or heard is None:
        seen, heard = _read(source, device, seen, heard, identity)
        cache.store("picture", picture_key, seen)
        if heard:
            cache.store("sound", sound_key, heard)
    features = dict(heard)
    tracks = tuple(features.pop("tracks", np.empty(0)).tolist())
    footage = Footage(**seen, sound=Sound(**features) if features else None)
    return replace(source, frames=footage.frames, dialogue_tracks=tracks), footage, sound_key


def _read(
    source: Source,
    device: str,
    seen: cache.Arrays | None,
    heard: cache.Arrays | None,
    identity: str,
) -> tuple[cache.Arrays, cache.Arrays]:
    """Make whichever of the two is missing."""
    from .sound import SoundMeter
    from .tracks import dialogue_tracks

    with ExitStack() as stack:
        if seen is None:
            ENCODER.folder()
            with task("Loading the encoders"):
                from .watching import watching

                watcher = stack.enter_context(watching(source, device))
        if heard is None:
            source, meter = replace(source, dialogue_tracks=dialogue_tracks(source)), SoundMeter()
        expected = source.frames if source.frames > 1 else None
        advance = stack.enter_context(task(f"Analysing {source.path.name}", expected))
        for item in decode(source, picture=seen is None, sound=heard is None):
            if isinstance(item, Picture):
                watcher.feed(item)
                advance(1)
            else:
                meter.feed(item)
                advance(0 if seen is None else float(len(item) * source.rate / SAMPLE_RATE))
        if cache.file_identity(source.path) != identity:
            raise InputError(
                f"{source.path}: changed while it was being read. Let its copy or export finish."
            )
        if seen is None:
            seen = watcher.finish()
            store_fingerprints(source, watcher.thumbs)
    if heard is None:
        sound = meter.finish(len(seen["brightness"]), source.rate)
        heard = {**asdict(sound), "tracks": np.array(source.dialogue_tracks)}
    return seen, heard
