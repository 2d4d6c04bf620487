"""Telling the user which sound was listened to, and which could not be."""

from collections.abc import Iterable, Sequence

from ...core.omissions import briefly
from ...core.progress import log
from ...core.spans import bridged
from ...core.timecode import to_frames
from ...media.sound_decoder import Losses
from ...media.source import Source
from ..episode import Sound

_ONE_RANGE_WITHIN_S = 1
_INAUDIBLE_DB = -70
_EXPORT_AGAIN = "Export it with PCM or AAC sound."


def report_sound(source: Source, sound: Sound | None, losses: Losses) -> None:
    name = source.path.name
    if sound is None:
        log.warning("%s: %s", name, why_no_sound(source))
        return
    for number in source.undecodable_tracks:
        message = "%s: sound track %d cannot be decoded, so it is neither heard nor cut. %s"
        log.warning(message, name, number, _EXPORT_AGAIN)
    if len(source.audio) > 1 or source.dialogue_channels:
        log.info("%s: listening to %s.", name, _name_dialogue(source))
    if losses:
        message = "%s: the sound is missing or cannot be decoded from %s, and counts as silence. %s"
        log.warning(message, name, name_ranges(source, losses), _EXPORT_AGAIN)
    elif sound.loudness_db.max() < _INAUDIBLE_DB:
        message = "%s: %s is silent throughout. Check the export%s."
        other = ", or name another with --audio-track" if len(source.audio) > 1 else ""
        log.warning(message, name, _name_dialogue(source), other)


def why_no_sound(source: Source) -> str:
    """The cause and the remedy, for a source without a track to listen to."""
    if source.undecodable_tracks:
        return f"the codec of its sound cannot be decoded, so no sound is used. {_EXPORT_AGAIN}"
    if source.path.suffix.lower() == ".mxf":
        return "it has no sound. If it is OP-Atom, which keeps that apart, export OP1a or MOV."
    return "it has no sound. If it should have, export picture and sound as one file."


def name_ranges(source: Source, ranges_s: Iterable[Sequence[float]]) -> str:
    """The first few of some starts and ends in seconds, as timecodes."""
    return briefly(
        " to ".join(source.clock.timecode(to_frames(edge_s, source.rate)) for edge_s in edges)
        for edges in bridged(ranges_s, _ONE_RANGE_WITHIN_S)
    )


def _name_dialogue(source: Source) -> str:
    words = _numbered("sound track", [source.track_number(p) for p in source.dialogue_tracks])
    channels = source.dialogue_channels
    if channels and len(source.dialogue_tracks) == 1:
        words = f"{_numbered('channel', [abs(number) for number in channels])} of {words}"
    return words + (", which are out of phase" if min(channels, default=0) < 0 else "")


def _numbered(noun: str, numbers: list[int]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {' and '.join(map(str, numbers))}"
