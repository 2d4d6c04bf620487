"""Everything that analysis knows about one episode, as plain values."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..core.cues import Cue
from ..core.errors import InputError
from ..core.languages import language_code
from ..core.spans import Floats, Ints
from ..core.timecode import Clock, Span
from ..media.source import Source

SUBTITLE_CLOCK = Clock(Fraction(25))


@dataclass(frozen=True, kw_only=True)
class AnalysisOptions:
    """How to read an episode."""

    subtitles: Path | None = None
    """Used in place of those beside or inside the video."""
    language: str | None = None
    subtitle_offset_s: float | None = None
    """Added to every cue, in place of automatic alignment."""
    audio_track: int | None = None
    """The dialogue track, counted from 1."""
    transcribe: bool = True
    """Recognise speech where there are no subtitles."""
    allow_truncated: bool = False
    device: str = "auto"

    def __post_init__(self) -> None:
        if not abs(self.subtitle_offset_s or 0) <= 86400:
            raise InputError("--subtitle-offset must be a number of seconds, within a day.")
        if self.language is not None and not language_code(self.language):
            raise InputError(
                f"{self.language!r} is not a language. Give --language a code such as nl."
            )
        if self.audio_track is not None and self.audio_track < 1:
            raise InputError("--audio-track counts from 1.")


@dataclass(frozen=True, kw_only=True, eq=False)
class Sound:
    """The dialogue track, with one row for each frame of picture."""

    loudness_db: Floats
    onset: Floats
    """Spectral flux: how much new sound starts here."""
    speech: Floats
    """The probability that someone is speaking."""
    log_mel: NDArray[np.float16]
    """Frames by bands."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Footage:
    """What the decoding pass saw and heard."""

    shots: Ints
    """The first frame of each shot, starting with 0."""
    brightness: Floats
    contrast: Floats
    motion: Floats
    """For each frame, in 0..1: mean luma, its deviation, and its change since the frame before."""
    hashes: NDArray[np.uint8]
    """Frames by 8 bytes: the perceptual hash."""
    key_frames: Ints
    """Ascending. At least one lies in each shot, and more in a long shot that changes."""
    looks: NDArray[np.float16]
    """For each key frame, its colours and their layout, as a vector of unit length."""
    plainness: Floats
    faces: Floats
    """For each key frame, in 0..1: how much is flat colour, and the height of its largest face."""
    embed: Callable[[Ints], NDArray[np.float16]]
    """From some key frames' rows to their SigLIP 2 vectors. Slow, the first time for each."""
    damaged: Ints
    """Rows of start and end frames that did not decode cleanly."""
    sound: Sound | None

    @property
    def frames(self) -> int:
        return len(self.brightness)

    @cached_property
    def embeddings(self) -> NDArray[np.float16]:
        """Of every key frame. A draft with the built-in model does without them."""
        return self.embed(np.arange(len(self.key_frames)))

    @cached_property
    def shot_spans(self) -> list[Span]:
        edges = [*self.shots.tolist(), self.frames]
        return [Span(*edges[index : index + 2]) for index in range(len(self.shots))]

    @cached_property
    def shot_of_frame(self) -> Ints:
        return np.searchsorted(self.shots, np.arange(self.frames), side="right") - 1

    @cached_property
    def key_of_frame(self) -> Ints:
        """For each frame, the row of the key frame that stands for it: the nearest in its shot."""
        earlier, later = self.key_frames[:-1], self.key_frames[1:]
        handovers = np.where(
            self.shot_of_frame[earlier] == self.shot_of_frame[later],
            (earlier + later + 1) // 2,
            self.shots[self.shot_of_frame[later]],
        )
        return np.searchsorted(handovers, np.arange(self.frames), side="right")


@dataclass(frozen=True, kw_only=True, eq=False)
class Episode:
    """An analysed video, or a subtitle file alone, which has no `source` or `footage`."""

    path: Path
    key: str
    """Changes whenever the footage or the cues do. Results are cached under it."""
    frames: int
    cues: tuple[Cue, ...]
    """In order of their start."""
    script: tuple[Cue, ...] = ()
    """Its subtitles as they were read, with those that lie outside the picture."""
    source: Source | None = None
    footage: Footage | None = None

    @property
    def clock(self) -> Clock:
        return self.source.clock if self.source else SUBTITLE_CLOCK

    @property
    def rate(self) -> Fraction:
        return self.clock.rate

    @cached_property
    def cue_spans(self) -> list[Span]:
        """Each cue's frames, kept inside the episode."""
        return [cue.span(self.rate).inside(self.frames) for cue in self.cues]
