"""The stretches of speech that a clip holds whole or not at all."""

import numpy as np

from ...analysis.episode import Episode, Footage, Sound
from ...analysis.sound.utterances import utterances
from ...core.sentences import rebuild_sentences
from ...core.spans import moving_mean, to_mask
from ...core.timecode import Span, to_frames

_BREATH_S = 0.12
_SHORTEST_PHRASE_S = 1.5
_DECIBELS_WORTH_A_VOICE = 40


def spoken_lines(episode: Episode, longest: int, flash: int) -> list[Span]:
    """In order, and not overlapping. `longest` is a clip's length, and `flash` a shot's least."""
    if not episode.cues:
        footage = episode.footage
        if footage is None or footage.sound is None:
            return []
        return _heard(episode, footage, footage.sound, longest, flash)
    sentences = rebuild_sentences(episode.cues)
    is_same_sentence = np.diff(sentences.sentence_of_piece) == 0
    runs_on = set(sentences.cue_of_piece[1:][is_same_sentence].tolist())
    groups: list[list[Span]] = []
    end = -1
    for index, span in enumerate(episode.cue_spans):
        if span.start >= end and index not in runs_on:
            groups.append([])
        groups[-1].append(span)
        end = max(end, span.end)
    return [line for group in groups for line in _fitting(group, longest)]


def _fitting(cues: list[Span], longest: int) -> list[Span]:
    """A sentence too long for any clip is parted between its cues, at the widest pauses."""
    lines, waiting = [], [cues]
    while waiting:
        cues = waiting.pop()
        ends = np.maximum.accumulate([cue.end for cue in cues])
        if ends[-1] - cues[0].start <= longest or cues[0].start == cues[-1].start:
            lines.append(Span(cues[0].start, int(ends[-1])))
            continue
        starts = np.array([cue.start for cue in cues])
        off_centre = np.abs(np.arange(1, len(cues)) / len(cues) - 0.5)
        pauses = np.where(np.diff(starts) > 0, starts[1:] - ends[:-1] - off_centre, -np.inf)
        part = 1 + int(np.argmax(pauses))
        waiting += [cues[part:], [Span(c.start, min(c.end, cues[part].start)) for c in cues[:part]]]
    return lines


def _heard(
    episode: Episode, footage: Footage, sound: Sound, longest: int, flash: int
) -> list[Span]:
    """Talk that runs on for longer than a clip is parted where the voice is faintest."""
    rate = episode.rate
    level = sound.speech + sound.loudness_db / _DECIBELS_WORTH_A_VOICE
    voice = moving_mean(level, to_frames(_BREATH_S, rate))
    would_flash = to_mask((Span(c - flash + 1, c + flash) for c in footage.shots), episode.frames)
    would_flash[footage.shots] = False
    voice[would_flash] += np.ptp(voice) + 1
    shortest = max(1, min(to_frames(_SHORTEST_PHRASE_S, rate), longest // 2))
    most = max(shortest, longest - flash)  # The first phrase may have to clear a cut before it.
    lines = []
    for seconds in utterances(sound.speech, rate).tolist():
        start, end = (to_frames(time_s, rate) for time_s in seconds)
        while end - start > longest:
            choices = Span(start + shortest, min(start + most, end - shortest) + 1)
            breath = choices.start + int(np.argmin(voice[choices.slice]))
            lines.append(Span(start, breath))
            start = breath
        lines.append(Span(start, end))
    return lines
