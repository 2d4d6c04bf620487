"""What could go into the cut, as the page reads it: lines, moments and the hits of a search."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from ..api.find import find
from ..api.revise import Session
from ..core.cache import digest
from ..core.spans import Mask
from ..core.timecode import Span
from ..edit.candidates.segment import STRONG_LANGUAGE
from ..edit.cut import Clip
from ..edit.revision.rushes import Rushes, TranscriptLine
from .changes import Offered
from .media import media_key

_MOMENTS, _HITS = 60, 12
_HEAT_CURVE = 3
"""A line's shade is its place among the scores to this power, so that only the best stand out."""


def library_key(session: Session) -> str:
    """Changes whenever `library_view` would."""
    episodes = [(media_key(each.origin.source), each.episode.key) for each in session.episodes]
    return digest(episodes, session.recipe.ranking)


def library_view(session: Session) -> dict[str, Any]:
    episodes = [_episode(session, rushes) for rushes in session.episodes]
    return {"key": library_key(session), "episodes": episodes}


def offer_view(clip: Clip) -> dict[str, Any]:
    return {
        **_place(media_key(clip.source), clip.span),
        **{name: getattr(clip, name) for name in ("id", "rank", "text", "reasons")},
        "warnings": clip.cautions,
    }


def marks_view(session: Session, offer: Offered) -> dict[str, Any]:
    """The frames that adding it would take, or those of the clip that has it already."""
    if holder := offer.holder(session):
        return {**_place(offer.media, session.clip(holder).span), "clip": holder}
    wanted = offer.wanted(session)
    if not isinstance(wanted, str):
        return _place(offer.media, wanted[0])
    tried = copy(session)
    tried.add(wanted, 1)
    return {**_place(offer.media, tried.cut.clips[0].span), "id": wanted}


def search_view(session: Session, query: str) -> list[dict[str, Any]]:
    """What `find` finds, less what the draft ruled out."""
    found = []
    for rushes in session.episodes:
        options = replace(session.recipe.options, subtitles=rushes.origin.subtitles)
        for hit in find(query, rushes.origin.path, top=_HITS, options=options):
            if rushes.ranking.allowed[hit.span.slice].all():
                clip = _named(session, rushes, rushes.retold(rushes.clip_of(hit)))
                found.append((hit.score, replace(clip, rank=None)))
    return [offer_view(clip) for _, clip in sorted(found, key=lambda pair: -pair[0])[:_HITS]]


def _place(media: str, span: Span) -> dict[str, Any]:
    return {"media": media, "start": span.start, "end": span.end}


def _prefix(session: Session, rushes: Rushes) -> str:
    return f"{session.episodes.index(rushes) + 1}:" * (len(session.episodes) > 1)


def _named(session: Session, rushes: Rushes, clip: Clip) -> Clip:
    return replace(clip, id=f"{_prefix(session, rushes)}{clip.id}")


def _episode(session: Session, rushes: Rushes) -> dict[str, Any]:
    media, prefix = media_key(rushes.origin.source), _prefix(session, rushes)
    scores = [line.score for line in rushes.transcript]
    heats = (np.searchsorted(sorted(scores), scores) / max(1, len(scores) - 1)) ** _HEAT_CURVE
    moments = map(rushes.clip_of, rushes.ranking.candidates[:_MOMENTS])
    footage, strong = rushes.episode.footage, rushes.ranking.strong_language
    return {
        "media": media,
        "lines": [
            {**_place(media, line.span), **_line(line, strong), "id": prefix + line.id}
            | {"heat": heat}
            for line, heat in zip(rushes.transcript, heats.round(3).tolist(), strict=True)
        ],
        "moments": [offer_view(_named(session, rushes, clip)) for clip in moments],
        "shots": footage.shots.tolist() if footage else [],
    }


def _line(line: TranscriptLine, strong_language: Mask) -> dict[str, Any]:
    cautions = {"spoiler": line.spoiler, STRONG_LANGUAGE: strong_language[line.span.slice].any()}
    warnings = ["ruled out"] if line.is_ruled_out else [n for n in cautions if cautions[n]]
    return {"text": line.text, "score": line.score, "warnings": warnings, "isSpeech": True}
