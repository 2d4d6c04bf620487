"""Cues that announce a recap or a preview, and how far the montage after them runs."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..analysis.episode import Episode
from ..media.spans import runs
from ..media.timecode import Span, to_frames
from .inserts import Insert, Kind, closing, opening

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
_LONGEST_MONTAGE_S = 90
_PAUSE_S = 3.0
_SLOW_SHOT_S = 6.0
_QUICK_SHOT_S = 3.0
_BLACK = 0.03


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


def announcements(episode: Episode) -> Iterator[tuple[Insert, bool]]:
    """Each cue in the right part of the episode that may announce something, and if it must."""
    zones = {"recap": opening(episode), "preview": closing(episode)}
    for cue, span in zip(episode.cues, episode.cue_spans, strict=True):
        for kind, pattern in _PATTERNS.items():
            if span.overlap(zones[kind]) and (found := pattern.match(cue.text)):
                is_set = bool(_SET_PHRASE.search(found[0]))
                is_named = found["show"] and (":" in found[0] or _ON_THE_SHOW.match(found[0]))
                is_sure = is_set or bool(is_named)
                if is_sure or found["trails"] or found["show"] or cue.text.isupper():
                    yield Insert(span, kind), is_sure


def coming_up(episode: Episode) -> list[Span]:
    """Where a montage of what this episode has still to show may follow."""
    length = to_frames(_LONGEST_MONTAGE_S / 2, episode.rate)
    return [
        Span(span.start, min(episode.frames, span.start + length))
        for cue, span in zip(episode.cues, episode.cue_spans, strict=True)
        if _COMING_UP.match(cue.text)
    ]


def announced(episode: Episode, cue: Insert, *, is_sure: bool) -> Insert | None:
    """An announcement with the montage that plainly follows it, judged from the episode alone."""
    start = cue.span.start
    longest, pause = (to_frames(s, episode.rate) for s in (_LONGEST_MONTAGE_S, _PAUSE_S))
    lines = [span for span in episode.cue_spans if span.start >= start]
    if cue.kind == "preview" and lines[-1].end - start <= longest:
        end = lines[-1].end if lines[1:] else _first_break(episode, cue.span) or episode.frames
    else:
        pauses = (a.end for a, b in pairwise(lines[1:]) if b.start - a.end >= pause)
        end = min(next(pauses, episode.frames), _first_break(episode, cue.span) or episode.frames)
    if end - start > longest or (cue.kind == "recap" and end > opening(episode).end):
        return cue if is_sure else None
    span = _to_whole_shots(episode, Span(start, max(end, cue.span.end)))
    return Insert(span, cue.kind) if is_sure or _is_quick(episode, span) else None


def _first_break(episode: Episode, after: Span) -> int | None:
    """Where a montage gives way to a slow shot or to half a second of black."""
    if episode.footage is None:
        return None
    slow, half = (to_frames(seconds, episode.rate) for seconds in (_SLOW_SHOT_S, 0.5))
    shots = (
        s.start for s in episode.footage.shot_spans if s.start >= after.end and s.frames > slow
    )
    dark = (span.start for span in runs(episode.footage.brightness < _BLACK) if span.frames >= half)
    later = (frame for frame in dark if frame > after.end)
    return min(next(shots, episode.frames), next(later, episode.frames))


def _to_whole_shots(episode: Episode, span: Span) -> Span:
    if episode.footage is None:
        return span
    shots, near = episode.footage, to_frames(_QUICK_SHOT_S / 2, episode.rate)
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
    limit = min(to_frames(_QUICK_SHOT_S, episode.rate), 0.6 * episode.frames / len(shots))
    return len(lengths) >= 3 and float(np.mean(lengths)) < limit
