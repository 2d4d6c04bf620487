"""Which of the subtitles beside and inside a video hold its dialogue."""

import re
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...progress import log
from ..companions import (
    companions,
    holds_picks,
    is_forced,
    is_picture_subtitle,
    is_subtitle,
    tagged_language,
    tags,
)
from ..languages import language_code, same_language
from ..source import Source, SubtitleTrack

_PLAIN_FORMATS = (".srt", ".vtt")  # The copies that people correct.


@dataclass(frozen=True, kw_only=True)
class _Offer:
    place: Path | SubtitleTrack
    words: list[str]
    """A file's tags, or a track's title."""
    is_text: bool
    forced: bool

    @property
    def language(self) -> str | None:
        if isinstance(self.place, Path):
            return tagged_language(self.words)
        return self.place.language if language_code(self.place.language) else None


def candidates(source: Source, language: str | None) -> list[Path | SubtitleTrack]:
    """The usable files and tracks, best first. Raises if all are in other languages."""
    if language and not language_code(language):
        raise InputError(f"{language!r} is not a language. Give --language a code such as nl.")
    offers = _offers(source)
    usable = [offer for offer in offers if offer.is_text and not offer.forced]
    if language:
        usable = _in_language(usable, language, source)
    if not usable:
        _name_what_was_skipped(offers, source.path)
    if len(usable) > 1:
        spoken = (
            source.audio[source.dialogue_tracks[0]].language if source.dialogue_tracks else None
        )
        usable.sort(key=lambda offer: _preference(offer, language, spoken))
    return [offer.place for offer in usable]


def _offers(source: Source) -> list[_Offer]:
    offers = []
    for path in companions(source.path):
        words = tags(path, source.path) or []
        if (is_subtitle(path) or is_picture_subtitle(path)) and not holds_picks(path):
            is_text, forced = is_subtitle(path), is_forced(words)
            offers.append(_Offer(place=path, words=words, is_text=is_text, forced=forced))
    for track in source.subtitles:
        words = re.findall(r"\w+", (track.title or "").casefold())
        forced = track.forced or is_forced(words)
        offers.append(_Offer(place=track, words=words, is_text=track.is_text, forced=forced))
    return offers


def _in_language(offers: list[_Offer], language: str, source: Source) -> list[_Offer]:
    fitting = [o for o in offers if o.language is None or same_language(o.language, language)]
    can_be_heard = any(same_language(track.language, language) for track in source.audio)
    if offers and not fitting and not can_be_heard:
        present = sorted({str(language_code(offer.language)) for offer in offers})
        raise InputError(
            f"{source.path}: there are no full subtitles in {language}, only in "
            f"{', '.join(present)}. Choose one with --language, or a file with --subtitles."
        )
    return fitting


def _preference(offer: _Offer, wanted: str | None, spoken: str | None) -> tuple[int, ...]:
    place = offer.place
    leading = (
        "commentary" in offer.words,
        not same_language(wanted, offer.language),
        isinstance(place, SubtitleTrack),
        isinstance(place, Path) and bool(offer.words),
        not same_language(spoken, offer.language),
    )
    if isinstance(place, SubtitleTrack):
        return *leading, not place.default
    return *leading, len(offer.words), place.suffix.lower() not in _PLAIN_FORMATS


def _name_what_was_skipped(offers: list[_Offer], path: Path) -> None:
    if any(not offer.is_text for offer in offers):
        message = "%s: its subtitles are pictures, not text. Give a text file with --subtitles."
        log.warning(message, path.name)
    elif any(offer.forced for offer in offers):
        log.info("%s: skipped its forced subtitles, which hold little of the dialogue.", path.name)
