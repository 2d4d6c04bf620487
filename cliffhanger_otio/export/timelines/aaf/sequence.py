"""The one sequence of an AAF: timecode, picture tracks, mono sound tracks and markers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count

from ....core.aaf_file import Aaf
from ....core.progress import log
from ....core.timecode import Span
from ....edit.cut import Cut, Marker
from ...items import Item
from ...text import one_line
from ...tracks import Layer, layers
from .effects import SoundEffects
from .mobs import Kind, add_slot, add_timecode, described

_STEREO = 2
_MARKER_SLOT, _FIRST_TRACK_SLOT = 1000, 1001
"""Clear of the master clips' slots, which OpenTimelineIO would take for a marker's track."""
_AUTHOR = "cliffhanger"
_BRIGHT, _DIM = 0xCCCC, 0x3333


def add_sequence(
    file: Aaf, cut: Cut, picture: Callable[[Item], Aaf], sound: Callable[[Item, int], Aaf]
) -> None:
    """`picture` and `sound` give the clip for an item, or for one of its channels.

    The sequence's identity is new each time, so that a revision replaces nothing in a bin.
    """
    _say_what_is_left_out(cut)
    mob = file.create.CompositionMob(one_line(cut.name))
    mob.usage = "Usage_TopLevel"
    file.content.mobs.append(mob)
    add_timecode(file, mob, cut.clock, cut.frames)
    playing, rate = layers(replace(cut, runners_up=()), kept_together=[_STEREO]), cut.format.rate
    slot_ids = count(_FIRST_TRACK_SLOT)
    for number, layer in enumerate((each for each in playing if each.kind != "music"), 1):
        clips = ((item.record, picture(item)) for item in layer.items)
        name = "Covers" if layer.kind == "cover" else ""
        add_slot(mob, _track(file, "picture", clips, cut), rate, number, next(slot_ids), name)
    tracks = _sound_tracks(file, cut, playing, sound)
    for number, (name, track) in enumerate(tracks, 1):
        add_slot(mob, track, rate, number, next(slot_ids), name)
    if cut.markers:
        _add_markers(file, mob, cut)


def _say_what_is_left_out(cut: Cut) -> None:
    if cut.runners_up:
        log.info("An AAF holds no runners-up.")
    if any(placed.clip.framing for placed in (*cut.track, *cut.cover_track, *cut.card_clips)):
        log.warning("An AAF holds no framing. Write .otio, .xml or .fcpxml for that.")


def _sound_tracks(
    file: Aaf, cut: Cut, playing: list[Layer], sound: Callable[[Item, int], Aaf]
) -> Iterator[tuple[str, Aaf]]:
    """Each with its name. Stereo becomes two tracks, panned to their sides."""
    effects, counts = SoundEffects(file), {"Sync": 0, "Music": 0}
    for layer in playing:
        title = "Music" if layer.kind == "music" else "Sync"
        for group in layer.sound:
            counts[title] += 1
            name = f"{title} {counts[title]}"
            items = [(layer.items[place], channels) for place, channels in group.clips.items()]
            for side in range(group.channel_count):
                clips = (
                    (item.record, effects.levelled(sound(item, used.in_file[side]), item.levels))
                    for item, used in items
                )
                track = _track(file, "sound", clips, cut)
                if group.channel_count == _STEREO:
                    yield f"{name} {'LR'[side]}", effects.panned(track, to_right=bool(side))
                else:
                    yield name, track


def _track(file: Aaf, kind: Kind, clips: Iterable[tuple[Span, Aaf]], cut: Cut) -> Aaf:
    """The clips at their record spans, with filler up to the cut's end."""
    components, end, frames = [], 0, int(cut.frames)
    for record, clip in clips:
        if record.start > end:
            components.append(file.create.Filler(kind, int(record.start - end)))
        components.append(clip)
        end = record.end
    if frames > end:
        components.append(file.create.Filler(kind, int(frames - end)))
    track = file.create.Sequence(kind, frames)
    track.components.value = components
    return track


def _add_markers(file: Aaf, mob: Aaf, cut: Cut) -> None:
    """As Media Composer writes them: on one frame each, and with no length."""
    events = file.create.Sequence("DescriptiveMetadata")
    del events["Length"]
    events.components.value = [_marker(file, marker) for marker in cut.markers]
    placing = {"SlotID": _MARKER_SLOT, "PhysicalTrackNumber": 1, "EditRate": cut.format.rate}
    slot = described(file, "EventMobSlot", Segment=events, **placing)
    del slot["SlotName"]
    mob.slots.append(slot)


def _marker(file: Aaf, marker: Marker) -> Aaf:
    name, note = one_line(marker.name), one_line(marker.note)
    line, _, reasons = note.rpartition(" | ")
    words = filter(None, (name, reasons if name.endswith(line) else note))
    comment = name if name.endswith(note) else " | ".join(words)
    tags = {"COM": comment, "COLOR": marker.colour.title(), "USER": _AUTHOR}
    made = described(
        file,
        "DescriptiveMarker",
        Position=int(marker.span.start),
        Comment=comment,
        DescribedSlots={_FIRST_TRACK_SLOT},
        CommentMarkerUser=_AUTHOR,
        CommentMarkerColor={
            part: _BRIGHT if part == marker.colour else _DIM for part in ("red", "green", "blue")
        },
        CommentMarkerAttributeList=[
            file.create.TaggedValue(f"_ATN_CRM_{tag}", value) for tag, value in tags.items()
        ],
    )
    del made["Length"]
    return made
