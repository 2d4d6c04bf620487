"""What a revision tells the editor."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.timecode import Span, nominal
from ..candidates.segment import UNSUBTITLED
from ..cut import Clip, Cut

_QUOTED = 60


class Note(NamedTuple):
    text: str
    is_warning: bool = False


def quoted(clip: Clip) -> str:
    """Its id, and enough of its words to know it by."""
    words = clip.text if len(clip.text) <= _QUOTED else clip.text[: _QUOTED - 3].rstrip() + "..."
    lacking = "subtitle" if UNSUBTITLED in clip.flags else "dialogue"
    return f'{clip.id} "{words}"' if words else f"{clip.id} (no {lacking})"


def frames_text(count: int) -> str:
    return f"{abs(count)} frame{'s' * (abs(count) != 1)}"


def moved_edges(before: Span, clip: Clip) -> str:
    """Such as `starts 3 frames earlier, at 01:00:04:07`."""
    return ", and ".join(
        f"{verb} {frames_text(new - old)} {'later' if new > old else 'earlier'}, "
        f"at {clip.source.clock.timecode(new)}"
        for verb, old, new in zip(("starts", "ends"), before, clip.span, strict=True)
        if new != old
    )


def warnings_of(
    clip: Clip, before: Clip | None = None, *, is_asked_for: bool = True
) -> Iterator[Note]:
    """Of what a draft would have kept out."""
    known = _guarded(before) if before else []
    if held := [name for name in _guarded(clip) if name not in known]:
        outcome = "It is used, as you asked." if is_asked_for else "Check it."
        yield Note(f"{clip.id} holds {' and '.join(held)}. {outcome}", True)
    if before and (lost := len(before.covers) - len(clip.covers)):
        yield Note(f"{clip.id} lost {lost} of its covers, which the trim cut off.", True)


def off_slot(cut: Cut, excess: int, slot_s: float, *, was_tried: bool) -> Note:
    seconds = abs(excess) / nominal(cut.format.rate)
    how, remedy = ("long", "Drop or trim") if excess > 0 else ("short", "Add or lengthen")
    cause = ", which its unlocked edges cannot make up" * was_tried
    unlock = ", or unlock one" * any(clip.locked for clip in cut.clips)
    return Note(
        f"The cut is {frames_text(excess)} {how} ({seconds:.1f} s) for its {slot_s:g} s slot"
        f"{cause}. {remedy} a clip{unlock}.",
        True,
    )


def _guarded(clip: Clip) -> list[str]:
    return ["a spoiler"] * clip.spoiler + list(clip.flags)
