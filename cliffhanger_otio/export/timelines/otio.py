"""OpenTimelineIO, with the metadata from which Resolve and Premiere restore links and channels."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from ...core.timecode import Span
from ...edit.cut import Cut, Format, Marker
from ..items import Item
from ..text import one_line
from ..tracks import TRACK_TYPES, Channels, layers
from .otio_effects import PREMIERE, RESOLVE, picture_effects, sound_effects

# Resolve gives up on a file that holds a schema newer than its own.
_SCHEMA_VERSIONS = {
    **{"Timeline": 1, "Stack": 1, "Track": 1, "Gap": 1},
    **{"Clip": 2, "ExternalReference": 1, "MissingReference": 1, "Marker": 2, "Effect": 1},
}


def write(cut: Cut, path: Path) -> None:
    rate = cut.format.rate
    timeline = schema.Timeline(
        name=one_line(cut.name),
        global_start_time=RationalTime(cut.clock.start_frame, float(rate)),
        metadata={
            RESOLVE: {"Resolve OTIO Meta Version": "1.0"},
            PREMIERE: {"MetadataVersion": "1.0"},
        },
    )
    stack = timeline.tracks
    stack.name = timeline.name  # Premiere names the sequence after the stack.
    stack.metadata[PREMIERE] = _sequence_settings(cut)
    stack.extend(_tracks(cut))
    stack.markers.extend(_marker(marker, rate) for marker in cut.markers)
    path.write_bytes(core.serialize_json_to_string(timeline, _SCHEMA_VERSIONS).encode())


def _sequence_settings(cut: Cut) -> dict[str, Any]:
    shape = cut.format.pixel_aspect
    return {
        "AudioFrameRate": 48000.0,
        "PixelAspectRatio": {
            "denominator": float(shape.denominator),
            "numerator": float(shape.numerator),
        },
        "VideoFrameRate": float(cut.format.rate),
        "VideoResolution": {"height": cut.format.height, "width": cut.format.width},
    }


def _tracks(cut: Cut) -> list[schema.Track]:
    video: list[schema.Track] = []
    audio: list[schema.Track] = []
    shape, first_link = cut.format, 1
    for layer in layers(cut, kept_together=TRACK_TYPES):
        linked = list(enumerate(layer.items, first_link))
        first_link += len(linked)
        if layer.kind != "music":
            name = "Covers" if layer.kind == "cover" else f"Video {len(video) + 1}"
            track = schema.Track(name=name, kind=schema.TrackKind.Video)
            pictures = ((item.record, _picture_clip(item, shape, link)) for link, item in linked)
            video.append(_laid(track, pictures, shape.rate, enabled=layer.enabled))
        for sound in layer.sound:
            name = "Music" if layer.kind == "music" else f"Audio {len(audio) + 1}"
            track = _empty_sound_track(name, sound.channel_count)
            sounds = (
                (item.record, _sound_clip(item, shape, link, sound.clips[position]))
                for position, (link, item) in enumerate(linked)
                if position in sound.clips
            )
            audio.append(_laid(track, sounds, shape.rate, enabled=layer.enabled))
    return video + audio


def _laid(
    track: schema.Track, clips: Iterable[tuple[Span, schema.Clip]], rate: Fraction, *, enabled: bool
) -> schema.Track:
    """The track, with each clip at its record span and gaps between them."""
    track.enabled, end = enabled, 0
    for record, clip in clips:
        if record.start > end:
            track.append(schema.Gap(source_range=_range(Span(0, record.start - end), rate)))
        clip.enabled, end = enabled, record.end
        track.append(clip)
    return track


def _empty_sound_track(name: str, channel_count: int) -> schema.Track:
    kind = TRACK_TYPES[channel_count]
    metadata = {
        RESOLVE: {"Audio Type": kind, "Locked": False, "SoloOn": False},
        PREMIERE: {"AudioChannels": {"ChannelType": kind, "NumberOfChannels": channel_count}},
    }
    return schema.Track(name=name, kind=schema.TrackKind.Audio, metadata=metadata)


def _sound_clip(item: Item, shape: Format, link: int, channels: Channels) -> schema.Clip:
    clip = _clip(item, shape.rate, link)
    clip.effects.extend(sound_effects(item, shape, len(channels.in_file)))
    clip.metadata[RESOLVE]["Channels"] = [
        {"Source Channel ID": channel, "Source Track ID": channels.track}
        for channel in channels.in_track
    ]
    clip.metadata[PREMIERE]["AudioChannels"] = {
        "ChannelType": TRACK_TYPES[len(channels.in_file)],
        "SecondaryAssignments": [{"SecondaryChannelIndex": index} for index in channels.in_file],
    }
    return clip


def _picture_clip(item: Item, shape: Format, link: int) -> schema.Clip:
    clip, reel = _clip(item, shape.rate, link), item.source.reel
    clip.effects.extend(picture_effects(item, shape))
    clip.metadata["cliffhanger"] = {
        "kind": item.kind,
        "id": item.clip.id,
        "rank": item.clip.rank,
        "role": item.clip.role,
        "score": None if item.clip.score is None else float(item.clip.score),
        "text": one_line(item.clip.text),
        "reasons": [one_line(reason) for reason in item.clip.reasons],
        "flags": [one_line(flag) for flag in item.clip.cautions],
        "reel": reel and one_line(reel),
    }
    return clip


def _clip(item: Item, rate: Fraction, link: int) -> schema.Clip:
    source = item.source
    return schema.Clip(
        name=item.name,
        media_reference=_reference(item),
        # With mixed rates, this starts on a frame of the source and lasts whole timeline frames.
        source_range=TimeRange(
            RationalTime(source.clock.start_frame + item.clip.span.start, float(source.rate)),
            RationalTime(item.record.frames, float(rate)),
        ),
        metadata={RESOLVE: {"Link Group ID": link}, PREMIERE: {"LinkID": str(link)}},
    )


def _reference(item: Item) -> core.MediaReference:
    """A placeholder is an offline clip, since an NLE drops a gap at the end of a timeline."""
    source, origin = item.source, item.source.clock.start_frame
    frames = 1 if item.kind == "still" else source.frames  # As Resolve states a still.
    available = _range(Span(origin, origin + frames), source.rate)
    reference = (
        schema.MissingReference(available_range=available)
        if item.kind == "placeholder"
        else schema.ExternalReference(target_url=source.link, available_range=available)
    )
    reference.name = item.name
    return reference


def _marker(marker: Marker, rate: Fraction) -> schema.Marker:
    note = one_line(marker.note)
    return schema.Marker(
        name=one_line(marker.name),
        marked_range=_range(marker.span, rate),
        color=marker.colour.upper(),
        comment=note,
        metadata={RESOLVE: {"Keywords": [], "Note": note}},
    )


def _range(span: Span, rate: Fraction) -> TimeRange:
    return TimeRange(RationalTime(span.start, float(rate)), RationalTime(span.frames, float(rate)))
