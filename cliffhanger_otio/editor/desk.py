"""The open cut, kept in step with its file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from ..api.revise.session import Session, Snapshot
from ..core.cut_file.turns import turn_to_save
from ..core.errors import CliffhangerError
from ..core.files import checksum
from ..edit.revision.notes import Note
from .changes import PageChange, Redo, Undo


class OutdatedError(CliffhangerError):
    """A request was made of a version of the cut that has since been replaced."""


class Desk:
    """A version is the checksum of the file, so it also tells of what other programs saved."""

    def __init__(self, session: Session) -> None:
        self.path, self._session = session.path, session
        self.version = checksum(self.path)
        self.undoable: list[Snapshot] = []
        self.redoable: list[Snapshot] = []
        self._lock = threading.RLock()
        session.episodes  # noqa: B018, to analyse now, where the terminal shows the progress.

    @contextmanager
    def reading(self, version: str | None = None) -> Iterator[Session]:
        """The saved cut, which nothing changes meanwhile. It must be any `version` given."""
        with self._lock:
            self._catch_up()
            if version not in (None, self.version):
                raise OutdatedError(
                    "The cut was changed elsewhere, so that was not done. This is it now."
                )
            yield self._session

    def copy(self, version: str | None = None) -> Session:
        """For long work, or to try something: what is done to it changes nothing here."""
        with self.reading(version) as session:
            return copy(session)

    def change(self, change: PageChange, version: str) -> list[Note]:
        """It is saved before this returns, or else not made."""
        with self.reading(version) as session:
            before, changed = session.snapshot(), copy(session)
            if isinstance(change, Undo | Redo):
                is_undo = isinstance(change, Undo)
                taken, given = (self.undoable, self.redoable)[:: 1 if is_undo else -1]
                if taken:
                    changed.go_back_to(taken[-1])
                    self._save(changed)
                    taken.pop()
                    given.append(before)
                return []
            notes = change.make(changed)
            if changed.snapshot() != before:
                notes += changed.faults_since(session.cut)
                self._save(changed)
                self._remember(before)
            return notes

    def _save(self, session: Session) -> None:
        with turn_to_save():
            session.save()
            self._session, self.version = session, checksum(self.path)

    def _remember(self, snapshot: Snapshot) -> None:
        self.undoable.append(snapshot)
        self.redoable.clear()

    def _catch_up(self) -> None:
        """What another program saved becomes a step that can be undone. A lost file is put back."""
        old = self._session
        if not self.path.exists():
            self._save(old)
        elif (version := checksum(self.path)) != self.version:
            places = {path.parent for path in old.recipe.identities}
            new = Session(self.path, media=sorted(places), device=old.recipe.options.device)
            new.episodes  # noqa: B018
            self._remember(old.snapshot())
            if not {o.source for o in old.recipe.origins} <= {o.source for o in new.recipe.origins}:
                self.undoable.clear()
            self._session, self.version = new, version
