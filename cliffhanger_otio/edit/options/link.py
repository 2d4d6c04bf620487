"""What an editor can ask of the links to their media."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.errors import InputError
from ...core.files import PathLike
from .checks import make_tuples


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    """Which file the timeline points to, and under what name."""

    master: PathLike | None = None
    """The file that the analysed proxy stands for, or a folder of such files, by name."""
    remap: Sequence[str] = ()
    """Rules of the form `HERE=THERE`, for the start of a path."""
    reel: str | None = None

    def __post_init__(self) -> None:
        make_tuples(self, "remap")
        if self.reel is not None and not self.reel.strip():
            raise InputError("--reel is empty. Give a name, or leave it out.")
