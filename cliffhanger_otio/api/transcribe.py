"""An episode's speech as subtitles."""

from ..analysis.analyse import probe_with
from ..analysis.episode import AnalysisOptions
from ..analysis.footage import load_sound
from ..analysis.sound.dialogue_tracks import with_dialogue
from ..analysis.sound.notices import why_no_sound
from ..analysis.transcript.speech.recognise import recognise
from ..core.cache import file_identity
from ..core.cues import Cue
from ..core.errors import InputError, OutputError
from ..core.files import PathLike, absolute, check_output, write_atomically

_FORMATS = {".srt": "srt", ".vtt": "vtt"}


def transcribe(
    episode: PathLike,
    output: PathLike | None = None,
    *,
    options: AnalysisOptions | None = None,
    force: bool = False,
) -> tuple[Cue, ...]:
    """Recognise the speech, whatever subtitles there are, and write it to `.srt` or `.vtt`."""
    path, options = absolute(episode), options or AnalysisOptions()
    target = None if output is None else absolute(output)
    if target:
        if target.suffix.lower() not in _FORMATS:
            raise OutputError(f"{target}: this is not a subtitle name. End it with .srt or .vtt.")
        check_output(target, inputs=[path], force=force)
    source = with_dialogue(probe_with(path, options))
    if not source.audio:
        raise InputError(f"{path}: {why_no_sound(source)}")
    sound = load_sound(source, file_identity(path))
    cues = recognise(source, sound, options) if sound else ()
    if target:
        if not cues:
            raise InputError(
                f"{path}: no speech was heard, so nothing was written. "
                "If the dialogue is on another track, name it with --audio-track."
            )
        write_atomically(target, _as_text(cues, _FORMATS[target.suffix.lower()]).encode())
    return cues


def _as_text(cues: tuple[Cue, ...], format_name: str) -> str:
    import pysubs2

    subtitles = pysubs2.SSAFile()
    subtitles.events = [
        pysubs2.SSAEvent(start=round(c.start_s * 1000), end=round(c.end_s * 1000), text=c.text)
        for c in cues
    ]
    return subtitles.to_string(format_name, keep_ssa_tags=True)
