"""Finding the tracks and channels that hold the dialogue, by listening to samples of each."""

from dataclasses import dataclass, replace

import numpy as np

from ...core import cache
from ...core.spans import Floats, Mask
from ...core.timecode import Span, to_frames
from ...encoders.silero import VOICE_HOP, VoiceDetector
from ...media.decode import SAMPLE_RATE
from ...media.seek import read_tracks
from ...media.source import Source

_VERSION = 1
_SAMPLES, _SAMPLE_S = 12, 4
_REACH_WITHOUT_SEEKING_S = 180
_LEAST_SPEECH = 0.02
_SHORTEST_WORD_HOPS = 10
_CROSSTALK = 0.03
_NEARLY_AS_MUCH = 0.8
_SILENT = 1e-4
_ALIKE = 0.3
_LEVEL_BLOCK = SAMPLE_RATE // 5
_STEADY_WITHIN, _STEADY_ABOVE = 1.2, 3e-3
_SURROUND_CHANNELS = range(5, 9)
_CENTRE, _LFE = 2, 3


@dataclass(frozen=True, eq=False)
class _Channel:
    position: int
    """Of its track, in `Source.audio`."""
    index: int
    samples: Floats
    is_signal: bool
    """Tone, timecode or Dolby E, which keep to one level as no programme does."""
    speaking: Mask

    @property
    def speech(self) -> float:
        return float(self.speaking.sum() / max(1, len(self.speaking)))

    @property
    def is_programme(self) -> bool:
        return not self.is_signal and bool(self.samples.std() > _SILENT)


def with_dialogue(source: Source) -> Source:
    """A freshly probed source, with the tracks and channels that hold its dialogue. Cached."""
    candidates = source.dialogue_candidates
    if sum(source.audio[position].channels for position in candidates) < 2:
        return source
    identity = cache.file_identity(source.path)

    def listen() -> cache.Arrays:
        tracks, channels = _choose(source)
        cache.check_unchanged(source.path, identity)
        return {"tracks": np.array(tracks), "channels": np.array(channels, dtype=int)}

    found = cache.cached("tracks", cache.digest(_VERSION, identity, candidates), listen)
    tracks, channels = (tuple(found[name].tolist()) for name in ("tracks", "channels"))
    return replace(source, dialogue_tracks=tracks, dialogue_channels=channels)


def _choose(source: Source) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The first channel with at least half as much speech as any, and what belongs with it."""
    channels = _sample_channels(source)
    most = max(channel.speech for channel in channels)
    enough = most / 2 if most >= _LEAST_SPEECH else 0
    suitable = [c for c in channels if c.is_programme and c.speech >= enough]
    loudest = max((channel.samples.std() for channel in suitable), default=0)
    lead = next((c for c in suitable if c.samples.std() >= _CROSSTALK * loudest), None)
    if lead is None:
        return source.dialogue_candidates[:1], ()
    track = [channel for channel in channels if channel.position == lead.position]
    if _is_surround(track, enough):
        return (lead.position,), () if _mixes_down(source, track) else (_CENTRE + 1,)
    if len(track) > 1:
        mate = next((channel for channel in track if channel.index == lead.index ^ 1), None)
        polarity = _polarity(lead, mate) if mate else 0
        picked = [lead.index + 1, *([polarity * (mate.index + 1)] if mate and polarity else [])]
        is_usual = len(track) == 2 and polarity == 1
        return (lead.position,), () if is_usual else tuple(sorted(picked, key=abs))
    mate = next((channel for channel in channels if channel.position == lead.position + 1), None)
    is_left = lead.position % 2 == 0
    if is_left and mate and source.audio[mate.position].channels == 1 and mate.speech >= enough:
        polarity = _polarity(lead, mate) if abs(_likeness(lead, mate)) > _ALIKE else 0
        if polarity:
            return (lead.position, mate.position), () if polarity == 1 else (1, -2)
    return (lead.position,), ()


def _is_surround(track: list[_Channel], enough: float) -> bool:
    """Whether a track is laid out as its size suggests: speech in the centre, none in the LFE."""
    return (
        len(track) in _SURROUND_CHANNELS
        and track[_CENTRE].is_programme
        and track[_CENTRE].speech >= enough
        and track[_LFE].speech < _LEAST_SPEECH
    )


def _mixes_down(source: Source, track: list[_Channel]) -> bool:
    """Whether the usual mix of a surround track keeps its speech, and adds no signal to it."""
    if any(channel.is_signal for channel in track):
        return False
    positions = [track[0].position]
    mixed = [read_tracks(source, positions, s, SAMPLE_RATE, channels=1) for s in _spans(source)]
    speech = _speaking(np.concatenate(mixed, axis=2)[0, 0]).mean()
    return bool(speech >= _NEARLY_AS_MUCH * track[_CENTRE].speech)


def _polarity(lead: _Channel, mate: _Channel) -> int:
    """1 to add the other channel of a pair, -1 to subtract it, and 0 to leave it out."""
    if not mate.is_programme:
        return 0
    likeness = _likeness(lead, mate)
    if likeness > _ALIKE:
        return 1
    added = _speaking(lead.samples + mate.samples).mean()
    if likeness < -_ALIKE:  # Wide music can be out of phase around speech that is not.
        opposed = _speaking(lead.samples - mate.samples).mean()
        return -1 if opposed >= _NEARLY_AS_MUCH * added else 1
    if lead.speech < _LEAST_SPEECH:
        return 1
    drowns_the_speech = added < _NEARLY_AS_MUCH * lead.speech
    return 0 if mate.speaking.sum() < _SHORTEST_WORD_HOPS or drowns_the_speech else 1


def _likeness(lead: _Channel, mate: _Channel) -> float:
    """The correlation of two channels while the first speaks, or throughout if it never does."""
    during = np.repeat(lead.speaking | (lead.speech < _LEAST_SPEECH), VOICE_HOP)
    first, second = (channel.samples[: len(during)][during] for channel in (lead, mate))
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))


def _spans(source: Source) -> list[Span]:
    if not (source.can_seek and source.states_length):
        reach = to_frames(_REACH_WITHOUT_SEEKING_S, source.rate)
        return [Span(0, min(reach, source.frames) if source.states_length else reach)]
    length = to_frames(_SAMPLE_S, source.rate)
    if source.frames <= _SAMPLES * length:
        return [Span(0, source.frames)]
    starts = (source.frames * index // _SAMPLES for index in range(_SAMPLES))
    return [Span(start, start + length) for start in starts]


def _sample_channels(source: Source) -> list[_Channel]:
    positions = source.dialogue_candidates
    heard = [read_tracks(source, positions, span, SAMPLE_RATE) for span in _spans(source)]
    channels = []
    for position, pieces in zip(positions, zip(*heard, strict=True), strict=True):
        for index, samples in enumerate(np.nan_to_num(np.concatenate(pieces, axis=1)).clip(-4, 4)):
            is_signal = _is_steady(samples)
            speaking = _speaking(samples) & (not is_signal)
            channels.append(_Channel(position, index, samples, is_signal, speaking))
    return channels


def _is_steady(samples: Floats) -> bool:
    if len(samples) < SAMPLE_RATE:
        return False
    blocks = samples[: len(samples) // _LEVEL_BLOCK * _LEVEL_BLOCK].reshape(-1, _LEVEL_BLOCK)
    quiet, loud = np.percentile(blocks.std(axis=1), [15, 85])
    return bool(quiet > _STEADY_ABOVE and loud < _STEADY_WITHIN * quiet)


def _speaking(samples: Floats) -> Mask:
    """Whether someone speaks, for each hop."""
    hops = len(samples) // VOICE_HOP
    if not hops or samples.std() <= _SILENT:
        return np.zeros(hops, dtype=bool)
    return VoiceDetector().listen(samples[: hops * VOICE_HOP]) > 0.5
