"""Clip ids, which name a place in an episode: `L123kq` is cue 123, and `F4512kq` is frame 4512.

The two letters come from that cue's words or that frame's picture, so they tell episodes apart.
People quote ids and cuts store them, so the way that they are made must not change.
"""

import hashlib
import re
from collections.abc import Sequence

from ..analysis.episode import Episode
from ..core.timecode import Span
from ..core.words import plain_words
from .candidates.placing import spoken_spans
from .held_cues import cues_starting_in

ID_PATTERN = r"[LlFf][0-9]{1,9}[A-Za-z]{2}"

_LETTERS = "abcdefghjkmnpqrstuvwxyz"
"""Without those that look like digits."""


def clip_id(episode: Episode, span: Span, seed_frame: int) -> str:
    """By the first cue that starts in the span, or with none, by the frame that it grew from."""
    cues = cues_starting_in(episode, span)
    return line_id(episode, cues[0]) if cues else _frame_id(episode, seed_frame)


def place_of(name: str, episode: Episode) -> Span | None:
    """The frames of an id's cue, or its one frame. None if it is no id of this episode."""
    if not re.fullmatch(ID_PATTERN, name):
        return None
    name, number = name.capitalize(), int(name[1:-2])
    if 1 <= number <= len(episode.cues) and name == line_id(episode, number - 1):
        return spoken_spans(episode)[number - 1]
    if number < episode.frames and name == _frame_id(episode, number):
        return Span(number, number + 1)
    return None


def episodes_with(name: str, episodes: Sequence[Episode]) -> list[int]:
    """The positions of the episodes that an id fits: nearly always one."""
    return [index for index, episode in enumerate(episodes) if place_of(name, episode)]


def line_id(episode: Episode, cue: int) -> str:
    return f"L{cue + 1}{_check_letters(''.join(plain_words(episode.cues[cue].text)).encode())}"


def _frame_id(episode: Episode, frame: int) -> str:
    picture = episode.footage.hashes[frame].tobytes() if episode.footage else b""
    return f"F{frame}{_check_letters(picture)}"


def _check_letters(content: bytes) -> str:
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in hashlib.sha256(content).digest()[:2])
