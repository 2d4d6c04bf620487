"""Dialogue recognised from the sound, for an episode with no subtitles."""

from ....core import cache
from ....core.cues import Cue
from ....core.progress import log
from ....encoders.whisper import ENCODER, Whisper, whisper_language
from ....media.source import Source
from ...episode import AnalysisOptions, Sound
from ...sound.notices import name_ranges
from ...sound.utterances import unheard_speech, utterances
from ..stored_cues import cues_from_arrays, cues_to_arrays
from .transcriber import transcribe_speech

_VERSION = 4
_LEAST_UNHEARD_S = 2


def recognise(source: Source, sound: Sound, options: AnalysisOptions) -> tuple[Cue, ...]:
    """One cue for each sentence that is heard. Whisper is not loaded where nobody speaks."""
    language = whisper_language(options.language) if options.language else None
    spoken = utterances(sound.speech, source.rate)
    if not len(spoken):
        log.info("%s: no subtitles, and no speech was heard.", source.path.name)
        return ()
    identity = cache.file_identity(source.path)

    def transcribe() -> cache.Arrays:
        cues = transcribe_speech(source, sound, Whisper(options.device, language))
        cache.check_unchanged(source.path, identity)
        return cues_to_arrays(cues)

    heard = identity, source.dialogue_tracks, source.dialogue_channels, spoken.tolist()
    key = cache.digest(_VERSION, ENCODER.identity, language, heard)
    cues = cues_from_arrays(cache.cached("speech", key, transcribe))
    if cues:
        log.info("%s: dialogue from speech recognition.", source.path.name)
    _warn_of_lost_words(source, sound, cues)
    return cues


def _warn_of_lost_words(source: Source, sound: Sound, cues: tuple[Cue, ...]) -> None:
    if cues:
        heard = (cue.span(source.rate) for cue in cues)
        lost = unheard_speech(sound.speech, heard, source.rate, _LEAST_UNHEARD_S)
    else:
        lost = utterances(sound.speech, source.rate)
    if len(lost):
        message = "%s: no words were recognised in what sounds like speech from %s. %s"
        remedy = "If it is dialogue, give --language or --subtitles."
        log.warning(message, source.path.name, name_ranges(source, lost.tolist()), remedy)
