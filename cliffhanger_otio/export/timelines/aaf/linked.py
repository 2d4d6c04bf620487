"""Master clips that point to files outside the AAF, as Media Composer's own links do."""

from fractions import Fraction

from aaf2.ama import MediaContainerGUID
from aaf2.video import compression_ids

from ....core.aaf_file import Aaf
from ...items import Item
from ...text import linked_path
from .mobs import (
    PICTURE_SLOT,
    Kind,
    add_mob,
    add_slot,
    described,
    find_mob,
    identity,
    locators,
    original,
    pcm_descriptor,
    slots_of,
    sound_slot,
    source_clip,
)

_LINKING_PLUG_INS = ("WaveAiff", "MXF", "AVCHD")
"""Any other kind of file is opened by Avid's generic one."""
_NOMINAL_BITS = 24


class LinkedMedia:
    """One master clip for each file, added when it is first used."""

    def __init__(self, file: Aaf, rate: Fraction, *, with_sound: bool) -> None:
        self._file, self._rate, self._with_sound = file, rate, with_sound

    def picture(self, item: Item) -> Aaf:
        return self._clip(item, "picture", PICTURE_SLOT)

    def sound(self, item: Item, channel: int) -> Aaf:
        return self._clip(item, "sound", sound_slot(channel))

    def _clip(self, item: Item, kind: Kind, slot_id: int) -> Aaf:
        """Its start counts the sequence's frames, whatever the rate of its source."""
        speed, length = self._rate / item.source.rate, item.record.frames
        last = max(0, int(item.source.frames * speed) - length)
        start = min(round(item.clip.span.start * speed), last)
        return source_clip(self._file, self._master(item), slot_id, kind, start, length)

    def _master(self, item: Item) -> Aaf:
        file, source = self._file, item.source
        # A master without its sound must never take the place of the whole one in a bin.
        key = f"{'whole' if self._with_sound else 'picture'} {identity(item)}"
        if (master := find_mob(file, f"master {key}")) is not None:
            return master
        tape = original(file, item)
        media = add_mob(file, "SourceMob", item.name, f"file {key}", self._descriptor(item))
        master = add_mob(file, "MasterMob", item.name, f"master {key}")
        for mob, beneath in ((media, tape), (master, media)):
            for kind, slot_id, track in slots_of(source, with_sound=self._with_sound):
                whole = source_clip(file, beneath, slot_id, kind, 0, source.frames)
                add_slot(mob, whole, source.rate, track, slot_id)
        return master

    def _descriptor(self, item: Item) -> Aaf:
        file, source = self._file, item.source
        parts = [self._picture_descriptor(item)] if source.width else []
        for track in source.audio if self._with_sound else ():
            samples = round(source.length_s * track.sample_rate)
            parts += [
                pcm_descriptor(file, track.channels, track.sample_rate, samples, _NOMINAL_BITS)
            ]
        whole = parts[0]
        if len(parts) > 1:
            for part in parts:
                part["Locator"].value = locators(file, item)
            timing = {"SampleRate": source.rate, "Length": source.frames}
            whole = described(file, "MultipleDescriptor", FileDescriptors=parts, **timing)
        if links := locators(file, item):
            whole["Locator"].value = links
            whole["MediaContainerGUID"].value = _plug_in(linked_path(source).suffix.lower())
        return whole

    def _picture_descriptor(self, item: Item) -> Aaf:
        """The codec is left for the NLE to find in the file."""
        source = item.source
        return described(
            self._file,
            "CDCIDescriptor",
            SampleRate=source.rate,
            Length=source.frames,
            StoredWidth=source.width,
            StoredHeight=source.height,
            ImageAspectRatio=source.width * source.pixel_aspect / source.height,
            FrameLayout="FullFrame" if source.field_order == "progressive" else "MixedFields",
            VideoLineMap=[0, 0],
            ComponentWidth=8,
            HorizontalSubsampling=2,
            Compression=compression_ids["CompressedPicture"],
            ContainerFormat=self._file.dictionary.lookup_containerdef("AAFKLV"),
        )


def _plug_in(suffix: str) -> Aaf:
    name = next((n for n in _LINKING_PLUG_INS if suffix in MediaContainerGUID[n][1]), "Generic")
    return MediaContainerGUID[name][0]
