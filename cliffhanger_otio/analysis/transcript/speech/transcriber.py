"""Whisper, run over the speech of one episode."""

import math
from fractions import Fraction

from ....core.cues import Cue
from ....core.progress import task
from ....core.spans import Floats
from ....core.timecode import Span, to_frames
from ....encoders.whisper import WINDOW_S, Whisper
from ....media.decode import decode_sound
from ....media.source import Source
from ...episode import Sound
from ...sound.utterances import Times, unheard_speech, utterances
from .passages import pack, samples_of
from .sentence_cues import sentence_cues
from .timed_words import Word, timed_words

_WORD_REACH_S, _LEAST_MISSED_S = 0.8, 1.0


def transcribe_speech(source: Source, sound: Sound, whisper: Whisper) -> tuple[Cue, ...]:
    words = _words_in(utterances(sound.speech, source.rate), source, sound, whisper)
    missed = missed_speech(words, sound.speech, source.rate)
    if len(missed):
        for word in _words_in(missed, source, sound, whisper):
            if any(start - _WORD_REACH_S / 2 < word.at_s < end for start, end in missed):
                words.append(word)
    return sentence_cues(sorted(words, key=lambda word: word.at_s), sound, source.rate)


def missed_speech(words: list[Word], speech: Floats, rate: Fraction) -> Times:
    """Plain speech with no word near it. Whisper sometimes skips a part of a window."""
    reach = to_frames(_WORD_REACH_S, rate)
    moments = (to_frames(word.at_s, rate) for word in words)
    heard = (Span(at - reach, at + reach) for at in moments)
    return unheard_speech(speech, heard, rate, _LEAST_MISSED_S)


def _words_in(spoken: Times, source: Source, sound: Sound, whisper: Whisper) -> list[Word]:
    windows = pack(spoken, sound.speech, source.rate, longest_s=WINDOW_S)
    samples = samples_of(windows, decode_sound(source))
    minutes, seconds = divmod(math.ceil(sum(window.length_s for window in windows)), 60)
    description = f"Transcribing {minutes}:{seconds:02} of speech (--no-transcribe skips this)"
    words = []
    with task(description, len(windows)) as advance:
        for window, tokens in zip(windows, whisper.decode(samples, advance), strict=True):
            words += timed_words(tokens, whisper.spell(tokens), window)
    return words
