"""Each clip's sound, with handles, as mono 48 kHz, 24-bit samples inside the AAF."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from ....core.aaf_file import Aaf
from ....core.errors import OutputError
from ....core.spans import Floats
from ....core.timecode import Span, to_frames
from ....edit.cut import Cut
from ....media.seek import read_tracks
from ....media.sound_file import probe_sound, read_chunks
from ...items import Item, card_items, clip_items, music_items
from ...tracks import channel_count
from .mobs import (
    add_mob,
    add_slot,
    find_mob,
    identity,
    original,
    pcm_descriptor,
    sound_slot,
    source_clip,
)

HANDLES_S = 2
LARGEST_BYTES = 2 * 10**9

_SAMPLE_RATE, _BITS = 48000, 24
_BYTES = _BITS // 8
_FULL_SCALE = 2 ** (_BITS - 1)
_ONLY_SLOT = 1
_READ_FRAMES = 600
"""This many frames are whole samples at every usual rate."""


class _Excerpt(NamedTuple):
    """What is embedded of an item's file. The counts are of timeline frames."""

    start_s: Fraction
    head: int
    frames: int
    samples: int


def check_size(cut: Cut) -> None:
    items = [*clip_items(cut.track), *card_items(cut), *music_items(cut)]
    size = _BYTES * sum(
        _excerpt(i, cut.format.rate).samples * channel_count(i.source) for i in items
    )
    if size > LARGEST_BYTES:
        raise OutputError(
            f"{cut.name}: its sound would take {size / 1e9:.1f} GB, and an AAF for Pro Tools holds "
            f"{LARGEST_BYTES / 1e9:.0f} GB. Make a shorter cut, or write a plain .aaf, which links."
        )


class EmbeddedSound:
    """A master clip for each channel of each item, added when the item is first used."""

    def __init__(self, file: Aaf, rate: Fraction) -> None:
        self._file, self._rate = file, rate

    def sound(self, item: Item, channel: int) -> Aaf:
        excerpt = _excerpt(item, self._rate)
        key = f"sound {identity(item)} {excerpt.start_s} {excerpt.frames} {self._rate}"
        if find_mob(self._file, f"master {key} 0") is None:
            self._embed(item, excerpt, key)
        master = find_mob(self._file, f"master {key} {channel}")
        return source_clip(
            self._file, master, _ONLY_SLOT, "sound", excerpt.head, item.record.frames
        )

    def _embed(self, item: Item, excerpt: _Excerpt, key: str) -> None:
        channels = range(channel_count(item.source))
        streams = [self._add_channel(item, excerpt, f"{key} {n}", n) for n in channels]
        for chunk in _samples(item, excerpt):
            for stream, samples in zip(streams, chunk, strict=True):
                stream.write(_pcm(samples))

    def _add_channel(self, item: Item, excerpt: _Excerpt, key: str, channel: int) -> Aaf:
        """Returns the stream for its samples."""
        file, rate, name = self._file, self._rate, f"{item.name} A{channel + 1}"
        descriptor = pcm_descriptor(file, 1, _SAMPLE_RATE, excerpt.samples, _BITS)
        media = add_mob(file, "SourceMob", name, f"file {key}", descriptor)
        tape, on_tape = original(file, item), round(excerpt.start_s * rate)
        taken = source_clip(file, tape, sound_slot(channel), "sound", on_tape, excerpt.frames)
        add_slot(media, taken, rate, channel + 1, _ONLY_SLOT)
        master = add_mob(file, "MasterMob", name, f"master {key}")
        whole = source_clip(file, media, _ONLY_SLOT, "sound", 0, excerpt.frames)
        add_slot(master, whole, rate, 1, _ONLY_SLOT)
        essence = file.create.EssenceData()
        essence.mob_id = media.mob_id
        file.content.essencedata.append(essence)
        return essence.open("w")


def _excerpt(item: Item, rate: Fraction) -> _Excerpt:
    source, span = item.source, item.clip.span
    reach = Span(0, source.frames) if item.kind == "music" else item.clip.extendable
    speed, most = rate / source.rate, to_frames(HANDLES_S, rate)
    head = min(most, int((span.start - reach.start) * speed))
    tail = min(most, int((reach.end - span.end) * speed))
    frames = head + item.record.frames + tail
    start_s = span.start / source.rate - head / rate
    return _Excerpt(start_s, head, frames, ceil(frames / rate * _SAMPLE_RATE))


def _samples(item: Item, excerpt: _Excerpt) -> Iterator[Floats]:
    """Channels by samples, a chunk at a time, with silence where the file has run out."""
    source, left = item.source, excerpt.samples
    if item.kind == "music":  # Decoded from the top, since a seek in an MP3 is not exact.
        first, chunks = 0, read_chunks(probe_sound(source.path), _SAMPLE_RATE)
    else:
        first = int(excerpt.start_s * source.rate)
        end = ceil((excerpt.start_s + Fraction(left, _SAMPLE_RATE)) * source.rate)
        parts = (Span(n, min(n + _READ_FRAMES, end)) for n in range(first, end, _READ_FRAMES))
        tracks = range(len(source.audio))
        chunks = (np.vstack(read_tracks(source, tracks, part, _SAMPLE_RATE)) for part in parts)
    skipped = round((excerpt.start_s - first / source.rate) * _SAMPLE_RATE)
    while left and (chunk := next(chunks, None)) is not None:
        wanted = chunk[:, skipped : skipped + left]
        skipped, left = max(0, skipped - chunk.shape[1]), left - wanted.shape[1]
        yield wanted
    yield np.zeros((channel_count(source), left), np.float32)


def _pcm(samples: Floats) -> bytes:
    whole = np.clip(np.rint(np.nan_to_num(samples) * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1)
    return np.asarray(whole, "<i4").view(np.uint8).reshape(-1, 4)[:, :_BYTES].tobytes()
