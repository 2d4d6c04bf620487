"""Finding, among a master's sound tracks, the dialogue that was listened to in its proxy."""

from dataclasses import replace

import numpy as np

from ...analysis.sound.dialogue_tracks import with_dialogue
from ...core.cache import cached, digest, file_identity
from ...core.progress import log
from ...core.spans import Floats, correlations
from ...core.timecode import Span, to_frames
from ...media.seek import PLAYBACK_SAMPLE_RATE, read_sound, read_tracks
from ...media.source import Source

_VERSION = 1
_SAMPLES, _SAMPLE_S, _REACH_WITHOUT_SEEKING_S = 8, 3, 120
_STEP = PLAYBACK_SAMPLE_RATE // 20
_SILENT = 1e-4
_ALIKE, _AS_ALIKE = 0.5, 0.03
"""The least correlation of two tracks' levels, and how far under the best a track's may be."""


def with_dialogue_of(proxy: Source, master: Source) -> Source:
    """Tracks may be laid out otherwise in the master, so they are told by their sound."""
    if proxy.audio and not master.audio:
        log.warning("%s: has no sound, so the draft is silent.", master.path.name)
    if len(master.audio) > 1 and proxy.dialogue_tracks:
        identities = file_identity(proxy.path), file_identity(master.path)
        key = digest(_VERSION, identities, proxy.dialogue_tracks, proxy.dialogue_channels)
        found = cached("master-sound", key, lambda: {"tracks": np.array(_alike(proxy, master))})
        tracks = tuple(found["tracks"].tolist())
        master = replace(master, dialogue_candidates=tracks, dialogue_tracks=tracks[:1])
    return with_dialogue(master)


def _alike(proxy: Source, master: Source) -> list[int]:
    """The tracks whose level follows that of the proxy's dialogue, the same-numbered ones first."""
    levels = np.concatenate([_levels(proxy, master, span) for span in _samples(proxy, master)], 1)
    ours, theirs = levels[0], levels[1:]
    likeness = correlations(theirs, ours)
    tracks = np.flatnonzero(likeness >= max(_ALIKE, likeness.max() - _AS_ALIKE)).tolist()
    audible = np.flatnonzero(theirs.max(axis=1) > _SILENT).tolist()
    tracks = tracks or audible or list(master.dialogue_candidates)
    return sorted(tracks, key=lambda track: track not in proxy.dialogue_tracks)


def _samples(proxy: Source, master: Source) -> list[Span]:
    frames, length = proxy.frames, to_frames(_SAMPLE_S, proxy.rate)
    if not (proxy.can_seek and master.can_seek):
        frames = min(frames, to_frames(_REACH_WITHOUT_SEEKING_S, proxy.rate))
    count = min(_SAMPLES, frames // length + 1)
    return [Span(frames * n // count, frames * n // count + length) for n in range(count)]


def _levels(proxy: Source, master: Source, span: Span) -> Floats:
    """The proxy's dialogue and then each of the master's tracks, by steps of time."""
    tracks = read_tracks(master, range(len(master.audio)), span, PLAYBACK_SAMPLE_RATE, channels=2)
    sound = np.abs([read_sound(proxy, span), *tracks]).mean(axis=1)
    steps = sound[:, : sound.shape[1] // _STEP * _STEP].reshape(len(sound), -1, _STEP)
    return np.asarray(steps.mean(axis=2))
