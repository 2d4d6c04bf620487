"""Changes as an editor types them."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, get_args

from ...core.errors import InputError
from ...core.timecode import Span
from ..held_cues import cues_starting_in
from ..usable.ranges import Extent
from .notes import Note
from .reviser import NAME, Reviser

Kind = Literal["drop", "add", "swap", "move", "trim", "lock", "unlock"]

_FORMS = {
    **dict.fromkeys(("drop", "lock", "unlock"), "ID"),
    **{"add": "ID|RANGE", "swap": "ID=ID", "move": "ID=PLACE", "trim": "ID=RANGE"},
}
_DASH = re.compile(r"\s*(?:[-–—]|\.\.)\s*")


class Change(NamedTuple):
    """An option of `revise` and its value, such as `("swap", "L12kq=L40ab")`."""

    kind: Kind
    value: str


def parsed(change: Change) -> Iterator[Change]:
    """Checked, and one for each id in a list such as `L12kq,L40ab`."""
    kind, value = change[0], str(change[1]).strip()
    if kind not in get_args(Kind):
        raise InputError(f"{kind!r} is no change. Choose from {', '.join(get_args(Kind))}.")
    names = [name for name in re.split(r"[,\s]+", value) if name]
    name, _, rest = (part.strip() for part in value.partition("="))
    is_pair = "=" in _FORMS[kind]
    if not is_pair and names and all(map(NAME.fullmatch, names)):
        yield from (Change(kind, name) for name in names)
    elif (NAME.fullmatch(name) and rest) if is_pair else (kind == "add" and _DASH.search(value)):
        yield Change(kind, value)
    else:
        raise InputError(f"--{kind} {value}: give {_FORMS[kind]}, with an id such as L12kq.")


def apply(change: Change, reviser: Reviser, look_for: Callable[[str], None]) -> list[Note]:
    """`look_for` is told of each id that is wanted, and of the `EPISODE@` of a range."""
    try:
        return _applied(change, reviser, look_for)
    except InputError as error:
        said = f"--{change.kind} {change.value}"
        if str(error).startswith((said, f"{change.value}:")):
            raise InputError(f"{said}:{str(error).partition(change.value + ':')[2]}") from error
        raise InputError(f"{said}: {error}") from error


def _applied(change: Change, reviser: Reviser, look_for: Callable[[str], None]) -> list[Note]:
    kind, value = change
    name, _, rest = (part.strip() for part in value.partition("="))
    match kind:
        case "drop":
            return reviser.drop(name)
        case "lock" | "unlock":
            return reviser.lock(name, kind == "lock")
        case "move":
            return reviser.move(name, _place(rest, len(reviser.cut.clips)))
        case "trim":
            clip = reviser.clip(name)
            episode = reviser.episodes.index(reviser.rushes_of(clip))
            return reviser.trim(name, _span(rest, "--trim", reviser, episode, clip.span))
        case "add":
            new = _wanted(value, "--add", reviser, look_for)
            return reviser.add(new) if isinstance(new, str) else reviser.add_range(*new)
        case "swap":
            reviser.clip(name)
            return reviser.swap(name, _wanted(rest, "--swap", reviser, look_for))


def _place(text: str, count: int) -> int:
    if re.fullmatch(r"[0-9]{1,6}", text):
        return int(text)
    if place := {"first": 1, "last": count}.get(text.lower()):
        return place
    raise InputError(f"A place is a number from 1 to {count}, first or last.")


def _wanted(
    text: str, option: str, reviser: Reviser, look_for: Callable[[str], None]
) -> str | tuple[Span, int]:
    """An id, or the frames and the episode of a range."""
    if NAME.fullmatch(text):
        look_for(text)
        return text
    label, _, times = text.rpartition("@")
    if names := [end for end in _DASH.split(times) if NAME.fullmatch(end)]:
        look_for(names[0])
        episode = reviser.locate(names[0])[0]
    else:
        episode = _episode(label, reviser, look_for)
    return _span(times, option, reviser, episode), episode


def _episode(label: str, reviser: Reviser, look_for: Callable[[str], None]) -> int:
    if label:
        look_for(f"{label}@")
    paths = [origin.path for origin in reviser.recipe.origins]
    found = [n for n, path in enumerate(paths) if label in ("", str(n + 1), path.name, path.stem)]
    if len(found) != 1:
        choices = " or ".join(f"{path.name}@" for path in paths)
        raise InputError(f"Say which episode: start the range with {choices}.")
    return found[0]


def _span(text: str, option: str, reviser: Reviser, episode: int, own: Span | None = None) -> Span:
    """From time to time, or from line to line. An end that is left out stays as in `own`."""
    rushes, ends = reviser.episodes[episode], _DASH.split(text)
    if len(ends) <= 2 and any(ends) and all(NAME.fullmatch(end) for end in ends if end):
        places = [reviser.locate(end) for end in ends if end]
        hull = Span(places[0][1].start, places[-1][1].start + 1)
        cues = cues_starting_in(rushes.episode, hull)
        if {number for number, _ in places} != {episode} or not cues:
            raise InputError("Give the first line and then the last, both of one episode.")
        span: Span | None = rushes.around(cues)
    else:
        extent = Extent.of(rushes.episode, rushes.ranking.options)
        if not (span := extent.find(text, option)):
            raise InputError(f"That lies outside {extent.path.name}, which {extent.describe()}.")
    assert span
    return Span(
        own.start if own and not ends[0] else span.start,
        own.end if own and not ends[-1] else span.end,
    )
