"""A target loudness, as it is typed."""

import re

from ...core.errors import InputError

STANDARDS_LUFS = {"r128": -23.0, "a85": -24.0, "streaming": -14.0}
QUIETEST_LUFS, LOUDEST_LUFS = -40, -9

_DECORATION = re.compile(r"\s|/|^ebu|^atsc|l[uk]fs$")


def target_lufs(typed: float | str) -> float | None:
    """From a number, or the name of a standard. None for `off`."""
    text = _DECORATION.sub("", str(typed).strip().lower()).replace("\N{MINUS SIGN}", "-")
    if text == "off":
        return None
    try:
        lufs = STANDARDS_LUFS.get(text) or float(text.replace(",", "."))
    except ValueError:
        lufs = 0
    if not QUIETEST_LUFS <= lufs <= LOUDEST_LUFS:
        raise InputError(
            f"--loudness is {typed}. Give {', '.join(STANDARDS_LUFS)}, or LUFS from "
            f"{QUIETEST_LUFS} to {LOUDEST_LUFS}, such as -23."
        )
    return lufs
