"""Cues that announce a recap or a preview, and how far the montage after them runs."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..analysis.episode import Episode
from ..core.spans import runs
from ..core.timecode import Span, to_frames
from .zones import BLACK, Insert, Kind, opening, zone

_ON = r"on|in|bij|op|bei|auf|dans|sur|en|su|em|no|na|på|i|w|в"
_RECAP = (
    r"previously|last (?:time|week|season)|earlier this season|the story so far"
    r"|wat (?:er )?voorafging|wat eraan voorafging|(?:de )?vorige (?:keer|week)|eerder"
    r"|was bisher geschah|bisher|zuvor|précédemment|dans les épisodes précédents"
    r"|anteriormente|previamente|en (?:capítulos|episodios) anteriores"
    r"|en el (?:capítulo|episodio) anterior|nos? (?:episódios?|capítulos?) anterior(?:es)?"
    r"|nelle puntate precedenti|negli episodi precedenti|(?:in )?precedenza|precedentemente"
    r"|tidigare|tidligere|detta har hänt|aiemmin tapahtunutta|poprzednio"
    r"|w poprzedni(?:m odcinku|ch odcinkach)|ранее|в предыдущих сериях|önceki bölümlerde"
    r"|前回までの\S*|前情提要|지난 이야기"
)
_PREVIEW = (
    r"(?:on the )?next (?:time|week|episode)|tomorrow|stay tuned for scenes from our next episode"
    r"|(?:de )?volgende (?:keer|week)|in de volgende aflevering|morgen"
    r"|(?:beim )?nächste[ns] mal|in der nächsten folge|nächste woche|demnächst"
    r"|prochainement|(?:dans le|au) prochain épisode|la semaine prochaine"
    r"|en el próximo (?:capítulo|episodio)|próximamente|no próximo (?:capítulo|episódio)"
    r"|nella prossima puntata|nel prossimo episodio|i nästa avsnitt|i neste episode"
    r"|i næste afsnit|w następnym odcinku|в следующей серии|gelecek bölümde"
    r"|次回予告|下集预告|다음 이야기"
)
_LATER = r"coming up|still to come|tonight|straks|zo meteen|gleich|à suivre|a continuación|a seguir"
_SET_PHRASE = re.compile(
    r"(?i)previously|stay tuned|vooraf|geschah|précéd|anterior|preceden|épisode|episod|episód"
    r"|aflevering|folge|capítulo|puntata|avsnitt|afsnit|odcink|сери|bölüm|tapahtu|前|次|下|이야기"
)
"""Words that nobody says as a line by itself, unlike "Tomorrow..." or "Next time..."."""
_ON_THE_SHOW = re.compile(r"(?i)\W*(?:(?:next|last) \w+|tomorrow),? on (?!\w+day\b)")
_LONGEST_MONTAGE_S, _LONGEST_TEASER_S = 90, 45
_MOST_TEASERS = 24
"""Each is sought in all that follows it."""
_PAUSE_S = 3.0
_SLOW_SHOT_S = 6.0
_BLACK_S = 0.5
_NEAR_CUT_S = 1.5
_QUICK_SHOT_S, _QUICK_SHARE_OF_USUAL, _FEWEST_QUICK_SHOTS = 3.0, 0.6, 3


class Announcement(NamedTuple):
    span: Span
    kind: Kind
    is_sure: bool
    """False for words that could be dialogue."""


def _announcing(phrases: str) -> re.Pattern[str]:
    """The phrase alone, trailing off, or before the show's name: never as a sentence's start."""
    name = r"[\"'“‘«„]?(?:[Tt]he )?[A-ZÀ-ÞА-Я\d][^.?!:…]{0,50}"
    return re.compile(
        rf"\W*(?i:{phrases})(?:,? (?i:{_ON})(?P<show> {name})?)?"
        r"(?:(?P<trails>\s*(?::|\.\.\.|…))|[.\"'”’»\s]*$)"
    )


_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "recap": _announcing(_RECAP),
    "preview": _announcing(_PREVIEW),
}
_COMING_UP = _announcing(_LATER)


def announcements(episode: Episode, kind: Kind) -> Iterator[Announcement]:
    """Each cue in the right part of the episode that may announce a recap, or a preview."""
    where = zone(episode, kind)
    for cue, span in zip(episode.cues, episode.cue_spans, strict=True):
        if span.overlap(where) and (found := _PATTERNS[kind].match(cue.text)):
            is_sure = _is_no_dialogue(found)
            if is_sure or found["trails"] or found["show"] or cue.text.isupper():
                yield Announcement(span, kind, is_sure)


def _is_no_dialogue(found: re.Match[str]) -> bool:
    names_the_show = found["show"] and (":" in found[0] or _ON_THE_SHOW.match(found[0]))
    return bool(_SET_PHRASE.search(found[0]) or names_the_show)


def coming_up(episode: Episode) -> list[Span]:
    """Where a montage of what this episode has still to show may follow."""
    length = to_frames(_LONGEST_TEASER_S, episode.rate)
    return [
        Span(span.start, min(episode.frames, span.start + length))
        for cue, span in zip(episode.cues, episode.cue_spans, strict=True)
        if _COMING_UP.match(cue.text)
    ][:_MOST_TEASERS]


def announced(episode: Episode, cue: Announcement) -> Insert | None:
    """An announcement with the montage that plainly follows it, judged from the episode alone."""
    end = _end_of_montage(episode, cue)
    is_too_long = end - cue.span.start > to_frames(_LONGEST_MONTAGE_S, episode.rate)
    if is_too_long or (cue.kind == "recap" and end > opening(episode).end):
        return Insert(cue.span, cue.kind) if cue.is_sure else None
    span = _to_whole_shots(episode, Span(cue.span.start, max(end, cue.span.end)))
    return Insert(span, cue.kind) if cue.is_sure or _is_quick(episode, span) else None


def _end_of_montage(episode: Episode, cue: Announcement) -> int:
    """The last line, for a preview that is near it. Otherwise the first pause or break."""
    longest, pause = (to_frames(s, episode.rate) for s in (_LONGEST_MONTAGE_S, _PAUSE_S))
    following = [span for span in episode.cue_spans if span.start >= cue.span.start][1:]
    if cue.kind == "preview" and following and following[-1].end - cue.span.start <= longest:
        return following[-1].end
    pauses = (line.end for line, after in pairwise(following) if after.start - line.end >= pause)
    return min(next(pauses, episode.frames), _first_break(episode, cue.span))


def _first_break(episode: Episode, after: Span) -> int:
    """Where a montage gives way to a slow shot, to black, or to the episode's end."""
    footage = episode.footage
    if footage is None:
        return episode.frames
    slow, dark = (to_frames(seconds, episode.rate) for seconds in (_SLOW_SHOT_S, _BLACK_S))
    slow_shots = [s for s in footage.shot_spans if s.start >= after.end and s.frames > slow]
    blacks = [
        s for s in runs(footage.brightness < BLACK) if s.start > after.end and s.frames >= dark
    ]
    return min((span.start for span in slow_shots + blacks), default=episode.frames)


def _to_whole_shots(episode: Episode, span: Span) -> Span:
    if episode.footage is None:
        return span
    shots, near = episode.footage, to_frames(_NEAR_CUT_S, episode.rate)
    first, last = (shots.shot_spans[shots.shot_of_frame[f]] for f in (span.start, span.end - 1))
    return Span(
        first.start if span.start - first.start <= near else span.start,
        last.end if last.end - span.end <= near else span.end,
    )


def _is_quick(episode: Episode, span: Span) -> bool:
    """Whether a span is cut fast, and much faster than the episode."""
    if episode.footage is None:
        return False
    shots = episode.footage.shot_spans
    lengths = [shot.frames for shot in shots if shot.overlap(span)]
    usual = episode.frames / len(shots)
    limit = min(to_frames(_QUICK_SHOT_S, episode.rate), _QUICK_SHARE_OF_USUAL * usual)
    return len(lengths) >= _FEWEST_QUICK_SHOTS and float(np.mean(lengths)) < limit
