"""Dialogue recognised from the sound, for an episode with no subtitles."""

from ..media.cues import Cue
from ..media.languages import language_code
from ..media.source import Source
from ..progress import log
from . import cache
from .encoders import Encoder
from .episode import AnalysisOptions, Sound
from .stored_cues import cues_from_arrays, cues_to_arrays
from .voice import utterances

SPEECH_ENCODER = Encoder(
    "openai/whisper-small",
    (
        *("config.json", "generation_config.json", "preprocessor_config.json"),
        *("tokenizer.json", "model.safetensors"),
    ),
    megabytes=970,
)

_VERSION = 1


def recognise(source: Source, sound: Sound, options: AnalysisOptions) -> tuple[Cue, ...]:
    """One cue for each sentence that is heard. Whisper is not loaded where nobody speaks."""
    spoken = utterances(sound.speech, source.rate)
    if not len(spoken):
        return ()
    language = language_code(options.language)

    def listen() -> cache.Arrays:
        from .listening import listen

        folder = SPEECH_ENCODER.folder()
        return cues_to_arrays(
            listen(source, sound, folder, language=language, device=options.device)
        )

    heard = cache.file_identity(source.path), source.dialogue_tracks, spoken.tolist()
    key = cache.digest(_VERSION, SPEECH_ENCODER.name, language, heard)
    cues = cues_from_arrays(cache.cached("speech", key, listen))
    if cues:
        log.info("%s: dialogue from speech recognition.", source.path.name)
    return cues
