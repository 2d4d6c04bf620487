"""Short pieces of any medium, in forms that every browser plays: JPEG frames and plain samples.

Pieces lie on a fixed grid over their file, and the page lays them out by the frame. So no change
to a cut encodes anything, and nothing depends on how a browser seeks in a movie.
"""

import io
import threading
from collections import deque
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from ..core.spans import Floats
from ..core.timecode import Span, nominal, to_seconds
from ..edit.cut import Music
from ..export.card_still import read_card_still
from ..export.render.picture import frame_size
from ..media.seek import PLAYBACK_SAMPLE_RATE, read_sound, read_stills
from ..media.sound_file import probe_sound, read_chunks
from ..media.source import Source

LONG_SIDE = 768
MUSIC_PIECE_S = 5

_PICTURE_PIECES_A_SECOND = 3
_SOUND_PIECE_FRAMES = 60
"""A whole number of samples at every usual rate, so that pieces join without a click."""
_JPEG_QUALITY = 80
_KEPT_PICTURE_PIECES, _KEPT_SOUND_PIECES = 400, 100
_OPEN_READERS = 4
_READ_ON_WITHIN_S = 1


def piece_frames(source: Source) -> int:
    return max(1, nominal(source.rate) // _PICTURE_PIECES_A_SECOND)


def sound_piece_s(source: Source) -> float:
    return to_seconds(_SOUND_PIECE_FRAMES, source.rate)


class _OpenPictures:
    """A file that stays open where it was last read, since a seek may decode a long run-up."""

    def __init__(self, source: Source, start: int) -> None:
        self.source, self.position = source, start
        self._asked: deque[int] = deque()
        size = frame_size(source.display_size, LONG_SIDE)
        frames = iter(self._asked.popleft, None)
        self._pictures = read_stills(source, frames, size, among=range(start, source.frames))

    def is_just_before(self, source: Source, frame: int) -> bool:
        gap = frame - self.position
        return source == self.source and 0 <= gap <= _READ_ON_WITHIN_S * source.rate

    def read(self, span: Span) -> list[bytes]:
        self._asked.extend(range(*span))
        self.position = span.end
        return [_jpeg(next(self._pictures)) for _ in range(*span)]


class Pieces:
    """Safe to call from several threads. A piece beyond the end of its file is empty."""

    def __init__(self) -> None:
        self._idle: deque[_OpenPictures] = deque(maxlen=_OPEN_READERS)
        self._idle_lock, self._music_lock = threading.Lock(), threading.Lock()
        self.pictures = lru_cache(_KEPT_PICTURE_PIECES)(self._pictures)
        self._dialogue = lru_cache(_KEPT_SOUND_PIECES)(_dialogue)
        self._music = lru_cache(1)(_whole_music)

    def sound(self, medium: Source | Music, number: int) -> bytes:
        """Little-endian floats at 48 kHz: the left channel, and then the right."""
        if isinstance(medium, Source):
            return self._dialogue(medium, number).astype("<f4").tobytes()
        first, samples = (n * MUSIC_PIECE_S * PLAYBACK_SAMPLE_RATE for n in (number, 1))
        with self._music_lock:
            return self._music(medium.path)[:, first : first + samples].astype("<f4").tobytes()

    def _pictures(self, medium: Source | Path, number: int) -> list[bytes]:
        if isinstance(medium, Path):
            still = read_card_still(medium)
            return [_jpeg(still.resize(frame_size(still.size, LONG_SIDE)))]
        span = _piece(medium, number, piece_frames(medium))
        with self._idle_lock:
            near = [each for each in self._idle if each.is_just_before(medium, span.start)]
            if reader := max(near, key=lambda each: each.position, default=None):
                self._idle.remove(reader)
        reader = reader or _OpenPictures(medium, span.start)
        pictures = reader.read(span)
        with self._idle_lock:
            self._idle.append(reader)
        return pictures


def _piece(source: Source, number: int, frames: int) -> Span:
    return Span(*(min(edge * frames, source.frames) for edge in (number, number + 1)))


def _dialogue(source: Source, number: int) -> Floats:
    span = _piece(source, number, _SOUND_PIECE_FRAMES)
    return read_sound(source, span) if span.frames else np.zeros((2, 0), np.float32)


def _whole_music(path: Path) -> Floats:
    """From the top, as the preview reads it, since a seek in an MP3 is not exact."""
    return np.hstack([*read_chunks(probe_sound(path), PLAYBACK_SAMPLE_RATE, 2)])


def _jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=_JPEG_QUALITY)
    return file.getvalue()
