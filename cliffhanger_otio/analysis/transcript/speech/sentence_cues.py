"""Recognised words as one cue for each sentence, which starts and ends with the voice."""

import re
from fractions import Fraction
from itertools import pairwise
from statistics import fmean

import numpy as np

from ....core.cues import Cue
from ....core.sentences import ends_sentence
from ....core.spans import moving_mean
from ....core.timecode import to_frames, to_seconds
from ....core.words import plain_words
from ....media.subtitles.dialogue import spoken_cues
from ....media.subtitles.document import Caption
from ...episode import Sound
from .timed_words import Word

_LONGEST_PAUSE_S, _LONGEST_SENTENCE_S = 2.0, 10.0
_LEAST_LEAD_S, _MOST_LEAD_S = 0.15, 0.6
_LEAST_TAIL_S, _MOST_TAIL_S = 0.25, 1.3
_VOICED = 0.25
_DESCRIPTION_ENDS = ("]", ")", "♪")
# The fainter the voice, the surer Whisper must be: a token's mean log probability at each.
_VOICE_PROBABILITIES, _SURENESS_NEEDED = (0.1, 0.25, 0.8), (0, -0.5, -1.2)
_NOISES = re.compile(
    r"(?:[aeou]+h+|a{2,}|o{2,}|h[aeiou]+h*|h+m+|m{2,}|u+g*h+|u+m+|(?:h[aeo]){2,}h?)"
)


def sentence_cues(words: list[Word], sound: Sound, rate: Fraction) -> tuple[Cue, ...]:
    """Leaves out what Whisper was unsure of, or heard where there is no voice."""
    sentences = [part for sentence in _sentences(words) for part in _within_length(sentence)]
    if not sentences:
        return ()
    voice = _Voice(sound, rate)
    pauses = (voice.pause_s(a[-1].at_s, b[0].at_s) for a, b in pairwise(sentences))
    limits = pairwise([0, *pauses, to_seconds(len(sound.speech), rate)])
    captions = []
    for sentence, (earliest_s, latest_s) in zip(sentences, limits, strict=True):
        start_s = max(earliest_s, voice.edge_s(sentence[0].at_s, -_LEAST_LEAD_S, -_MOST_LEAD_S))
        end_s = min(latest_s, voice.edge_s(sentence[-1].at_s, _LEAST_TAIL_S, _MOST_TAIL_S))
        if start_s < end_s and _credible(sentence, voice.probability(start_s, end_s)):
            text = "".join(word.text for word in sentence)
            captions.append(Caption(round(start_s, 3), round(end_s, 3), text))
    return spoken_cues(captions)


def _sentences(words: list[Word]) -> list[list[Word]]:
    sentences = [words[:1]] if words else []
    for before, word in pairwise(words):
        closed = ends_sentence(before.text, word.text) or before.text.endswith(_DESCRIPTION_ENDS)
        if closed or word.at_s - before.at_s > _LONGEST_PAUSE_S:
            sentences.append([])
        sentences[-1].append(word)
    return sentences


def _within_length(sentence: list[Word]) -> list[list[Word]]:
    """A run-on sentence is split near its middle, at a comma or the longest pause."""
    if sentence[-1].at_s - sentence[0].at_s <= _LONGEST_SENTENCE_S:
        return [sentence]

    def fitness(index: int) -> float:
        before = sentence[index - 1]
        return sentence[index].at_s - before.at_s + before.text.endswith((",", ";", "，", "、"))

    split = max(range(max(1, len(sentence) // 4), len(sentence) * 3 // 4 + 1), key=fitness)
    return _within_length(sentence[:split]) + _within_length(sentence[split:])


def _credible(sentence: list[Word], voice: float) -> bool:
    sureness = fmean(value for word in sentence for value in word.log_probabilities)
    spelled = plain_words("".join(word.text for word in sentence))
    needed = float(np.interp(voice, _VOICE_PROBABILITIES, _SURENESS_NEEDED))
    return sureness > needed and not all(map(_NOISES.fullmatch, spelled))


class _Voice:
    def __init__(self, sound: Sound, rate: Fraction) -> None:
        self._rate, self._speech, self._voiced = rate, sound.speech, sound.speech > _VOICED
        # Loudness settles it where the detector runs two sentences together.
        self._activity = moving_mean(sound.speech + sound.loudness_db / 40, to_frames(0.1, rate))

    def probability(self, start_s: float, end_s: float) -> float:
        return float(self._speech[self._frame(start_s) : self._frame(end_s) + 1].mean())

    def pause_s(self, last_word_s: float, next_word_s: float) -> float:
        """The quietest moment between two sentences."""
        last = self._frame(next_word_s)
        first = min(last, self._frame(max(last_word_s + 0.1, next_word_s - _MOST_LEAD_S)))
        quietest = first + int(np.argmin(self._activity[first : last + 1]))
        return to_seconds(quietest + 0.5, self._rate)

    def edge_s(self, word_s: float, nearest_s: float, farthest_s: float) -> float:
        """Where the voice stops, going outwards from a word."""
        step = 1 if farthest_s > 0 else -1
        frames = np.arange(
            self._frame(word_s + nearest_s), self._frame(word_s + farthest_s) + step, step
        )
        voiced = self._voiced[frames]
        # The closure before a p, t or k is a gap within a word.
        ended = ~(voiced | np.append(voiced[1:], False))
        return to_seconds(int(frames[ended.argmax() if ended.any() else -1]) + 1, self._rate)

    def _frame(self, time_s: float) -> int:
        return min(max(0, int(time_s * self._rate)), len(self._voiced) - 1)
