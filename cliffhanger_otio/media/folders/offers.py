"""The order in which an episode's subtitle files and tracks are preferred."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ...core.languages import language_code, same_language
from ..source import SubtitleTrack
from .names import is_forced, is_subtitle, tagged_language

_PLAIN_FORMATS = (".srt", ".vtt")  # The copies that people correct.


@dataclass(frozen=True)
class SubtitleOffer:
    place: Path | SubtitleTrack
    words: list[str]
    """A file's tags, or a track's title."""
    distance: int = 0
    """0 for this version's own, and more for those of another version of the episode."""

    @classmethod
    def of_track(cls, track: SubtitleTrack) -> "SubtitleOffer":
        return cls(track, re.findall(r"\w+", (track.title or "").casefold()))

    @property
    def is_text(self) -> bool:
        return is_subtitle(self.place) if isinstance(self.place, Path) else self.place.is_text

    @property
    def forced(self) -> bool:
        return is_forced(self.words) or (not isinstance(self.place, Path) and self.place.forced)

    @property
    def is_dialogue(self) -> bool:
        return self.is_text and not self.forced

    @property
    def language(self) -> str | None:
        if isinstance(self.place, Path):
            return tagged_language(self.words)
        return self.place.language if language_code(self.place.language) else None

    def may_be_in(self, language: str | None) -> bool:
        return not language or self.language is None or same_language(self.language, language)


def best_first(
    offers: Iterable[SubtitleOffer], wanted: str | None, spoken: str | None = None
) -> list[SubtitleOffer]:
    """In the language that is `wanted` first. The one that is `spoken` only settles ties."""

    def preference(offer: SubtitleOffer) -> tuple[int, ...]:
        place = offer.place
        leading = (
            offer.forced,
            "commentary" in offer.words,
            not offer.may_be_in(wanted),
            offer.distance,
            not same_language(wanted, offer.language),
            isinstance(place, SubtitleTrack),
            isinstance(place, Path) and bool(offer.words),
            not same_language(spoken, offer.language),
        )
        if isinstance(place, SubtitleTrack):
            return *leading, not place.default
        return *leading, len(offer.words), place.suffix.lower() not in _PLAIN_FORMATS

    offers = list(offers)
    return sorted(offers, key=preference) if len(offers) > 1 else offers
