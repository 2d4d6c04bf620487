"""From a file to an `Episode`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.cache import digest
from ..core.errors import InputError
from ..core.files import PathLike, absolute
from ..core.omissions import briefly
from ..core.progress import log
from ..core.timecode import Clock
from ..encoders import minilm
from ..media.folders.names import is_subtitle
from ..media.probe import probe
from ..media.source import Source
from ..media.subtitles.choice import candidates
from .episode import SUBTITLE_CLOCK, AnalysisOptions, Episode, Footage
from .footage import load_footage
from .transcript.subtitles import Transcript, find_transcript, fit_cues


@dataclass(frozen=True)
class CheckedInput:
    """An input that has passed every check that can be made before the long work."""

    path: Path
    options: AnalysisOptions
    source: Source | None
    transcript: Transcript | None

    @property
    def files(self) -> list[Path]:
        return [self.path, *([self.transcript.path] if self.transcript else [])]

    @property
    def clock(self) -> Clock:
        return self.source.clock if self.source else SUBTITLE_CLOCK

    def analyse(self) -> Episode:
        script = self.transcript.subtitles.cues if self.transcript else ()
        if self.source is None:
            cues = fit_cues(self.transcript, None, None, self.options)
            frames = max(cue.span(SUBTITLE_CLOCK.rate).end for cue in cues)
            return Episode(
                path=self.path, key=digest(cues), frames=frames, cues=cues, script=script
            )
        later = [minilm.ENCODER] if self.transcript else []
        source, footage, key = load_footage(self.source, self.options.device, needed_later=later)
        _warn_of_damage(source, footage)
        cues = fit_cues(self.transcript, source, footage.sound, self.options)
        return Episode(
            path=self.path,
            key=digest(key, cues),
            frames=source.frames,
            cues=cues,
            script=script,
            source=source,
            footage=footage,
        )


def analyse(path: PathLike, options: AnalysisOptions | None = None) -> Episode:
    """Analyse a video, or a subtitle file alone. The slow parts are cached."""
    return open_input(path, options).analyse()


def open_input(path: PathLike, options: AnalysisOptions | None = None) -> CheckedInput:
    path, options = absolute(path), options or AnalysisOptions()
    if not is_subtitle(path):
        source = probe_with(path, options)
        return CheckedInput(path, options, source, find_transcript(path, source, options))
    if options.subtitles:
        raise InputError(f"{path}: this is a subtitle file already. Leave out --subtitles.")
    return CheckedInput(path, options, None, find_transcript(path, None, options))


def check_options_apply(paths: Sequence[Path], options: AnalysisOptions) -> None:
    """Refuse an option that serves none of a job's episodes. It need not serve them all."""
    videos = [path for path in paths if not is_subtitle(path)]
    name = paths[0] if len(paths) == 1 else f"{paths[0]} and the other episodes"
    for_video = {"--audio-track": options.audio_track, "--allow-truncated": options.allow_truncated}
    for option, value in for_video.items():
        if value and not videos:
            raise InputError(f"{name}: {option} needs a video. Give the video, or leave it out.")
    if options.subtitle_offset_s is None or options.subtitles or len(videos) < len(paths):
        return
    if not any(_may_have_subtitles(path, options) for path in videos):
        raise InputError(
            f"{name}: there are no subtitles for --subtitle-offset to move. "
            "Give some with --subtitles, or leave it out."
        )


def _may_have_subtitles(path: Path, options: AnalysisOptions) -> bool:
    try:
        return bool(candidates(probe_with(path, options), options.language))
    except InputError:  # It is reported when that episode is opened.
        return True


def probe_with(path: Path, options: AnalysisOptions) -> Source:
    return probe(
        path,
        audio_track=options.audio_track,
        language=options.language,
        allow_truncated=options.allow_truncated,
    )


def _warn_of_damage(source: Source, footage: Footage) -> None:
    spans = footage.damaged.tolist()
    if ranges := briefly(" to ".join(map(source.clock.timecode, span)) for span in spans):
        message = "%s: the picture is damaged from %s. Those frames are left out."
        log.warning(message, source.path.name, ranges)
