"""What an editor can ask of a ranking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from ...core.errors import InputError
from ...core.files import PathLike
from ...core.timecode import Clock
from ...core.words import plain_words
from .checks import LONGEST_CLIP_S, check_choice, check_count, check_range, make_tuples

Mood = Literal["action", "drama", "horror", "romance", "sci-fi"]

_MOST_CLIPS = 10**9
MAX_QUERY_CHARACTERS = 500


def check_query(query: str) -> None:
    if not plain_words(query[:MAX_QUERY_CHARACTERS]) or len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(
            f"A description needs a word or more, and at most {MAX_QUERY_CHARACTERS} characters."
        )


@dataclass(frozen=True, kw_only=True)
class RankOptions:
    model: PathLike | None = None
    genres: PathLike | None = None
    top: int | None = None
    """How many segments. By default a handful, to suit the episode."""
    threshold: float | None = None
    min_length_s: float | None = None
    max_length_s: float | None = None
    """By default 1.5 and 10, each giving way to the other where only that is set."""
    skip: Sequence[str] = ()
    """Ranges such as `0-90`, `20:00-` or `01:00:00:00-01:01:30:00`."""
    include: Sequence[str] = ()
    """Ranges that are story, though taken for a recap, preview, titles, credits or textless."""
    spoiler_percent: float = 15
    allow_strong_language: bool = False
    mood: Mood | None = None
    about: str | None = None
    avoid: Sequence[str] = ()
    """Subjects to keep out, by picture and dialogue, such as `the wedding`."""
    reader: str | None = None
    reader_model: str | None = None
    """An OpenAI-compatible server's address, and the model on it that is to read the dialogue."""
    reading: PathLike | None = None
    """A saved reply to a brief, in place of one beside the episode."""
    use_reading: bool = True
    """With False, neither a reply beside the episode nor the environment's reader is used."""
    master_clocks: Mapping[Path, Clock] = field(default_factory=dict, repr=False, compare=False)
    """For each proxy, its master's timecode, in which ranges may be given. Commands set this."""

    def __post_init__(self) -> None:
        make_tuples(self, "skip", "include", "avoid")
        for subject in self.avoid:
            check_query(subject)
        check_count("--top", self.top, 1, _MOST_CLIPS)
        check_range("--threshold", self.threshold, 0, 1)
        check_range("--min-length", self.min_length_s, 0, LONGEST_CLIP_S)
        check_range("--max-length", self.max_length_s, 0.1, LONGEST_CLIP_S)
        check_range("--spoiler-guard", self.spoiler_percent, 0, 100)
        check_choice("--mood", self.mood, (None, *get_args(Mood)))
        asks = self.reader is not None or self.reader_model is not None
        if asks + (self.reading is not None) + (not self.use_reading) > 1:
            raise InputError("Give only one of --reader, --reading and --no-reading.")
        if self.lengths_s[0] > self.lengths_s[1]:
            raise InputError("--min-length is over --max-length. Lower the one or raise the other.")

    @property
    def lengths_s(self) -> tuple[float, float]:
        """The shortest and the longest that a segment may be."""
        shortest = self.min_length_s
        longest = self.max_length_s or max(10, 1.5 * (shortest or 0))
        return min(1.5, longest / 2) if shortest is None else shortest, longest
