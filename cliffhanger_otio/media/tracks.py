"""A file's sound and subtitle tracks, and which of them its tags allow to be the dialogue."""

import re
from collections.abc import Sequence
from pathlib import Path

import av
from av.stream import Disposition, Stream

from ..core.errors import InputError
from ..core.languages import same_language
from .container import first_tag
from .source import AudioTrack, SubtitleTrack

_ASIDE = Disposition.comment | Disposition.visual_impaired | Disposition.clean_effects
_ASIDE_TITLE = re.compile(r"comment|descri|\bm\s*(&|\+|and)\s*e\b|music|effects", re.IGNORECASE)


def _title(stream: Stream) -> str | None:
    return first_tag([stream.metadata], "title", "name")


def _language(stream: Stream) -> str | None:
    language = first_tag([stream.metadata], "language")
    return None if language == "und" else language


def describe_audio(stream: av.AudioStream) -> AudioTrack:
    return AudioTrack(
        stream_index=stream.index,
        channels=stream.codec_context.channels or 1,
        sample_rate=stream.codec_context.sample_rate or 48000,
        language=_language(stream),
        title=_title(stream),
    )


def describe_subtitle(stream: Stream) -> SubtitleTrack:
    codec = stream.codec_context.codec if stream.codec_context else None
    return SubtitleTrack(
        stream_index=stream.index,
        codec=codec.name if codec else "unknown",
        is_text=bool(codec and codec.text_sub),
        language=_language(stream),
        title=_title(stream),
        forced=bool(stream.disposition & Disposition.forced),
        default=bool(stream.disposition & Disposition.default),
    )


def named_track(tracks: Sequence[av.AudioStream], number: int, path: Path) -> av.AudioStream:
    if not 1 <= number <= len(tracks):
        remedy = f"Choose from 1 to {len(tracks)}." if tracks else "It has no sound."
        raise InputError(f"{path}: there is no sound track {number}. {remedy}")
    if not tracks[number - 1].codec_context:
        raise InputError(
            f"{path}: the codec of sound track {number} cannot be decoded. Export it as PCM or AAC."
        )
    return tracks[number - 1]


def dialogue_candidates(audio: list[av.AudioStream], language: str | None) -> tuple[int, ...]:
    def objections(stream: av.AudioStream) -> tuple[bool, bool]:
        spoken = _language(stream)
        return (
            bool(stream.disposition & _ASIDE or _ASIDE_TITLE.search(_title(stream) or "")),
            bool(language and not (spoken and same_language(language, spoken))),
        )

    fewest = min(map(objections, audio), default=None)
    candidates = [index for index, stream in enumerate(audio) if objections(stream) == fewest]
    return tuple(sorted(candidates, key=lambda i: not audio[i].disposition & Disposition.default))
