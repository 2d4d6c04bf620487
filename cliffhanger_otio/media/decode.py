"""The one pass through a file, which feeds all analysis."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.spans import Floats
from .container import open_media, packets, picture_stream
from .skimming import Picture, Skimmer
from .sound_decoder import Losses, SoundDecoder, dialogue_decoders
from .source import Source

SAMPLE_RATE = 16000

_SOUND_CHUNK = 10 * SAMPLE_RATE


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
        pictures = Skimmer(picture_stream(container, source), source)
        for packet in packets(container, [*tracks, *[source.stream_index] * picture]):
            track = tracks.get(packet.stream_index)
            if track is None:
                yield from pictures.feed(packet)
            else:
                track.feed(packet)
                while track.available >= 2 * _SOUND_CHUNK:  # By now the others have caught up.
                    yield _mix(tracks, _SOUND_CHUNK)
        yield from pictures.finish()
        if left := max((track.available for track in tracks.values()), default=0):
            yield _mix(tracks, left)
    if losses is not None:
        losses += (loss for track in tracks.values() for loss in track.losses_s(source.length_s))


def decode_sound(source: Source, *, losses: Losses | None = None) -> Iterator[Floats]:
    items = decode(source, picture=False, losses=losses)
    return (item for item in items if not isinstance(item, Picture))


def _mix(tracks: dict[int, SoundDecoder], count: int) -> Floats:
    return np.asarray(np.mean([track.take(count)[0] for track in tracks.values()], axis=0))
