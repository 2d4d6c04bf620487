"""The changes that the page can ask for, each made by the function that `revise` calls."""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Annotated

from msgspec import Meta, Struct

from ..api.revise import Session
from ..core.cut_file.schema import Frame
from ..core.errors import InputError
from ..core.timecode import Span
from ..edit.held_cues import cues_starting_in
from ..edit.revision.notes import Note, quoted
from .media import media_key

Lines = Annotated[int, Meta(ge=-100, le=100)]


class Offered(Struct, frozen=True, rename="camel"):
    """For the cut: what an id names, if a clip can be cut there, or else frames."""

    media: str
    start: Frame
    end: Frame
    id: str | None = None
    is_speech: bool = False
    """The frames are those of subtitles, and want clean edges."""

    def wanted(self, session: Session) -> str | tuple[Span, int]:
        """As `Session.swap` takes it."""
        keys = [media_key(origin.source) for origin in session.recipe.origins]
        if self.media not in keys:
            raise InputError("That episode is no longer one of the cut's. Reload the page.")
        episode, span = keys.index(self.media), Span(self.start, self.end)
        rushes = session.episodes[episode]
        if not span.start < span.end <= rushes.episode.frames:
            raise InputError(f"Those marks are not inside {rushes.episode.path.name}.")
        if self.id and (self.holder(session) or _can_add(self.id, session)):
            return self.id
        cues = self.is_speech and cues_starting_in(rushes.episode, span)
        return rushes.around(cues) if cues else span, episode

    def holder(self, session: Session) -> str | None:
        """The id of the clip in the cut that has it already."""
        with suppress(InputError):
            return self.id and session.clip(self.id).id
        return None


def _can_add(name: str, session: Session) -> bool:
    with suppress(InputError):
        return bool(copy(session).add(name))
    return False


class Asked(Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    """Places count from 0."""


class AddClip(Asked, frozen=True, tag="add"):
    offer: Offered
    place: int

    def make(self, session: Session) -> list[Note]:
        wanted, place = self.offer.wanted(session), self.place + 1
        if isinstance(wanted, str):
            return session.add(wanted, place)
        return session.add_range(*wanted, place)


class SwapClip(Asked, frozen=True, tag="swap"):
    clip: str
    offer: Offered

    def make(self, session: Session) -> list[Note]:
        return session.swap(self.clip, self.offer.wanted(session))


class DropClip(Asked, frozen=True, tag="drop"):
    clip: str

    def make(self, session: Session) -> list[Note]:
        return session.drop(self.clip)


class MoveClip(Asked, frozen=True, tag="move"):
    clip: str
    place: int

    def make(self, session: Session) -> list[Note]:
        return session.move(self.clip, self.place + 1)


class TrimClip(Asked, frozen=True, tag="trim"):
    clip: str
    start: Frame
    end: Frame

    def make(self, session: Session) -> list[Note]:
        return session.trim(self.clip, Span(self.start, self.end))


class TrimLines(Asked, frozen=True, tag="trimLines"):
    clip: str
    start: Lines = 0
    end: Lines = 0

    def make(self, session: Session) -> list[Note]:
        return session.trim_lines(self.clip, start=self.start, end=self.end)


class LockClip(Asked, frozen=True, tag="lock"):
    clip: str
    locked: bool

    def make(self, session: Session) -> list[Note]:
        return session.lock(self.clip, self.locked)


class Uncover(Asked, frozen=True, tag="uncover"):
    clip: str

    def make(self, session: Session) -> list[Note]:
        named = session.clip(self.clip)
        clips = (replace(c, covers=()) if c is named else c for c in session.cut.clips)
        session.cut = replace(session.cut, clips=tuple(clips))
        return [Note(f"{quoted(named)} shows its own picture.")]


class FitSlot(Asked, frozen=True, tag="fit"):
    duration: float | None = None
    """A new slot, in seconds."""

    def make(self, session: Session) -> list[Note]:
        return session.fit() if self.duration is None else session.set_duration(self.duration)


class Undo(Asked, frozen=True, tag="undo"):
    pass


class Redo(Asked, frozen=True, tag="redo"):
    pass


PageChange = (
    (AddClip | SwapClip | DropClip | MoveClip | TrimClip | TrimLines | LockClip | Uncover | FitSlot)
    | Undo
    | Redo
)
