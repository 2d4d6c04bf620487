"""What an editor can ask to have added to a cut."""

from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.files import PathLike, absolute
from .checks import check_choice, make_tuples
from .framing import ASPECTS, corrections
from .loudness import target_lufs


@dataclass(frozen=True, kw_only=True)
class FinishOptions:
    music: PathLike | None = None
    beats: PathLike | None = None
    """A file of times, a tempo such as `120bpm`, or `none`. By default they are listened for."""
    end_board: float | str | None = None
    """Timecode seconds, or a timecode. By default, the length of a clip given for the board."""
    end_board_name: str | None = None
    end_board_file: PathLike | None = None
    """A still or a clip. With none, the board is a placeholder."""
    aspect: str | None = None
    """`9:16`, `1:1` or `4:5`, or `source` to go back to the whole picture."""
    frame: tuple[str, ...] = ()
    """Corrections to the framing, each as `ID=left`, `centre`, `right`, `0.35` or `auto`."""
    loudness: float | str | None = None
    """LUFS, or `r128`, `a85` or `streaming`. With `off`, a revised cut loses its gains."""
    captions: bool | None = None
    """Burn them into an .mp4. With None, this and the next three stay as a revised cut has them."""
    caption_font: PathLike | None = None
    burn_timecode: bool | None = None
    full_size: bool | None = None

    def __post_init__(self) -> None:
        make_tuples(self, "frame")
        corrections(self.frame)
        check_choice("--aspect", self.aspect, (None, *ASPECTS))
        for option, value in self.given.items():
            if isinstance(value, str) and not value.strip():
                raise InputError(f"{option} is empty. Give it a value, or leave it out.")
        if self.loudness is not None:
            target_lufs(self.loudness)
        if self.beats is not None and self.music is None:
            raise InputError("--beats has no effect without music. Add --music, or leave it out.")
        if self.end_board_name is not None and not self.has_board:
            raise InputError("--end-board-name needs a board. Add --end-board with its seconds.")

    @property
    def has_board(self) -> bool:
        return self.end_board is not None or self.end_board_file is not None

    @property
    def linked_files(self) -> list[Path]:
        """Those that a timeline points to."""
        return [absolute(path) for path in (self.music, self.end_board_file) if path]

    @property
    def given(self) -> dict[str, object]:
        """What is set, under its name on the command line."""
        named = {f"--{name.replace('_', '-')}": value for name, value in vars(self).items()}
        return {option: v for option, v in named.items() if v not in (None, ()) and v is not False}
