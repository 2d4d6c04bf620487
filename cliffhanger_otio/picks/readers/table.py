"""Picks as a CSV table, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...analysis.episode import Episode
from ...core.omissions import briefly
from ...core.progress import log
from ...core.text_files import read_text
from ...core.timecode import Span, to_frames
from .events import Event
from .naming import names_an_episode

_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
_COLUMNS = (
    ("starts", "ends"),
    ("startframe", "endframe"),
    ("sourcein", "sourceout"),
    ("start", "end"),
    ("startseconds", "endseconds"),
    ("starttime", "endtime"),
    ("starttc", "endtc"),
    ("tcin", "tcout"),
    ("in", "out"),
)
_TIME_OR_ERROR = re.compile(r"[-+.,]?\d|#[A-Z#]{2}|#N/A")
_SOURCE_COLUMNS = ("source", "sourcefile", "file", "filename", "episode")
_FILE_NAME = re.compile(r"\.[^\W\d]\w{1,3}$")
_GROUPED = {
    ".": re.compile(r"(\d+|[1-9]\d{0,2}([, '’]\d{3})+|)(\.\d+)?([eE][-+]?\d{1,2})?"),
    ",": re.compile(r"(\d+|[1-9]\d{0,2}([. '’]\d{3})+|)(,\d+)?([eE][-+]?\d{1,2})?"),
}


class _Row(NamedTuple):
    line: int
    times: list[str]
    source: str
    is_note: bool = False


def read_table(path: Path, episode: Episode) -> list[Event]:
    try:
        delimiter, columns, rows = _rows(unicodedata.normalize("NFKC", read_text(path)))
    except csv.Error as error:
        raise ValueError(f"cannot be read as CSV ({error}). Save it again as CSV.") from error
    if notes := briefly(str(row.line) for row in rows if row.is_note):
        log.warning("%s: these lines hold no times, and are not counted: %s.", path.name, notes)
    rows = [row for row in rows if not row.is_note]
    # A table keeps to one decimal mark. Where 1,250 could be either, the delimiter tells which.
    numbers = [time for row in rows for time in row.times if ":" not in time]
    fitting = [mark for mark in ".," if all(map(_GROUPED[mark].fullmatch, numbers))]
    mark = fitting[0] if len(fitting) == 1 else _usual_mark(delimiter, numbers, episode)
    in_frames = columns == ("startframe", "endframe")
    events = [_event(row, mark, episode, in_frames=in_frames) for row in rows]
    # A column of sources may hold the editor's own words, which name no file.
    if any(_FILE_NAME.search(row.source) for row in rows) or names_an_episode(events, episode):
        return events
    return [replace(event, file="") for event in events]


def _usual_mark(delimiter: str, numbers: list[str], episode: Episode) -> str:
    """The decimal mark of a table whose numbers do not settle it."""
    used = "," if any("," in number for number in numbers) else "."
    marked = [number for number in numbers if used in number]
    other = "," if used == "." else "."
    if not marked or not all(map(_GROUPED[other].fullmatch, numbers)):
        return used
    as_thousands = max(_seconds(number, other) for number in marked)
    suits_delimiter = (used, delimiter) in ((".", ","), (",", ";"))
    if suits_delimiter or to_frames(as_thousands, episode.rate) > episode.frames:
        return used
    raise ValueError(
        f"{marked[0]!r} could be {_seconds(marked[0], used):g} or {_seconds(marked[0], other):g} "
        "seconds. Save the times with two decimals and no thousands separator."
    )


def _rows(text: str) -> tuple[str, tuple[str, str], list[_Row]]:
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for _, cells in zip(range(_HEADER_WITHIN_ROWS), reader, strict=False):
            header = list(map(_key, cells))
            columns = next((pair for pair in _COLUMNS if set(pair) <= set(header)), None)
            if columns:
                found = (_row(reader.line_num, row, header, columns) for row in reader)
                return delimiter, columns, [row for row in found if row]
    raise ValueError("has no columns named start_s and end_s. Put those names above the times.")


def _row(line: int, cells: list[str], header: list[str], columns: tuple[str, str]) -> _Row | None:
    """None for an empty row, a comment, or the header again."""
    named = dict(zip(header, (" ".join(cell.split()) for cell in cells), strict=False))
    times = [named.get(column, "").lstrip("'=").strip('"').removesuffix("s") for column in columns]
    is_comment = bool(cells) and re.match(r"#(\s|\d|$)", cells[0].strip())
    if is_comment or not "".join(cells).strip() or list(map(_key, cells)) == header:
        return None
    if not any(map(_TIME_OR_ERROR.match, times)):
        return _Row(line, times, "", is_note=True)
    if "".join(cells[len(header) :]).strip():
        raise ValueError(
            f"line {line} has more cells than the header. "
            "Write decimals with a point, or separate the columns with semicolons."
        )
    source = next((named[column] for column in _SOURCE_COLUMNS if column in named), "")
    return _Row(line, [time.strip() for time in times], source.lstrip("'"))


def _event(row: _Row, mark: str, episode: Episode, *, in_frames: bool) -> Event:
    is_timecode = [len(re.findall(r"[:;]", time)) == 3 for time in row.times]
    frames = []
    for time, from_midnight in zip(row.times, is_timecode, strict=True):
        try:
            if ":" in time or ";" in time:
                origin = episode.clock.start_frame if from_midnight else 0
                frames.append(origin + episode.clock.position(time))
            else:
                value = _seconds(time, mark)
                frames.append(round(value) if in_frames else to_frames(value, episode.rate))
        except (ValueError, OverflowError):
            raise ValueError(
                f"line {row.line}: {repr(time[:40]) if time else 'an empty cell'} is not a time. "
                "Write seconds such as 83.5, or a timecode such as 01:00:00:00."
            ) from None
    if frames[1] <= frames[0] or is_timecode[0] != is_timecode[1]:
        raise ValueError(
            f"line {row.line}: {row.times[0]} to {row.times[1]} is not a range. "
            "Give a start and a later end, written in the same way."
        )
    return Event(file=row.source, span=Span(*frames), from_midnight=is_timecode[0])


def _seconds(number: str, mark: str) -> float:
    if not _GROUPED[mark].fullmatch(number):
        raise ValueError(number)
    return float(re.sub(rf"[^\deE+\-{mark}]", "", number).replace(",", "."))


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())
