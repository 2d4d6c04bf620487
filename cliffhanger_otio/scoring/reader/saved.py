"""A reply that an editor got from a chat assistant, and saved."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from ...analysis.episode import Episode
from ...core.cues import Cue
from ...core.errors import InputError, UnreadableError
from ...core.omissions import briefly
from ...core.progress import log
from ...core.text_files import read_text
from ...media.folders.companions import companions
from ...media.folders.names import episode_name, folded
from .excerpt import FORMAT_VERSION, Excerpt, read_numbers, whole_script, write_numbers
from .reading import Reading
from .records import Record, is_closed, read_records
from .reply import is_graded, read_reply

MAX_BYTES = 1_000_000

_WORD_PROCESSED = (".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf")
_SUFFIX = "|".join(map(re.escape, (".txt", ".md", ".json", *_WORD_PROCESSED)))
_REPLY_NAME = re.compile(rf"(?i)[._ -]reading(?: ?\(\d+\)| copy)?(?:{_SUFFIX})*$")
_AGAIN = "Run `cliffhanger brief` again, and save the whole of the new reply."


def is_named_as_reply(path: Path) -> bool:
    """As ep01.reading.txt is, and what browsers and editors make of that name."""
    return bool(_REPLY_NAME.search(path.name))


def reply_beside(episode: Path) -> Path | None:
    """The episode's own before another version's, and then the plainest name."""
    name = episode_name(episode)
    near_misses = (episode.with_name(f"{name}{mark}reading.txt") for mark in "_- ")
    found = [*filter(is_named_as_reply, companions(episode)), *filter(Path.is_file, near_misses)]
    found.sort(
        key=lambda path: (
            not folded(path.name).startswith(folded(name)),
            path.suffix.lower() in _WORD_PROCESSED,
            not path.name.lower().endswith(".reading.txt"),
        )
    )
    if others := briefly(path.name for path in found[1:]):
        log.warning("%s: its reading is %s, and not %s.", episode.name, found[0].name, others)
    return next(iter(found), None)


def read_saved(path: Path, episode: Episode) -> Reading:
    if path.suffix.lower() in _WORD_PROCESSED:
        raise InputError(f"{path}: this is not plain text. Save the reply again, as .txt.")
    text = read_text(path, max_bytes=MAX_BYTES)
    records = _last_reply(list(read_records(text)))
    if not records:
        raise InputError(f"{path}: holds no reply to a brief, or lacks its start. {_AGAIN}")
    script, early = whole_script(episode)
    excerpt = _excerpt(records[0], script, path)
    try:
        reply = read_reply(records, excerpt, is_closed=is_closed(text))
    except UnreadableError as error:
        raise InputError(f"{path}: the reply {error}. {_AGAIN}") from error
    if reply.unseen:
        raise InputError(
            f"{path}: the reply lacks the check words at lines {write_numbers(reply.unseen)}, so "
            "the assistant did not read the whole brief. Give it to one that takes longer texts."
        )
    if reply.faults:
        log.warning("%s: the reply %s. What is whole is used.", path.name, "; ".join(reply.faults))
    log.info("%s: reading from %s.", episode.path.name, path.name)
    return Reading((reply.answer,)).within(range(early, early + len(episode.cues)), early=early)


def _last_reply(records: Sequence[Record]) -> Sequence[Record]:
    """Its header first. A saved chat may also hold the brief's own form, or an earlier try."""
    headers = [index for index, record in enumerate(records) if "episode" in record]
    replies = [records[start:end] for start, end in pairwise([*headers, len(records)])]
    if len(headers) == 1:  # Its keys may be in any order.
        return [*replies[0], *records[: headers[0]]]
    return max(reversed(replies), key=lambda reply: any(map(is_graded, reply)), default=[])


def _excerpt(header: Record, cues: Sequence[Cue], path: Path) -> Excerpt:
    runs = read_numbers(header.get("shown", ""))
    excerpt = Excerpt(cues, [line for line in range(len(cues)) if any(line in r for r in runs)])
    code = re.sub(r"\W+", "-", header["episode"].lower())
    if (version := re.match(r"v(\d{1,3})-", code)) and int(version[1]) > FORMAT_VERSION:
        raise InputError(f"{path}: answers the brief of a newer cliffhanger. Upgrade to open it.")
    if code != excerpt.code:
        raise InputError(
            f"{path}: this is a reading of another episode, or of subtitles that have since "
            f"changed. {_AGAIN} To go without it, give --no-reading."
        )
    if not excerpt.lines:
        raise InputError(f"{path}: the reply does not say which lines it was shown. {_AGAIN}")
    return excerpt
