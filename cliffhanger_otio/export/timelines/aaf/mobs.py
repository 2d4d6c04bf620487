"""The parts that every AAF is built from. A mob is a clip, a file, a tape or a sequence."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import aaf2

from ....core.aaf_file import Aaf, open_aaf
from ....core.cut_file.identity import content_identity
from ....core.files import check_input
from ....core.timecode import Clock, nominal
from ....media.source import Source
from ...items import Item
from ...text import linked_path, one_line
from ...tracks import channel_count
from ..xml_writing import host_and_path

Kind = Literal["picture", "sound"]

PICTURE_SLOT = 1

_PRODUCT = uuid.UUID("5d0c7a3e-61f4-4b7d-9a52-c3e8f0b41d96")
"""Every lasting identity derives from this, so it must not change."""


@contextmanager
def new_file(path: Path) -> Iterator[Aaf]:
    with open_aaf(path, "w") as file:
        [maker] = file.header["IdentificationList"].value
        maker["CompanyName"].value = maker["ProductName"].value = "cliffhanger"
        maker["ProductID"].value = aaf2.auid.AUID(_PRODUCT)
        yield file


def sound_slot(channel: int) -> int:
    """Channels count from zero, across all of a file's tracks."""
    return PICTURE_SLOT + 1 + channel


def slots_of(source: Source, *, with_sound: bool = True) -> list[tuple[Kind, int, int]]:
    """The kind, slot and track number of its picture and each of its channels."""
    channels = range(channel_count(source) * with_sound)
    sounds: list[tuple[Kind, int, int]] = [("sound", sound_slot(n), n + 1) for n in channels]
    return [("picture", PICTURE_SLOT, 1), *sounds] if source.width else sounds


def is_filmed(item: Item) -> bool:
    """Music, stills and placeholders have no frames or timecode of their own."""
    return item.kind in ("clip", "cover", "card clip")


def identity(item: Item) -> str:
    """The same for a file's content under any name, in any folder."""
    source = item.source
    if item.kind == "placeholder":
        return f"{item.name} {source.frames} {source.rate}"
    check_input(source.path)
    status = source.path.stat()
    content = _content(source.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return content if is_filmed(item) else f"{content} {source.frames} {source.rate}"


@lru_cache(maxsize=64)
def _content(path: Path, *_state: int) -> str:
    return content_identity(path)


def lasting_id(key: str) -> Aaf:
    mob_id = aaf2.mobid.MobID.new()
    mob_id.material = uuid.uuid5(_PRODUCT, key)
    return mob_id


def find_mob(file: Aaf, key: str) -> Aaf:
    return file.content.mobs.get(lasting_id(key), None)


def add_mob(file: Aaf, kind: str, name: str, key: str, descriptor: Aaf = None) -> Aaf:
    mob = file.create.from_name(kind, name)
    mob.mob_id = lasting_id(key)
    if descriptor is not None:
        mob.descriptor = descriptor
    file.content.mobs.append(mob)
    return mob


def add_slot(
    mob: Aaf, segment: Aaf, rate: Fraction, track: int, slot_id: int | None = None, name: str = ""
) -> Aaf:
    slot = mob.create_timeline_slot(rate, slot_id)
    slot.segment, slot.name = segment, name
    slot["PhysicalTrackNumber"].value = track
    return slot


def source_clip(file: Aaf, mob: Aaf, slot_id: int, kind: Kind, start: int, length: int) -> Aaf:
    """With no mob, it is the end of the chain: the original itself."""
    mob_id, slot_id = (None, 0) if mob is None else (mob.mob_id, slot_id)
    return file.create.SourceClip(int(start), int(length), mob_id, slot_id, kind)


def add_timecode(
    file: Aaf, mob: Aaf, clock: Clock, frames: int, slot_id: int | None = None
) -> None:
    timecode = file.create.Timecode(nominal(clock.rate), clock.drop_frame, int(frames))
    timecode.start = clock.start_frame
    add_slot(mob, timecode, clock.rate, 1, slot_id, "TC1")


def described(file: Aaf, kind: str, **properties: object) -> Aaf:
    """A new object. Properties that are None are left out."""
    made = file.create.from_name(kind)
    for name, value in properties.items():
        if value is not None:
            made[name].value = value
    return made


def locators(file: Aaf, item: Item) -> list[Aaf] | None:
    if item.kind == "placeholder":
        return None
    host, path = host_and_path(item.source)
    return [described(file, "NetworkLocator", URLString=f"file://{quote(host)}{quote(path)}")]


def pcm_descriptor(file: Aaf, channels: int, sample_rate: int, samples: int, bits: int) -> Aaf:
    return described(
        file,
        "PCMDescriptor",
        Channels=channels,
        SampleRate=sample_rate,
        AudioSamplingRate=sample_rate,
        QuantizationBits=bits,
        BlockAlign=channels * bits // 8,
        AverageBPS=sample_rate * channels * bits // 8,
        Length=samples,
        ContainerFormat=file.dictionary.lookup_containerdef("AAFKLV"),
    )


def original(file: Aaf, item: Item) -> Aaf:
    """The mob that has the timecode: a video's tape, or else the file as it was imported."""
    source, key = item.source, f"original {identity(item)}"
    if (mob := find_mob(file, key)) is not None:
        return mob
    if is_filmed(item):
        name = one_line(source.reel or "") or one_line(linked_path(source).stem)
        descriptor = described(file, "TapeDescriptor")
    else:
        name = item.name
        descriptor = described(file, "ImportDescriptor", Locator=locators(file, item))
    mob = add_mob(file, "SourceMob", name, key, descriptor)
    for kind, slot_id, track in slots_of(source):
        whole = source_clip(file, None, 0, kind, 0, source.frames)
        add_slot(mob, whole, source.rate, track, slot_id)
    add_timecode(file, mob, source.clock, source.frames, sound_slot(channel_count(source)))
    return mob
