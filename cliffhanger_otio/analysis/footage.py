"""Picture and sound features, from the cache or else from one pass through the file."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import fields, replace

import numpy as np

from ..core import cache
from ..core.progress import task
from ..encoders.hub import Encoder
from ..encoders.siglip import ENCODER
from ..encoders.workers import network_workers
from ..media.decode import decode
from ..media.skimming import Picture
from ..media.sound_decoder import Losses
from ..media.source import Source
from .episode import Footage, Sound
from .picture.fingerprints import store_fingerprints
from .picture.key_pictures import Embedder
from .sound.dialogue_tracks import with_dialogue
from .sound.meter import SoundMeter, measure_sound
from .sound.notices import report_sound

_PICTURE_VERSION, _SOUND_VERSION = 5, 3


def load_footage(
    source: Source, device: str, *, needed_later: Sequence[Encoder] = ()
) -> tuple[Source, Footage, str]:
    """The source with its exact length and dialogue tracks, its features, and their cache key.

    Encoders that are `needed_later` are downloaded first, so that a failure wastes no work.
    """
    identity = cache.file_identity(source.path)
    source = with_dialogue(source)
    picture_key = cache.digest(_PICTURE_VERSION, identity)
    seen, heard = cache.fetch("picture", picture_key), None
    if seen is None:
        for encoder in (ENCODER, *needed_later):
            encoder.folder()
        seen, heard = _one_pass(source, device, identity)
        cache.store("picture", picture_key, seen)
    source = replace(source, frames=len(seen["brightness"]))
    pictures = {field.name: seen[field.name] for field in fields(Footage) if field.name in seen}
    embed = Embedder(seen, picture_key, device)
    footage = Footage(**pictures, embed=embed, sound=load_sound(source, identity, heard))
    return source, footage, cache.digest(picture_key, _sound_key(source, identity))


def load_sound(source: Source, identity: str, heard: cache.Arrays | None = None) -> Sound | None:
    """The features of the chosen dialogue, with a word on whatever could not be listened to."""
    if not source.dialogue_tracks:
        report_sound(source, None, [])
        return None

    def listen() -> cache.Arrays:
        losses: Losses = []
        sound = measure_sound(source, losses=losses)
        cache.check_unchanged(source.path, identity)
        return _as_arrays(sound, losses)

    stored = dict(cache.cached("sound", _sound_key(source, identity), lambda: heard or listen()))
    losses = stored.pop("losses_s").tolist()
    sound = Sound(**stored)
    report_sound(source, sound, losses)
    return sound


def _sound_key(source: Source, identity: str) -> str:
    dialogue = source.dialogue_tracks, source.dialogue_channels
    return cache.digest(_SOUND_VERSION, identity, dialogue, source.frames)


def _as_arrays(sound: Sound, losses: Losses) -> cache.Arrays:
    return {**vars(sound), "losses_s": np.array(losses, dtype=np.float64)}


def _one_pass(
    source: Source, device: str, identity: str
) -> tuple[cache.Arrays, cache.Arrays | None]:
    losses: Losses = []
    with ExitStack() as stack:
        with task("Loading the encoders"):
            from .picture.meter import PictureMeter

            pictures = PictureMeter(source, device, stack.enter_context(network_workers()))
            meter = SoundMeter() if source.dialogue_tracks else None
        expected = source.frames if source.states_length else None
        with task(f"Analysing {source.path.name}", expected) as advance:
            for item in decode(source, losses=losses):
                if isinstance(item, Picture):
                    pictures.feed(item)
                    advance(1)
                elif meter:
                    meter.feed(item)
            cache.check_unchanged(source.path, identity)
            seen = pictures.finish()
    seen = {**seen, "hashes": store_fingerprints(identity, pictures.thumbs)}
    return seen, _as_arrays(meter.finish(pictures.frames, source.rate), losses) if meter else None
