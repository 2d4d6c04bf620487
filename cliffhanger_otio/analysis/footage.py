"""Picture and sound features, from the cache or else from one pass through the file."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from ..media.decode import Picture, decode
from ..media.source import Source
from ..progress import task
from . import cache
from .encoders import Encoder
from .episode import Footage, Sound
from .fingerprints import store_fingerprints
from .picture import ENCODER
from .sound import SoundMeter, measure_sound
from .tracks import dialogue_tracks

_VERSION = 2


def load_footage(
    source: Source, device: str, *, needed_later: Sequence[Encoder] = ()
) -> tuple[Source, Footage, str]:
    """The source with its exact length and dialogue tracks, its features, and their cache key.

    Encoders that are `needed_later` are downloaded first, so that a failure wastes no work.
    """
    identity = cache.file_identity(source.path)
    picture_key = cache.digest(_VERSION, ENCODER.name, identity)
    sound_key = cache.digest(picture_key, source.dialogue_candidates)
    seen, heard = cache.fetch("picture", picture_key), cache.fetch("sound", sound_key)
    tracks = tuple(heard["tracks"].tolist()) if heard else dialogue_tracks(source)
    source = replace(source, dialogue_tracks=tracks)
    sound = Sound(**{name: heard[name] for name in heard.keys() - {"tracks"}}) if heard else None
    if seen is None:
        for encoder in (ENCODER, *needed_later):
            encoder.folder()
        seen, sound = _one_pass(source, device, identity)
        cache.store("picture", picture_key, seen)
    source = replace(source, frames=len(seen["brightness"]))
    if tracks and not heard:
        sound = sound or measure_sound(source)
        cache.store("sound", sound_key, {**vars(sound), "tracks": np.array(tracks)})
    return source, Footage(**seen, sound=sound), sound_key


def _one_pass(source: Source, device: str, identity: str) -> tuple[cache.Arrays, Sound | None]:
    with ExitStack() as stack:
        with task("Loading the encoders"):
            from .watching import watching

            watcher = stack.enter_context(watching(source, device))
            meter = SoundMeter() if source.dialogue_tracks else None
        expected = source.frames if source.frames > 1 else None
        with task(f"Analysing {source.path.name}", expected) as advance:
            for item in decode(source):
                if isinstance(item, Picture):
                    watcher.feed(item)
                    advance(1)
                elif meter:
                    meter.feed(item)
            cache.check_unchanged(source.path, identity)
            seen = watcher.finish()
    seen = {**seen, "hashes": store_fingerprints(source, watcher.thumbs).hashes}
    return seen, meter.finish(watcher.frames, source.rate) if meter else None
