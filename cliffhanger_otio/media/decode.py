"""The one pass through a file, which feeds all analysis."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import av
import numpy as np

from ..core.spans import Floats
from .container import open_media, packets, picture_stream
from .picture_decoder import HeldPicture, PictureDecoder
from .scaling import Rgb, Scaler
from .sound_decoder import Losses, SoundDecoder, dialogue_decoders
from .source import Source

THUMB_WIDTH, THUMB_HEIGHT = 48, 27
SAMPLE_RATE = 16000

_SOUND_CHUNK = 10 * SAMPLE_RATE


@dataclass(frozen=True)
class Picture:
    """One frame. They arrive in order, and none is missing."""

    number: int
    thumb: Rgb
    full: av.VideoFrame
    damaged: bool


def decode(
    source: Source, *, picture: bool = True, sound: bool = True, losses: Losses | None = None
) -> Iterator[Picture | Floats]:
    """Every frame, among chunks of the dialogue as mono samples that start at the first picture.

    At the end, the stretches that gave no sound are added to `losses`.
    """
    tracks = dialogue_decoders(
        source if sound else replace(source, dialogue_tracks=()),
        origin_s=source.first_picture_s,
        sample_rate=SAMPLE_RATE,
        channels=1,
    )
    with open_media(source.path) as container:
        pictures = PictureDecoder(picture_stream(container, source), source, rough=True)
        shrink = Scaler(source, (THUMB_WIDTH, THUMB_HEIGHT), samples=3)
        for packet in packets(container, [*tracks, *[source.stream_index] * picture]):
            track = tracks.get(packet.stream_index)
            if track is None:
                yield from _frames(pictures.feed(packet), shrink)
            else:
                track.feed(packet)
                while track.available >= 2 * _SOUND_CHUNK:  # By now the others have caught up.
                    yield _mix(tracks, _SOUND_CHUNK)
        yield from _frames(pictures.finish(), shrink)
        if left := max((track.available for track in tracks.values()), default=0):
            yield _mix(tracks, left)
    if losses is not None:
        losses += (loss for track in tracks.values() for loss in track.losses_s(source.length_s))


def decode_sound(source: Source, *, losses: Losses | None = None) -> Iterator[Floats]:
    items = decode(source, picture=False, losses=losses)
    return (item for item in items if not isinstance(item, Picture))


def _frames(pictures: Iterator[HeldPicture], shrink: Scaler) -> Iterator[Picture]:
    for held in pictures:
        thumb = shrink(held.picture)
        for number in range(*held.span):
            yield Picture(number, thumb, held.picture, held.damaged)


def _mix(tracks: dict[int, SoundDecoder], count: int) -> Floats:
    return np.asarray(np.mean([track.take(count)[0] for track in tracks.values()], axis=0))
