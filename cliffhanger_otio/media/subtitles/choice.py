"""Which of the subtitles beside and inside a video hold its dialogue."""

from pathlib import Path

from ...core.errors import InputError
from ...core.languages import language_code, same_language
from ...core.progress import log
from ..folders.companions import similar_subtitles, subtitle_offers
from ..folders.offers import SubtitleOffer, best_first
from ..source import Source, SubtitleTrack


def candidates(source: Source, language: str | None) -> list[Path | SubtitleTrack]:
    """The usable files and tracks, best first. Raises if all are in other languages."""
    offers = [*subtitle_offers(source.path), *map(SubtitleOffer.of_track, source.subtitles)]
    usable = [offer for offer in offers if offer.is_dialogue]
    if language:
        usable = _in_language(usable, language, source)
    if not usable:
        _name_what_was_skipped(offers, source.path)
    return [offer.place for offer in best_first(usable, language, spoken_language(source))]


def subtitle_file(episode: Path, language: str | None, spoken: str | None) -> Path | None:
    """The best of an episode's subtitle files, without opening its video."""
    usable = (o for o in subtitle_offers(episode) if o.is_dialogue and o.may_be_in(language))
    places = (offer.place for offer in best_first(usable, language, spoken))
    return next((place for place in places if isinstance(place, Path)), None)


def spoken_language(source: Source) -> str | None:
    return source.audio[source.dialogue_tracks[0]].language if source.dialogue_tracks else None


def _in_language(offers: list[SubtitleOffer], language: str, source: Source) -> list[SubtitleOffer]:
    fitting = [o for o in offers if o.may_be_in(language)]
    can_be_heard = any(same_language(track.language, language) for track in source.audio)
    if offers and not fitting and not can_be_heard:
        present = sorted({str(language_code(offer.language)) for offer in offers})
        raise InputError(
            f"{source.path}: there are no full subtitles in {language}, only in "
            f"{', '.join(present)}. Choose one with --language, or a file with --subtitles."
        )
    return fitting


def _name_what_was_skipped(offers: list[SubtitleOffer], path: Path) -> None:
    if any(not offer.is_text for offer in offers):
        message = "%s: its subtitles are pictures, not text. Give a text file with --subtitles."
        log.warning(message, path.name)
    elif any(offer.forced for offer in offers):
        log.info("%s: skipped its forced subtitles, which hold little of the dialogue.", path.name)
    elif similar := similar_subtitles(path):
        message = "%s: %s is not used, as it may be another episode's. If not, give --subtitles."
        log.warning(message, path.name, similar[0].name)
