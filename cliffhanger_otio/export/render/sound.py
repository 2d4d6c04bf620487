"""The cut's sound as two stems, sample for sample under its pictures."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import av
import numpy as np

from ...core.spans import Floats
from ...core.timecode import Span
from ...edit.cut import Clip, Cut, Level, Music
from ...media.seek import PLAYBACK_SAMPLE_RATE, read_sound
from ...media.sound_file import probe_sound, read_chunks

_DIALOGUE_FADE_SAMPLES = PLAYBACK_SAMPLE_RATE // 50
_MUSIC_FADE_SAMPLES = PLAYBACK_SAMPLE_RATE // 500
"""Enough to stop a click, and too short to soften a first beat."""
_READ_FRAMES = 600
"""How much of a clip is held at once. This many frames are whole samples at every usual rate."""


class Stems(NamedTuple):
    """Two channels by samples each, at 48 kHz, with all gains applied."""

    dialogue: Floats
    """The clips' own sound, and that of an end board's clip."""
    music: Floats

    @property
    def mix(self) -> Floats:
        return self.dialogue + self.music


def stems(cut: Cut) -> Iterator[Stems]:
    """A second at a time, so that a whole episode takes no more memory than a promo."""
    rate = cut.format.rate
    dialogue = [
        _Sound(
            _dialogue(p.clip), p.record, rate, [Level(0, p.clip.gain_db)], _DIALOGUE_FADE_SAMPLES
        )
        for p in (*cut.track, *cut.card_clips)
    ]
    music = [
        _Sound(_music(piece, rate), piece.record, rate, piece.levels, _MUSIC_FADE_SAMPLES)
        for piece in cut.music
    ]
    end = sample_at(cut.frames, rate)
    for start in range(0, end, PLAYBACK_SAMPLE_RATE):
        block = Span(start, min(start + PLAYBACK_SAMPLE_RATE, end))
        yield Stems(_sum(dialogue, block), _sum(music, block))


def audio_frames(blocks: Iterable[Floats]) -> Iterator[av.AudioFrame]:
    """Consecutive blocks, ready for an encoder."""
    position = 0
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block), "fltp", "stereo")
        frame.sample_rate = PLAYBACK_SAMPLE_RATE
        frame.pts, frame.time_base = position, Fraction(1, PLAYBACK_SAMPLE_RATE)
        position += frame.samples
        yield frame


class _Sound:
    """One item of the timeline, read as it is needed. Its spans count the timeline's samples."""

    def __init__(
        self,
        chunks: Iterator[Floats],
        record: Span,
        rate: Fraction,
        levels: Sequence[Level],
        fade_samples: int,
    ) -> None:
        self.span = Span(*(sample_at(frame, rate) for frame in record))
        levels = levels or [Level(0, 0)]
        self._keys = [sample_at(record.start + level.frame, rate) for level in levels]
        self._gains_db = [level.gain_db for level in levels]
        self._chunks, self._fade_samples = chunks, fade_samples
        self._held = _silence(0)

    def take(self, part: Span) -> Floats:
        """The next samples, with silence where the file has run out."""
        while (missing := part.frames - self._held.shape[1]) > 0:
            self._held = np.hstack([self._held, next(self._chunks, _silence(missing))])
        samples, self._held = np.hsplit(self._held, [part.frames])
        if part.end == self.span.end:
            self._chunks, self._held = iter(()), _silence(0)
        positions = np.arange(*part)
        from_an_edge = np.minimum(positions - self.span.start, self.span.end - 1 - positions)
        gain = 10 ** (np.interp(positions, self._keys, self._gains_db) / 20)
        gain *= np.minimum(from_an_edge / self._fade_samples, 1)
        return np.asarray(np.nan_to_num(samples, posinf=0, neginf=0) * gain, np.float32)


def _sum(sounds: Iterable[_Sound], block: Span) -> Floats:
    total = _silence(block.frames)
    for sound in sounds:
        if sound.span.overlap(block):
            part = Span(max(sound.span.start, block.start), min(sound.span.end, block.end))
            total[:, part.start - block.start : part.end - block.start] += sound.take(part)
    return total


def _dialogue(clip: Clip) -> Iterator[Floats]:
    for start in range(*clip.span, _READ_FRAMES):
        yield read_sound(clip.source, Span(start, min(start + _READ_FRAMES, clip.span.end)))


def _music(piece: Music, rate: Fraction) -> Iterator[Floats]:
    """Decoded from the top, since a seek in an MP3 is not exact."""
    skipped = sample_at(piece.start_frame, rate)
    for chunk in read_chunks(probe_sound(piece.path), PLAYBACK_SAMPLE_RATE, 2):
        yield chunk[:, skipped:]
        skipped = max(0, skipped - chunk.shape[1])


def sample_at(frame: int, rate: Fraction) -> int:
    return round(frame / rate * PLAYBACK_SAMPLE_RATE)


def _silence(samples: int) -> Floats:
    return np.zeros((2, samples), np.float32)
