"""Whisper, run over the speech of one episode."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from ....core.cues import Cue
from ....core.progress import Advance, task
from ....core.spans import Floats
from ....core.timecode import Span, to_frames
from ....encoders.devices import pick_device
from ....encoders.whisper import STEP_S, WINDOW_SAMPLES, Hearing, Whisper
from ....media.decode import SAMPLE_RATE, decode_sound
from ....media.source import Source
from ...episode import Sound
from ...sound.utterances import Times, unheard_speech, utterances
from .passages import Window, pack, samples_of
from .recognise import unknown_language
from .sentence_cues import sentence_cues
from .timed_words import Word, timed_words

_SURELY_THAT_LANGUAGE = 0.95
_NO_SPEECH, _SURE_LOG_PROBABILITY = 0.6, -0.4
_WORD_REACH_S, _LEAST_MISSED_S = 0.8, 1.0


def listen(
    source: Source, sound: Sound, folder: Path, *, language: str | None, device: str
) -> tuple[Cue, ...]:
    listener = _Listener(Whisper(folder, pick_device(device)), language)

    def words_in(spoken: Times) -> list[Word]:
        windows = pack(spoken, sound.speech, source.rate, longest_s=WINDOW_SAMPLES / SAMPLE_RATE)
        minutes, seconds = divmod(math.ceil(sum(window.length_s for window in windows)), 60)
        description = f"Transcribing {minutes}:{seconds:02} of speech (--no-transcribe skips this)"
        with task(description, len(windows)) as advance, torch.inference_mode():
            return list(listener.words(windows, decode_sound(source), advance))

    words = words_in(utterances(sound.speech, source.rate))
    missed = missed_speech(words, sound.speech, source.rate)
    if len(missed):
        for word in words_in(missed):
            if any(start - _WORD_REACH_S / 2 < word.at_s < end for start, end in missed):
                words.append(word)
    return sentence_cues(sorted(words, key=lambda word: word.at_s), sound, source.rate)


def missed_speech(words: list[Word], speech: Floats, rate: Fraction) -> Times:
    """Plain speech with no word near it. Whisper sometimes skips a part of a window."""
    reach = to_frames(_WORD_REACH_S, rate)
    moments = (to_frames(word.at_s, rate) for word in words)
    heard = (Span(at - reach, at + reach) for at in moments)
    return unheard_speech(speech, heard, rate, _LEAST_MISSED_S)


class _Listener:
    def __init__(self, whisper: Whisper, language: str | None) -> None:
        self._whisper = whisper
        self._votes = np.zeros(len(whisper.languages))
        self._language = language
        if language and language not in whisper.languages:
            raise unknown_language(language)

    def words(
        self, windows: list[Window], sound: Iterator[Floats], advance: Advance
    ) -> Iterator[Word]:
        samples = samples_of(windows, sound)
        for numbers in np.array_split(
            np.arange(len(windows)), math.ceil(len(windows) / self._whisper.batch)
        ):
            encoded = []
            for window_samples in islice(samples, len(numbers)):
                encoded.append(self._whisper.encode(window_samples))
                advance(0.5)
            hearings = {}
            for row, hearing in self._whisper.decode(torch.cat(encoded), self._choose_languages):
                hearings[row] = hearing
                advance(0.5)
            for row, number in enumerate(numbers):
                yield from self._words_in(windows[number], hearings[row])

    def _choose_languages(self, odds: Floats) -> list[str]:
        """A window is in the language of the episode so far, unless it is plainly in another."""
        if self._language:
            return [self._language] * len(odds)
        names = list(self._whisper.languages)
        self._votes += (odds**2).sum(axis=0)
        return [
            names[(row if row.max() > _SURELY_THAT_LANGUAGE else self._votes).argmax()]
            for row in odds
        ]

    def _words_in(self, window: Window, hearing: Hearing) -> list[Word]:
        if not hearing.tokens or (
            hearing.no_speech > _NO_SPEECH
            and hearing.log_probabilities.mean() < _SURE_LOG_PROBABILITY
        ):
            return []
        words = timed_words(
            hearing.tokens,
            hearing.log_probabilities,
            hearing.attention[:, : math.ceil(window.length_s / STEP_S)],
            spell=self._whisper.tokenizer.decode,
            step_s=STEP_S,
        )
        return [replace(word, at_s=window.episode_time_s(word.at_s)) for word in words]
