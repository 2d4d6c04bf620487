"""OpenTimelineIO, with the metadata from which Resolve and Premiere restore links and channels."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from opentimelineio import core, schema
from opentimelineio.opentime import RationalTime, TimeRange

from ...core.timecode import Span
from ...edit.cut import Cut, Marker, Placed
from ..text import file_name, one_line
from ..tracks import TRACK_TYPES, Channels, Layer, SoundTrack, layers

_RESOLVE = "Resolve_OTIO"
_PREMIERE = "PremierePro_OTIO"
# Resolve gives up on a file that holds a schema newer than its own.
_SCHEMA_VERSIONS = {
    **{"Timeline": 1, "Stack": 1, "Track": 1, "Gap": 1},
    **{"Clip": 2, "ExternalReference": 1, "Marker": 2},
}


def write(cut: Cut, path: Path) -> None:
    rate = cut.format.rate
    timeline = schema.Timeline(
        name=one_line(cut.name),
        global_start_time=RationalTime(cut.clock.start_frame, float(rate)),
        metadata={
            _RESOLVE: {"Resolve OTIO Meta Version": "1.0"},
            _PREMIERE: {"MetadataVersion": "1.0"},
        },
    )
    stack = timeline.tracks
    stack.name = timeline.name  # Premiere names the sequence after the stack.
    stack.metadata[_PREMIERE] = _sequence_settings(cut)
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
    rate, first_link = cut.format.rate, 1
    for layer in layers(cut, kept_together=TRACK_TYPES):
        track = schema.Track(name=f"Video {len(video) + 1}", kind=schema.TrackKind.Video)
        track.enabled = layer.enabled
        for link, placed in enumerate(layer.pictures, first_link):
            track.append(_picture_clip(placed, rate, link=link, enabled=layer.enabled))
        video.append(track)
        for sound in layer.sound:
            track = _empty_sound_track(f"Audio {len(audio) + 1}", sound.channel_count)
            track.enabled = layer.enabled
            track.extend(_sound_items(layer, sound, rate, first_link))
            audio.append(track)
        first_link += len(layer.pictures)
    return video + audio


def _empty_sound_track(name: str, channel_count: int) -> schema.Track:
    kind = TRACK_TYPES[channel_count]
    metadata = {
        _RESOLVE: {"Audio Type": kind, "Locked": False, "SoloOn": False},
        _PREMIERE: {"AudioChannels": {"ChannelType": kind, "NumberOfChannels": channel_count}},
    }
    return schema.Track(name=name, kind=schema.TrackKind.Audio, metadata=metadata)


def _sound_items(
    layer: Layer, sound: SoundTrack, rate: Fraction, first_link: int
) -> Iterator[core.Item]:
    for position, placed in enumerate(layer.pictures):
        if position in sound.clips:
            clip = _clip(placed, rate, link=first_link + position, enabled=layer.enabled)
            _route(clip, sound.clips[position])
            yield clip
        else:
            yield schema.Gap(source_range=_range(Span(0, placed.record.frames), rate))


def _route(clip: schema.Clip, channels: Channels) -> None:
    clip.metadata[_RESOLVE]["Channels"] = [
        {"Source Channel ID": channel, "Source Track ID": channels.track}
        for channel in channels.in_track
    ]
    clip.metadata[_PREMIERE]["AudioChannels"] = {
        "ChannelType": TRACK_TYPES[len(channels.in_file)],
        "SecondaryAssignments": [{"SecondaryChannelIndex": index} for index in channels.in_file],
    }


def _picture_clip(placed: Placed, rate: Fraction, *, link: int, enabled: bool) -> schema.Clip:
    clip = _clip(placed, rate, link=link, enabled=enabled)
    reel = placed.clip.source.reel
    clip.metadata["cliffhanger"] = {
        "id": placed.clip.id,
        "rank": placed.clip.rank,
        "score": None if placed.clip.score is None else float(placed.clip.score),
        "text": one_line(placed.clip.text),
        "reasons": [one_line(reason) for reason in placed.clip.reasons],
        "reel": reel and one_line(reel),
    }
    return clip


def _clip(placed: Placed, rate: Fraction, *, link: int, enabled: bool) -> schema.Clip:
    source = placed.clip.source
    origin = source.clock.start_frame
    reference = schema.ExternalReference(
        target_url=source.link,
        available_range=_range(Span(origin, origin + source.frames), source.rate),
    )
    reference.name = file_name(source)
    clip = schema.Clip(
        name=reference.name,
        media_reference=reference,
        # With mixed rates, this starts on a frame of the source and lasts whole timeline frames.
        source_range=TimeRange(
            RationalTime(origin + placed.clip.span.start, float(source.rate)),
            RationalTime(placed.record.frames, float(rate)),
        ),
        metadata={_RESOLVE: {"Link Group ID": link}, _PREMIERE: {"LinkID": str(link)}},
    )
    clip.enabled = enabled
    return clip


def _marker(marker: Marker, rate: Fraction) -> schema.Marker:
    note = one_line(marker.note)
    return schema.Marker(
        name=one_line(marker.name),
        marked_range=_range(marker.span, rate),
        color=marker.colour.upper(),
        comment=note,
        metadata={_RESOLVE: {"Keywords": [], "Note": note}},
    )


def _range(span: Span, rate: Fraction) -> TimeRange:
    return TimeRange(RationalTime(span.start, float(rate)), RationalTime(span.frames, float(rate)))
