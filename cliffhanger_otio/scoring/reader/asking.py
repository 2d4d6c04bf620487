"""Getting a whole episode read by a server, in parts where its context is short."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...core import cache
from ...core.errors import ReaderError, UnreadableError
from ...core.progress import log, task
from .brief import reply_schema, write_brief
from .excerpt import Excerpt
from .reading import Reading
from .records import is_closed, read_records
from .reply import Reply, read_reply
from .server import Server

if TYPE_CHECKING:
    from .chat import Chat

_VERSION = 1
_FEWEST_LINES = 24
_TRIES = 2


class _Part(NamedTuple):
    """What is cached: the model's own text, which is read again each time."""

    lines: list[int]
    text: str

    def reply(self, whole: Excerpt) -> Reply:
        records, excerpt = list(read_records(self.text)), Excerpt(whole.cues, self.lines)
        return read_reply(records, excerpt, is_closed=is_closed(self.text))


def ask(server: Server, whole: Excerpt, episode: Path) -> Reading:
    """Each part is cached as it arrives, so neither a second draft nor a failure costs it again."""
    # Pauses only set the brief's empty lines, so subtitles that are moved keep their reading.
    key = cache.digest(_VERSION, server, whole.code, list(whole.lines))
    parts = _stored_parts(key)
    if unread := whole.lines[sum(len(part.lines) for part in parts) :]:
        from .chat import connect

        message = "%s: sending %d lines of dialogue to %s, for %s to read."
        log.info(message, episode.name, len(unread), server.url, server.model)
        with connect(server) as chat, task(f"Reading {episode.name}", len(unread)) as advance:
            reader = _PartReader(chat, whole, parts, f"{episode.name}: {server.model}")
            waiting = [Excerpt(whole.cues, unread)]
            while waiting:
                excerpt = waiting.pop()
                if part := reader.read(excerpt):
                    parts.append(part)
                    _store_parts(key, parts)
                    advance(len(part.lines))
                else:
                    waiting += reversed(excerpt.halves())
    replies = [part.reply(whole) for part in parts]
    in_parts = f", in {len(parts)} parts to fit its context" if parts[1:] else ""
    log.info("%s: read by %s%s.", episode.name, server.model, in_parts)
    if faults := dict.fromkeys(fault for reply in replies for fault in reply.faults):
        log.warning("%s: a reply %s. What is whole is used.", episode.name, "; ".join(faults))
    return Reading(tuple(reply.answer for reply in replies))


class _PartReader:
    def __init__(self, chat: "Chat", whole: Excerpt, parts: list[_Part], subject: str) -> None:
        self._chat, self._whole, self._parts, self._subject = chat, whole, parts, subject
        self._too_many_characters = np.inf

    def read(self, excerpt: Excerpt) -> _Part | None:
        """None if it must be read in smaller parts."""
        from .chat import TooLongError

        known = Reading(tuple(part.reply(self._whole).answer for part in self._parts)).storylines
        part_of = self._whole if len(excerpt.lines) < len(self._whole.lines) else None
        brief = write_brief(excerpt, part_of=part_of, known=[topic.name for topic in known])
        try:
            if len(brief) < self._too_many_characters:
                return self._answered(excerpt, brief)
        except TooLongError:
            self._too_many_characters = len(brief)
        if len(excerpt.lines) < 2 * _FEWEST_LINES:
            raise ReaderError(
                f"{self._subject} cannot read and answer even {len(excerpt.lines)} lines whole. "
                "Give it a context of 4,000 tokens or more, or use a larger model."
            )
        return None

    def _answered(self, excerpt: Excerpt, brief: str) -> _Part:
        from .chat import TooLongError

        for _ in range(_TRIES):
            text, prompt_tokens, ran_out_of_room = self._chat.ask(brief, reply_schema(excerpt))
            if ran_out_of_room:
                raise TooLongError
            part = _Part(list(excerpt.lines), text)
            try:
                reply = part.reply(self._whole)
            except UnreadableError as error:
                fault = error
                if prompt_tokens and not self._chat.has_room_after(brief, prompt_tokens):
                    raise TooLongError from error
                continue
            if not self._saw_all(reply, brief, prompt_tokens):
                raise TooLongError
            return part
        raise ReaderError(f"{self._subject} gave a reply that {fault}. Use a larger model.")

    def _saw_all(self, reply: Reply, brief: str, prompt_tokens: int | None) -> bool:
        """A small model may be unable to give check words at all. Then the server's count tells."""
        returned = sum(reply.checks.values())
        if returned == len(reply.checks):
            return True
        if reply.unseen and (returned > 1 or not prompt_tokens):
            return False
        return not prompt_tokens or self._chat.has_room_after(brief, prompt_tokens)


def _stored_parts(key: str) -> list[_Part]:
    stored = cache.fetch("reading", key)
    return [_Part(*part) for part in json.loads(stored["parts"].tobytes())] if stored else []


def _store_parts(key: str, parts: list[_Part]) -> None:
    cache.store("reading", key, {"parts": np.frombuffer(json.dumps(parts).encode(), np.uint8)})
