"""Reads an AAF by the published stored format, over olefile. It shares no code with pyaaf2."""

import struct
import uuid
from fractions import Fraction
from math import log10
from typing import NamedTuple

import numpy as np
import olefile

CLASSES = {
    **{0x09: "Filler", 0x0A: "OperationGroup", 0x0B: "NestedScope", 0x0F: "Sequence"},
    **{0x11: "SourceClip", 0x14: "Timecode", 0x17: "Transition", 0x2E: "Tape", 0x4A: "Import"},
    **{0x35: "Composition", 0x36: "Master", 0x37: "Source", 0x39: "EventSlot", 0x3B: "Slot"},
    **{0x3D: "Constant", 0x3E: "Varying", 0x41: "Marker", 0x44: "Multiple", 0x48: "PCM"},
}
# fmt: off
PROPERTIES = {
    "header": (0x0002, None), "content": (0x3B03, None), "mobs": (0x1901, None),
    "essence": (0x1902, None), "essence_id": (0x2701, None), "data": (0x2702, None),
    "id": (0x4401, None), "name": (0x4402, "text"), "slots": (0x4403, None),
    "descriptor": (0x4701, None), "locators": (0x2F01, None), "url": (0x4001, "text"),
    "sample_rate": (0x3001, "ratio"), "samples": (0x3002, "q"), "bits": (0x3D01, "I"),
    "channels": (0x3D07, "I"), "slot_id": (0x4801, "I"), "slot_name": (0x4802, "text"),
    "segment": (0x4803, None), "track": (0x4804, "I"), "rate": (0x4B01, "ratio"),
    "media": (0x0201, "weak"), "length": (0x0202, "q"), "components": (0x1001, None),
    "source_id": (0x1101, None), "source_slot": (0x1102, "I"), "start": (0x1201, "q"),
    "first_frame": (0x1501, "q"), "fps": (0x1502, "H"), "drop": (0x1503, "?"),
    "operation": (0x0B01, "weak"), "inputs": (0x0B02, None), "parameters": (0x0B03, None),
    "constant": (0x4D01, "ratio"), "points": (0x4E02, None), "value": (0x1A02, "ratio"),
    "time": (0x1A03, "ratio"), "position": (0x0601, "q"), "comment": (0x0602, "text"),
    "scopes": (0x0C01, None),
}
# fmt: on
PICTURE, SOUND, GAIN, PAN = "01030202-0100", "01030202-0200", "9d2ea894-0968", "9d2ea893-0968"
LEGACY = {"6f3c8ce1-6cef": PICTURE, "78e1ebe1-6cef": SOUND}
HARMLESS = "CLSID in OLE header", "transaction_signature_number"
"""An AAF has its signature in the first, and the container's specification allows the second."""
OBJECT, VECTOR, SET, STREAM = 0x22, 0x32, 0x3A, 0x42


def text(data):
    return data.decode("utf-16-le").rstrip("\0")


class Stored:
    """One object, which is one folder of the container."""

    def __init__(self, container, entry):
        self._container, self._entry = container, entry
        self._kids = {kid.name: kid for kid in entry.kids}
        self.kind = CLASSES.get(int(entry.clsid[14:16], 16), entry.clsid)
        stream = self._read("properties")
        end = 4 + 6 * struct.unpack_from("<H", stream, 2)[0]
        self.stored = {}
        for number, form, size in struct.iter_unpack("<HHH", stream[4:end]):
            self.stored[number], end = (form, stream[end : end + size]), end + size

    def __getattr__(self, name):
        number, layout = PROPERTIES[name]
        if number not in self.stored:
            return None
        form, data = self.stored[number]
        if form in (OBJECT, VECTOR, SET):
            return self._objects(form, text(data))
        if form == STREAM:
            return self._read(text(data[1:]))
        if layout == "ratio":
            return Fraction(*struct.unpack("<ii", data[-8:]))
        if layout == "weak":
            key = str(uuid.UUID(bytes_le=data[-16:]))[:13]
            return LEGACY.get(key, key)
        if layout == "text":
            return text(data)
        return struct.unpack(f"<{layout}", data)[0] if layout else data

    def descendants(self):
        yield self
        for kid in self._kids.values():
            if kid.entry_type == olefile.STGTY_STORAGE:
                yield from Stored(self._container, kid).descendants()

    def _read(self, name):
        entry = self._kids[name]
        return self._container._open(entry.isectStart, entry.size).read()

    def _objects(self, form, name):
        if form == OBJECT:
            return Stored(self._container, self._kids[name])
        index = self._read(f"{name} index")
        first, step = (12, 4) if form == VECTOR else (15, 8 + index[14])
        count = struct.unpack_from("<I", index)[0]
        keys = (struct.unpack_from("<I", index, first + n * step)[0] for n in range(count))
        return [Stored(self._container, self._kids[f"{name}{{{key:x}}}"]) for key in keys]


class Played(NamedTuple):
    record: tuple[int, int]
    chain: list
    """The master clip, its file and its original, each with a slot and the seconds into it."""
    levels: list

    @property
    def start_s(self):
        return self.chain[0][2]

    @property
    def timecode_s(self):
        mob, _, seconds = self.chain[-1]
        slot = timecode_slot(mob)
        return slot.segment.first_frame / slot.rate + seconds


def timecode_slot(mob):
    return next(slot for slot in mob.slots if slot.segment.kind == "Timecode")


class Document:
    def __init__(self, path):
        container = olefile.OleFileIO(path.read_bytes())
        issues = (issue for _, issue in container.parsing_issues)
        self.faults = [issue for issue in issues if not any(part in issue for part in HARMLESS)]
        content = Stored(container, container.root).header.content
        self.mobs = {mob.id: mob for mob in content.mobs}
        self.essence = {each.essence_id: each for each in content.essence or ()}

    def all(self, kind):
        return [mob for mob in self.mobs.values() if mob.kind == kind]

    @property
    def sequence(self):
        [only] = self.all("Composition")
        return only

    def slots(self, media):
        return [slot for slot in self.sequence.slots if slot.segment.media == media]

    def tracks(self, media):
        return [list(self._played(slot)) for slot in self.slots(media)]

    @property
    def markers(self):
        slots = [slot for slot in self.sequence.slots if slot.kind == "EventSlot"]
        return [marker for slot in slots for marker in slot.segment.components]

    def samples(self, played):
        """All that is embedded for a clip, handles included."""
        data = np.frombuffer(self.essence[played.chain[1][0].id].data, np.uint8).reshape(-1, 3)
        return np.pad(data, ((0, 0), (1, 0))).view("<i4")[:, 0] / 2**31

    def _played(self, slot):
        track, position = slot.segment, 0
        [track] = track.inputs or track.scopes or [track]
        for part in track.components:
            record, levels = (position, position := position + part.length), []
            if part.operation == GAIN:
                [gain], [part] = part.parameters, part.inputs
                keys = [(p.time, p.value) for p in gain.points or ()] or [(0, gain.constant)]
                levels = [(time * part.length, round(20 * log10(a), 2)) for time, a in keys]
            if part.kind == "SourceClip":
                yield Played(record, list(self._chain(part, slot.rate, 0)), levels)
        assert position == track.length

    def _chain(self, clip, rate, seconds):
        if any(clip.source_id):
            mob, seconds = self.mobs[clip.source_id], seconds + clip.start / rate
            [slot] = (slot for slot in mob.slots if slot.slot_id == clip.source_slot)
            assert slot.segment.media == clip.media
            yield mob, slot, seconds
            yield from self._chain(slot.segment, slot.rate, seconds)
