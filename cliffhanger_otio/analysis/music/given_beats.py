"""Beats that the user gives: a tempo, or a file of times."""

import re

from ...core.errors import InputError
from ...core.files import PathLike, absolute
from ...core.text_files import read_text

GivenBeats = float | tuple[float, ...] | None
"""Beats a minute, or each beat's seconds, or nothing where they are to be listened for."""


def read_beats(given: PathLike | None) -> GivenBeats:
    if given is None:
        return None
    if str(given).casefold() == "none":
        return ()
    if tempo := re.fullmatch(r"(\d+(?:\.\d+)?) ?bpm", str(given), re.IGNORECASE):
        return float(tempo[1])
    try:
        return tuple(sorted(set(map(float, read_text(absolute(given)).split()))))
    except ValueError:
        raise InputError(f"{given}: not a list of times. Give seconds, one a line.") from None
