"""Beats that the user gives: a tempo, or a file of times."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from statistics import median

from ...core.errors import InputError
from ...core.files import PathLike, absolute
from ...core.text_files import read_text
from ...core.timecode import Clock, is_timecode

GivenBeats = float | tuple[float, ...] | None
"""Beats a minute, or each beat's seconds, or nothing where they are to be listened for."""

_SLOWEST_BPM, _FASTEST_BPM = 20, 400
_MAX_BYTES = 2_000_000
_TEMPO = re.compile(r"([-+]?\d+(?:[.,]\d+)?) *(bpm)?", re.IGNORECASE)
_TIME = re.compile(r"(?:\d+:){0,2}\d+(?:[.,]\d+)?s?")
_FLOAT = re.compile(r"\d*\.?\d+(?:e[-+]?\d{1,2})?", re.IGNORECASE)
_TENTHS_OF_MILLISECONDS = Clock(Fraction(10_000))
_REMEDY = "Give the seconds of each beat, one a line, or a tempo such as 120bpm."


def read_beats(given: PathLike | None) -> GivenBeats:
    """`none` is a list of no beats."""
    if given is None:
        return None
    typed, path = str(given).strip(), absolute(given)
    if typed.casefold() == "none":
        return ()
    tempo = _TEMPO.fullmatch(typed)
    if not tempo or (not tempo[2] and path.exists()):
        return _times_in(path)
    bpm = float(tempo[1].replace(",", "."))
    if not _SLOWEST_BPM <= bpm <= _FASTEST_BPM:
        raise InputError(f"--beats is {typed}. Give from {_SLOWEST_BPM} to {_FASTEST_BPM}bpm.")
    return bpm


def _times_in(path: Path) -> tuple[float, ...]:
    rows = _rows(read_text(path, max_bytes=_MAX_BYTES))
    if any(is_timecode(cell) for row in rows for cell in row):
        raise InputError(f"{path}: its times count frames, at a rate that it omits. {_REMEDY}")
    if rows and not any(_seconds(cell) is not None for cell in rows[0]):
        rows = rows[1:]  # The columns' names.
    if len(rows) == 1:
        rows = [[cell] for cell in rows[0]]
    columns = [[_seconds(cell) for cell in column] for column in zip(*rows, strict=False)]
    of_times = [[s for s in column if s is not None] for column in columns if None not in column]
    if not of_times:
        place = next((row for row in rows if _seconds(row[0]) is None), None)
        fault = f"{' '.join(place)[:40]!r} is no time" if place else "holds no times"
        raise InputError(f"{path}: {fault}. {_REMEDY}")
    is_numbered = _counts(of_times[0]) and len(of_times) > 1 and _could_be_times(of_times[1])
    times = sorted(set(of_times[is_numbered]))
    if len(times) < 2:
        raise InputError(f"{path}: holds only one time. {_REMEDY}")
    apart = median(later - earlier for earlier, later in pairwise(times))
    if not 60 / _FASTEST_BPM <= apart <= 4 * 60 / _SLOWEST_BPM:
        raise InputError(f"{path}: times {apart:g} apart cannot be beats in seconds. {_REMEDY}")
    return tuple(times)


def _rows(text: str) -> list[list[str]]:
    """The cells of a list, a table, Audacity's labels or a JSON array."""
    lines = [re.sub(r"[\"'\[\]]", "", line).strip(" \t,;") for line in text.splitlines()]
    lines = [line for line in lines if line and not line.startswith(("#", "\\", "//"))]
    fields = [re.split(r"[\s;]+", line) for line in lines]
    commas = [field for row in fields[len(fields) > 1 :] for field in row[:2] if "," in field]
    if all(_TIME.fullmatch(field) for field in commas):  # They are decimal commas.
        return [re.split(r"\s*[\t;]\s*", x) if re.search("[\t;]", x) else x.split() for x in lines]
    return [re.split(r"\s*[\t,;]\s*", line) for line in lines]


def _seconds(cell: str) -> float | None:
    if _FLOAT.fullmatch(cell):
        return round(float(cell), 4)
    try:
        return float(_TENTHS_OF_MILLISECONDS.position(cell) / _TENTHS_OF_MILLISECONDS.rate)
    except ValueError:
        return None


def _counts(values: Sequence[float]) -> bool:
    return values[0] in (0, 1) and all(b - a == 1 for a, b in pairwise(values))


def _could_be_times(values: Sequence[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) and not _counts(values)
