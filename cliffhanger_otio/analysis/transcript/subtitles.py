"""An episode's dialogue: which subtitles to use, and how they sit on the picture."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from ...core import cache
from ...core.cues import Cue
from ...core.errors import InputError
from ...core.files import checksum
from ...core.progress import log, task
from ...core.timecode import Clock
from ...media.source import Source, SubtitleTrack
from ...media.subtitles import Subtitles, check_subtitle_file, read_subtitle_file
from ...media.subtitles.choice import candidates
from ...media.subtitles.mistyped import mend_last_line
from ...media.subtitles.origin import from_first_picture
from ..episode import AnalysisOptions, Sound
from .alignment.align import align
from .stored_cues import cues_from_arrays, cues_to_arrays

_READER_VERSION = 7


@dataclass(frozen=True, kw_only=True)
class Transcript:
    """Subtitles as read, not yet fitted to the picture."""

    path: Path
    """The subtitle file, or the video that holds the track."""
    subtitles: Subtitles


def find_transcript(
    path: Path, source: Source | None, options: AnalysisOptions
) -> Transcript | None:
    """The best subtitles for an episode, or None where a video has none that hold speech."""
    if source is None:
        alone = Transcript(path=path, subtitles=_read_file(path))
        if not alone.subtitles.cues:
            raise InputError(f"{path}: there is no spoken line in it. Give the video, if you can.")
        alone.subtitles.report(path.name)
        return alone
    choices: list[Path | SubtitleTrack] = (
        [options.subtitles] if options.subtitles else candidates(source, options.language)
    )
    for choice in choices:
        if isinstance(choice, Path):
            found, name = Transcript(path=choice, subtitles=_read_file(choice)), choice.name
        else:
            found = Transcript(path=path, subtitles=_read_track(source, choice))
            number = source.subtitles.index(choice) + 1
            name = f"its subtitle track {number} ({choice.language or 'no language given'})"
        if found.subtitles.cues:
            log.info("%s: dialogue from %s.", path.name, name)
            found.subtitles.report(found.path.name)
            return found
        if options.subtitles:
            raise InputError(
                f"{options.subtitles}: there is no spoken line in it. "
                "Give another file, or leave out --subtitles."
            )
        log.warning("%s: there is no spoken line in %s.", path.name, name)
    return None


def fit_cues(
    transcript: Transcript | None,
    source: Source | None,
    sound: Sound | None,
    options: AnalysisOptions,
) -> tuple[Cue, ...]:
    """The episode's lines in order, timed from its first picture and kept inside it."""
    if transcript is None:
        from .speech.recognise import recognise

        return recognise(source, sound, options) if source and sound and options.transcribe else ()
    offset_s = options.subtitle_offset_s
    cues = from_first_picture(transcript.subtitles, source, offset_s=offset_s or 0)
    length_s = source.length_s if source else np.inf
    if repair := mend_last_line(cues, length_s):
        typed = transcript.subtitles.cues[-1]
        log.warning("%s: %s", transcript.path.name, repair.as_in_file(typed.start_s))
        cues = (*cues[:-1], Cue(repair.mended.start_s, repair.mended.end_s, typed.text))
    if source and sound and offset_s is None:
        cues = align(cues, sound.speech, source.rate, name=transcript.path)
    if offset_s and not any(cue.end_s > 0 and cue.start_s < length_s for cue in cues):
        raise InputError(
            f"{transcript.path}: no line is left after the offset. Check --subtitle-offset."
        )
    return _inside(cues, length_s, transcript.path)


def _inside(cues: tuple[Cue, ...], length_s: float, path: Path) -> tuple[Cue, ...]:
    kept = [cue for cue in cues if cue.end_s > 0 and cue.start_s < length_s]
    late = sum(cue.start_s >= length_s for cue in cues)
    early = len(cues) - len(kept) - late
    for count, where in ((early, "before the start"), (late, "past the end")):
        if count:
            message = "%s: dropped %d of %d subtitles, which lie %s of the picture."
            log.warning(message, path.name, count, len(cues), where)
    return tuple(
        Cue(round(max(cue.start_s, 0.0), 3), round(min(cue.end_s, length_s), 3), cue.text)
        for cue in kept
    )


def _read_file(path: Path) -> Subtitles:
    check_subtitle_file(path)
    key = cache.digest(_READER_VERSION, checksum(path))
    return _unpack(cache.cached("subtitles", key, lambda: _pack(read_subtitle_file(path))))


def _read_track(source: Source, track: SubtitleTrack) -> Subtitles:
    def read() -> cache.Arrays:
        from ...media.subtitles.embedded import read_track

        with task(f"Reading the subtitles in {source.path.name}"):
            return _pack(read_track(source, track))

    identity = cache.file_identity(source.path)
    key = cache.digest(_READER_VERSION, identity, track.stream_index, source.first_picture_s)
    return _unpack(cache.cached("subtitles", key, read))


def _pack(subtitles: Subtitles) -> cache.Arrays:
    clock, start_s = subtitles.clock, subtitles.programme_start_s
    return {
        **cues_to_arrays(subtitles.cues),
        "clock": np.array([*clock.rate.as_integer_ratio(), clock.drop_frame] if clock else []),
        "programme_start_s": np.array([] if start_s is None else [start_s]),
        "warnings": np.array(subtitles.warnings, dtype=str),
        "unspoken": np.array(subtitles.unspoken),
    }


def _unpack(arrays: cache.Arrays) -> Subtitles:
    clock = arrays["clock"].tolist()
    return Subtitles(
        cues=cues_from_arrays(arrays),
        clock=Clock(Fraction(*clock[:2]), drop_frame=bool(clock[2])) if clock else None,
        programme_start_s=next(iter(arrays["programme_start_s"].tolist()), None),
        warnings=tuple(arrays["warnings"].tolist()),
        unspoken=int(arrays["unspoken"]),
    )
