"""Reel names for an EDL, in which a reel and a timecode must name one frame of one file."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from ...core.progress import log
from ...media.source import Source
from ..text import file_name, linked_path, one_line

_NO_REEL = "AX"
_RESERVED = frozenset({"", _NO_REEL, "AUX", "BL", "BLK", "BLACK", "BARS"})
_REEL_LENGTH, _HASH_LENGTH = 8, 4


def reel_names(sources: Iterable[Source]) -> dict[str, str]:
    """A reel for each file, by its link: its own, unless that could also mean another file."""
    files = list({source.link: source for source in sources}.values())
    names = {source.link: _own_reel(source) for source in files}
    unclear = [a for a in files if any(_are_confused(a, b) for b in files if b is not a)]
    taken = {name.upper()[:_REEL_LENGTH] for name in names.values()} | _RESERVED
    proposals = [_proposals(source, unclear) for source in unclear]
    waiting = dict(zip(unclear, proposals, strict=True))
    while waiting:
        proposed = {source: next(remaining) for source, remaining in waiting.items()}
        claims = Counter(proposed.values())
        for source, name in proposed.items():
            if claims[name] == 1 and name not in taken and len(name) <= _REEL_LENGTH:
                names[source.link] = name
                del waiting[source]
        taken.update(proposed.values())
    for source in unclear:
        if _own_reel(source) != _NO_REEL:
            log.warning(
                "%s: another file has the reel %s and the same timecodes, so the EDL calls it %s.",
                *(file_name(source), _own_reel(source), names[source.link]),
            )
    return names


def _own_reel(source: Source) -> str:
    """A reel is one field, and a shortened one would relink to nothing."""
    return "_".join(one_line(source.reel or "").split()) or _NO_REEL


def _are_confused(first: Source, second: Source) -> bool:
    """Files from different parts of one tape rightly share its name."""
    reel = _own_reel(first).upper()
    if reel != _own_reel(second).upper():
        return False
    if reel == _NO_REEL or first.clock.drop_frame != second.clock.drop_frame:
        return True
    day = first.clock.frame("24:00:00:00")
    later = second.clock.start_frame - first.clock.start_frame
    return later % day < first.frames or -later % day < second.frames


def _proposals(source: Source, rivals: Sequence[Source]) -> Iterator[str]:
    """Names in ASCII, most telling first: EP01, S01E05 of Show.S01E05, S2_EP01, then a hash."""
    path = linked_path(source)
    words = _words(path.stem)
    common = set(words).intersection(*(_words(linked_path(rival).stem) for rival in rivals))
    yield "_".join(words)
    yield "_".join(word for word in words if word not in common)
    yield "_".join([*_words(path.parent.name), *words])
    for attempt in count():
        code = hashlib.sha256(ascii((source.link, attempt)).encode()).hexdigest()[:_HASH_LENGTH]
        yield "".join(words)[: _REEL_LENGTH - _HASH_LENGTH] + code.upper()


def _words(name: str) -> list[str]:
    unaccented = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.findall(r"[A-Z0-9]+", unaccented.upper())
