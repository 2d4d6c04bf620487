"""A reply that an editor got from a chat assistant, and saved."""

import re
from collections.abc import Sequence
from pathlib import Path

from ...analysis.episode import Episode
from ...core.cues import Cue
from ...core.errors import InputError, UnreadableError
from ...core.progress import log
from ...core.text_files import read_text
from ...media.folders.companions import companions
from .excerpt import FORMAT_VERSION, Excerpt, read_numbers, write_numbers
from .reading import Reading
from .records import Record, is_closed, read_records
from .reply import read_reply

MAX_BYTES = 1_000_000

_PLAIN_TEXT = (".txt", ".md", ".json")
_WORD_PROCESSED = (".rtf", ".doc", ".docx", ".odt", ".pages", ".pdf")
_AGAIN = "Run `cliffhanger brief` again, and save the whole of the new reply."


def is_named_as_reply(path: Path) -> bool:
    """As ep01.reading.txt is, and the ep01.reading.txt.txt that Windows may make of it."""
    is_text = path.suffix.lower() in _PLAIN_TEXT + _WORD_PROCESSED
    return is_text and path.stem.casefold().removesuffix(".txt").endswith(".reading")


def reply_beside(episode: Path) -> Path | None:
    """The episode's own, before that of another version."""
    found = [path for path in companions(episode) if is_named_as_reply(path)]
    plain = [path for path in found if path.suffix.lower() in _PLAIN_TEXT]
    return next(iter(plain or found), None)


def read_saved(path: Path, episode: Episode) -> Reading:
    if path.suffix.lower() in _WORD_PROCESSED:
        raise InputError(f"{path}: this is not plain text. Save the reply again, as .txt.")
    text = read_text(path, max_bytes=MAX_BYTES)
    records = _last_reply(list(read_records(text)))
    if not records:
        raise InputError(f"{path}: holds no reply to a brief, or lacks its start. {_AGAIN}")
    excerpt = _excerpt(records[0], episode.cues, path)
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
    return Reading((reply.answer,))


def _last_reply(records: Sequence[Record]) -> Sequence[Record]:
    """A saved chat may hold the brief's own form, or an earlier try, before the reply."""
    headers = [index for index, record in enumerate(records) if "episode" in record]
    return records[headers[-1] :] if headers else []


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
