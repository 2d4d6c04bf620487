"""The lines that one brief shows, and the marks by which its reply proves that it saw them."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ...analysis.episode import Episode
from ...core.cues import Cue

FORMAT_VERSION = 1
"""Users keep replies, so a change to the code, the numbering or the check words needs a new one."""

_CHECK_WORDS = (
    *("acorn", "basalt", "cobalt", "dahlia", "emu", "fennel", "gecko", "heron", "igloo", "jackal"),
    *("kelp", "lichen", "maple", "nutmeg", "otter", "pebble", "quartz", "radish", "saffron"),
    *("tundra", "urchin", "velvet", "walrus", "yarrow", "zinc", "almond", "bamboo", "cedar"),
    *("dingo", "ferret", "granite", "hazel", "iguana", "juniper", "koala", "lentil", "marmot"),
    *("nickel", "oyster", "papaya"),
)
_MOST_STEPS, _LINES_EACH_STEP, _NEAR_END_LINES = 8, 40, 6
_NUMBER_RANGE = re.compile(r"(\d{1,9})(?:\s*(?:[-‐-―−~〜]|to|through|\.\.+)\s*(\d{1,9}))?")
_PAIR = re.compile(r"\[\s*(\d+)\s*,\s*(\d+)\s*\]")


@dataclass(frozen=True, eq=False)
class Excerpt:
    cues: Sequence[Cue]
    """All of the episode's script."""
    lines: Sequence[int]
    """The ones shown, ascending. Users and models count them from 1."""

    @cached_property
    def code(self) -> str:
        """Changes with any word of the episode, but not with its timing."""
        words = json.dumps([cue.text for cue in self.cues]).encode()
        return f"v{FORMAT_VERSION}-{hashlib.sha256(words).hexdigest()[:8]}"

    @cached_property
    def checks(self) -> dict[int, str]:
        """A word to set beside each of a few evenly spaced lines, with two near each end."""
        last = len(self.lines) - 1
        steps = min(_MOST_STEPS, 1 + last // _LINES_EACH_STEP)
        spaced = (last * step // steps for step in range(steps + 1))
        near_ends = min(_NEAR_END_LINES, last), max(0, last - _NEAR_END_LINES)
        places = {self.lines[place] for place in (*spaced, *near_ends)}
        seed = f"{self.code} {self.lines[0]} {self.lines[-1]}"
        words = sorted(_CHECK_WORDS, key=lambda w: hashlib.sha256(f"{seed} {w}".encode()).digest())
        return dict(zip(sorted(places), words, strict=False))

    def halves(self) -> tuple["Excerpt", "Excerpt"]:
        """Parted at the longest pause near the middle, where a scene is likeliest to end."""
        count = len(self.lines)

        def pause_s(place: int) -> float:
            return self.cues[self.lines[place]].start_s - self.cues[self.lines[place - 1]].end_s

        place = max(range(max(1, count * 9 // 20), count * 11 // 20 + 1), key=pause_s)
        return Excerpt(self.cues, self.lines[:place]), Excerpt(self.cues, self.lines[place:])


def whole_script(episode: Episode) -> tuple[Sequence[Cue], int]:
    """Its cues with any that lie outside the picture, and how many of those come first.

    Briefs number these, so that one reading serves the subtitles alone and any timing of them.
    """
    written, kept = ([cue.text for cue in cues] for cues in (episode.script, episode.cues))
    for early in range(len(written) - len(kept) + 1):
        if written[early : early + len(kept)] == kept:
            late = episode.script[early + len(kept) :]
            return (*episode.script[:early], *episode.cues, *late), early
    return episode.cues, 0


def line_runs(lines: Iterable[int]) -> list[range]:
    """Each run of neighbouring lines."""
    groups = (list(run) for _, run in groupby(enumerate(sorted(lines)), lambda p: p[1] - p[0]))
    return [range(run[0][1], run[-1][1] + 1) for run in groups]


def write_numbers(lines: Iterable[int]) -> str:
    """Lines as the brief numbers them: `1-40, 52`."""
    runs = line_runs(lines)
    return ", ".join(f"{run.start + 1}-{run.stop}" if run[1:] else str(run.stop) for run in runs)


def read_numbers(text: str) -> list[range]:
    """Each run of lines in a list such as `1-40, 52`."""
    text = _PAIR.sub(r"\1-\2", text) if text.count("[") > 1 else text
    ends = (sorted([int(first), int(last or first)]) for first, last in _NUMBER_RANGE.findall(text))
    return [range(first - 1, last) for first, last in ends]
