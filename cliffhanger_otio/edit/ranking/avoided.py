"""The frames in which a subject is seen or spoken of, for `--avoid`."""

import re
from itertools import groupby

import numpy as np

from ...analysis.episode import Episode
from ...core.sentences import rebuild_sentences
from ...core.spans import Mask, bridged, hull, runs, to_mask
from ...core.timecode import Span, to_frames
from ...core.words import count_words, holds_quotation, plain_words
from ...scoring.reader.excerpt import line_runs
from ...scoring.reader.reading import Reading
from ..candidates.placing import spoken_spans
from ..candidates.scenes import scene_around, scenes_of
from ..candidates.talk import talk_of
from .relevance import picture_likeness, sentence_likeness

_ARTICLE = re.compile("the|an?|any|el|l[aeo]s?|der|das|het|een|il")
# Each encoder's likeness for a plain match, and for a hint that counts only beside one.
_SEEN, _GLIMPSED = 0.098, 0.072
_SEEN_OVER_USUAL, _GLIMPSED_OVER_USUAL = 0.06, 0.025
_SAID, _HINTED = 0.42, 0.36
_FEWEST_WORDS = 3
"""The encoder finds a name like any other, and a short cry like anything."""
_AROUND_A_KEY_FRAME_S = 5
_SAME_PASSAGE_S, _FARTHEST_IN_A_SCENE_S = 25, 45
_MOST_OF_A_SCENE = 0.5


def frames_about(subject: str, episode: Episode, reading: Reading | None, device: str) -> Mask:
    seen, glimpsed = _in_pictures(subject, episode)
    said, hinted = _in_dialogue(subject, episode, device)
    plain = sorted([*seen, *said])
    is_plain = to_mask(plain, episode.frames)
    mentions = sorted([*plain, *glimpsed, *hinted])
    found = [*_in_storylines(subject, episode, reading), *(glimpsed if seen else ())]
    for _, group in groupby(mentions, lambda span: scenes_of(episode)[span.start]):
        found += _passages(list(group), is_plain, episode)
    return to_mask(found, episode.frames)


def is_named_in(text: str, subject: str) -> bool:
    """With any article or none, and also as a plural or a possessive."""
    first, *rest = plain_words(subject)
    name = " ".join(rest) if rest and _ARTICLE.fullmatch(first) else subject
    return holds_quotation(text, name) or holds_quotation(text, f"{name}s")


def _passages(mentions: list[Span], is_plain: Mask, episode: Episode) -> list[Span]:
    """A scene's mentions with what lies between near ones, or all of it if it dwells on them."""
    near, scene = to_frames(_SAME_PASSAGE_S, episode.rate), scene_around(episode, mentions[0].start)
    passages = [Span(int(start), int(end)) for start, end in bridged(mentions, near)]
    passages = [passage for passage in passages if is_plain[passage.slice].any()]
    lasting = [passage for passage in passages if passage not in mentions]
    # With subtitles alone, a scene also holds half of the long pause at each end.
    length = (
        scene.frames if episode.footage else np.ptp(np.flatnonzero(talk_of(episode)[scene.slice]))
    )
    if sum(passage.frames + near / 2 for passage in lasting) <= _MOST_OF_A_SCENE * length:
        return passages
    reach = to_frames(_FARTHEST_IN_A_SCENE_S, episode.rate)
    start, end = passages[0].start - reach, passages[-1].end + reach
    return [Span(max(start, scene.start), min(end, scene.end)), *passages]


def _in_pictures(subject: str, episode: Episode) -> tuple[list[Span], list[Span]]:
    """Where it is plainly seen, and where it may be."""
    footage = episode.footage
    if footage is None:
        return [], []
    likeness = picture_likeness(footage, subject)
    usual = float(np.median(likeness))
    is_seen = likeness >= min(_SEEN, max(_GLIMPSED, usual + _SEEN_OVER_USUAL))
    is_glimpsed = ~is_seen & (likeness >= max(_GLIMPSED, usual + _GLIMPSED_OVER_USUAL))
    reach = to_frames(_AROUND_A_KEY_FRAME_S, episode.rate)

    def spans(keys: Mask) -> list[Span]:
        shown = keys[footage.key_of_frame]
        return [
            Span(shot.start + max(0, start - reach), min(shot.end, shot.start + end + reach))
            for shot in footage.shot_spans
            for start, end in runs(shown[shot.slice])
        ]

    return spans(is_seen), spans(is_glimpsed)


def _in_dialogue(subject: str, episode: Episode, device: str) -> tuple[list[Span], list[Span]]:
    """The sentences that plainly speak of it, and those that may."""
    if not episode.cues:
        return [], []
    sentences = rebuild_sentences(episode.cues)
    likeness = sentence_likeness(sentences, subject, device)
    is_whole = np.array([count_words(text) >= _FEWEST_WORDS for text in sentences.texts])
    is_named = np.array([is_named_in(text, subject) for text in sentences.texts])
    is_said = is_named | ((likeness >= _SAID) & (is_whole | (not subject.istitle())))
    is_hinted = ~is_said & is_whole & (likeness >= _HINTED)
    cued = spoken_spans(episode)

    def spans(chosen: Mask) -> list[Span]:
        pieces = np.flatnonzero(chosen[sentences.sentence_of_piece]).tolist()
        each = (list(group) for _, group in groupby(pieces, sentences.sentence_of_piece.item))
        cues = (sentences.cue_of_piece[group] for group in each)
        return [hull([cued[n] for n in held]) for held in cues]

    return spans(is_said), spans(is_hinted)


def _in_storylines(subject: str, episode: Episode, reading: Reading | None) -> list[Span]:
    cued, storylines = spoken_spans(episode), reading.storylines if reading else ()
    named = (topic for topic in storylines if is_named_in(topic.name, subject))
    return [hull([cued[line] for line in run]) for topic in named for run in line_runs(topic.lines)]
