"""Dialogue recognised from the sound, for an episode with no subtitles."""

from ....core import cache
from ....core.cues import Cue
from ....core.errors import InputError
from ....core.languages import exact_language_code
from ....core.progress import log
from ....encoders.hub import Encoder
from ....media.source import Source
from ...episode import AnalysisOptions, Sound
from ...sound.notices import name_ranges
from ...sound.utterances import unheard_speech, utterances
from ..stored_cues import cues_from_arrays, cues_to_arrays

SPEECH_ENCODER = Encoder(
    "openai/whisper-small",
    (
        *("config.json", "generation_config.json", "preprocessor_config.json"),
        *("tokenizer.json", "model.safetensors"),
    ),
    megabytes=970,
)

_VERSION = 2
_LEAST_UNHEARD_S = 2
# Whisper's own spellings, and the languages under which it learnt Cantonese and Swiss German.
_WHISPER_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "yue": "zh", "gsw": "de"}


def recognise(source: Source, sound: Sound, options: AnalysisOptions) -> tuple[Cue, ...]:
    """One cue for each sentence that is heard. Whisper is not loaded where nobody speaks."""
    language = whisper_language(options.language) if options.language else None
    spoken = utterances(sound.speech, source.rate)
    if not len(spoken):
        log.info("%s: no subtitles, and no speech was heard.", source.path.name)
        return ()
    identity = cache.file_identity(source.path)

    def listen() -> cache.Arrays:
        from .transcriber import listen

        folder = SPEECH_ENCODER.folder()
        cues = listen(source, sound, folder, language=language, device=options.device)
        cache.check_unchanged(source.path, identity)
        return cues_to_arrays(cues)

    heard = identity, source.dialogue_tracks, source.dialogue_channels, spoken.tolist()
    key = cache.digest(_VERSION, SPEECH_ENCODER.identity, language, heard)
    cues = cues_from_arrays(cache.cached("speech", key, listen))
    if cues:
        log.info("%s: dialogue from speech recognition.", source.path.name)
    _warn_of_lost_words(source, sound, cues)
    return cues


def whisper_language(name: str) -> str:
    code = exact_language_code(name)
    if code is None:
        raise unknown_language(name)
    return _WHISPER_CODES.get(code, code)


def unknown_language(name: str) -> InputError:
    return InputError(
        f"Speech recognition does not know the language {name}. "
        "Give subtitles with --subtitles, or use --no-transcribe."
    )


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
