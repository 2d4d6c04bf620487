"""Where a clip may start and end: in one scene, outside speech, with no flash of another shot."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ...analysis.episode import Episode
from ...core.spans import Ints, Mask, to_mask
from ...core.timecode import Span, to_frames
from .flags import strong_language_of
from .lines import spoken_lines
from .placing import placing_of
from .scenes import scene_changes, scenes_of

FLASH_S = 0.5
"""A piece of a shot that is shorter than this, at either end of a clip, reads as a mistake."""
AIR_BEFORE_S, AIR_AFTER_S = 0.2, 0.32

_SNAP_TO_CUT_S = 0.7
_REACH_S = 1.5
_NO_CHOICE = 3
"""Frames of pause."""
_NO_CUTS = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Leeway:
    """The frames on which a clip could start and end, and those it would choose."""

    starts: Ints
    ends: Ints
    ideal: Span
    shortest: int
    longest: int

    @property
    def widest(self) -> Span:
        """From its earliest start to its latest end."""
        return Span(self.starts.min(), self.ends.max())

    def best(self) -> Span | None:
        lengths, starts, strain = self.options()
        if not len(lengths):
            return None
        choice = int(np.argmin(strain))
        return Span(int(starts[choice]), int(starts[choice] + lengths[choice]))

    def options(self) -> tuple[Ints, Ints, Ints]:
        """Every allowed length with its start, and how many frames that is from the ideal."""
        lengths = self.ends - self.starts[:, None]
        rows, columns = np.nonzero((lengths >= self.shortest) & (lengths <= self.longest))
        starts, ends = self.starts[rows], self.ends[columns]
        # A longer tail is easier to watch than a longer wait.
        strain = 3 * np.abs(starts - self.ideal.start) + 2 * np.abs(ends - self.ideal.end)
        return ends - starts, starts, strain

    def within(self, bounds: Span) -> "Leeway":
        starts, ends = self.starts[self.starts >= bounds.start], self.ends[self.ends <= bounds.end]
        return replace(self, starts=starts, ends=ends)


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Lengths are in frames."""

    shortest: int
    longest: int
    longest_cue: int
    """A subtitle cannot be parted, so one alone may run over `longest`."""
    least_flash_s: float = FLASH_S / 2
    """How short a piece of a shot may get, for a line that would otherwise be lost.

    With 0, even a line that runs on into another scene is taken.
    """
    careful: bool = True
    """If not, any frame will do: the last resort for a file that allows no clip."""


class Edges:
    def __init__(self, episode: Episode, rules: Rules) -> None:
        self.rules = rules
        self._frames = cache(partial(to_frames, rate=episode.rate))
        flash = self._frames(Rules.least_flash_s)
        self.lines = spoken_lines(episode, rules.longest, flash) if rules.careful else []
        self._spoken = to_mask(self.lines, episode.frames)
        before, after = self._frames(AIR_BEFORE_S), self._frames(AIR_AFTER_S)
        with_air = (Span(line.start - before, line.end + after) for line in self.lines)
        self.wordless = ~to_mask(with_air, episode.frames)
        footage = episode.footage if rules.careful else None
        cuts = np.union1d(footage.shots[1:], scene_changes(episode)) if footage else _NO_CUTS
        self._cuts: list[int] = cuts.tolist()
        self.shots = list(map(Span._make, pairwise([0, *self._cuts, episode.frames])))
        self._scenes, self._strong = scenes_of(episode), strong_language_of(episode)
        self._is_placed_by_sound = placing_of(episode).pauses is not None

    def may_hold(self, span: Span, seed: Span) -> bool:
        """Whether a clip that grew from `seed` may take in all of `span`."""
        is_in_one_scene = self._scenes[seed.start] == self._scenes[seed.end - 1]
        is_wanted_anyway = not self.rules.least_flash_s
        return bool((is_in_one_scene or is_wanted_anyway) and self._belongs(span, seed).all())

    def around_lines(self, lines: Span, free: Mask, flash_s: float) -> Leeway:
        before, after = self._clear(lines, free, ~self._spoken[self._surroundings(lines).slice])
        start = Span(lines.start - before, lines.start + 1)
        end = Span(lines.end, lines.end + after + 1)
        snap = self._frames(_SNAP_TO_CUT_S)
        opening = self._cuts_in(Span(max(start.start, lines.start - snap), start.end))
        closing = self._cuts_in(Span(end.start, min(end.end, lines.end + snap)))
        air_before = min(self._frames(AIR_BEFORE_S), before // 2)
        air_after = min(self._frames(AIR_AFTER_S), (after + 1) // 2)
        ideal = Span(
            max(opening, default=lines.start - air_before),
            min(closing, default=lines.end + air_after),
        )
        starts, ends = self._without_flashes(start, end, flash_s)
        starts = self._off_the_words(starts, lines.start, start.start)
        ends = self._off_the_words(ends, lines.end, end.end - 1)
        is_long_cue = self.rules.longest < lines.frames
        longest = self.rules.longest_cue if is_long_cue else self.rules.longest
        return Leeway(starts, ends, ideal, self.rules.shortest, longest)

    def around_picture(self, piece: Span, free: Mask) -> Leeway:
        middle = (piece.start + piece.end) // 2
        before, after = self._clear(piece, free, self.wordless[self._surroundings(piece).slice])
        start, end = Span(piece.start - before, middle + 1), Span(middle + 1, piece.end + after + 1)
        starts, ends = self._without_flashes(start, end, FLASH_S)
        return Leeway(starts, ends, piece, self.rules.shortest, self.rules.longest)

    def _surroundings(self, span: Span) -> Span:
        reach = max(self._frames(_REACH_S), self.rules.shortest - span.frames)
        return Span(max(0, span.start - reach), min(len(self._spoken), span.end + reach))

    def _belongs(self, span: Span, seed: Span) -> Mask:
        """A clip stays in its scene, and a clean one stays clean."""
        if not self.rules.careful:
            return np.ones(span.frames, dtype=bool)
        scenes = self._scenes[span.slice]
        in_scene = (scenes >= self._scenes[seed.start]) & (scenes <= self._scenes[seed.end - 1])
        is_strong = self._strong[seed.slice].any()
        return np.asarray(in_scene & (is_strong | ~self._strong[span.slice]))

    def _clear(self, span: Span, free: Mask, quiet: Mask) -> tuple[int, int]:
        """How many frames on each side are both free and quiet."""
        around = self._surroundings(span)
        clear = free[around.slice] & quiet & self._belongs(around, span)
        sides = clear[: span.start - around.start][::-1], clear[span.end - around.start :]
        before, after = ((side.tobytes() + b"\0").index(0) for side in sides)
        return before, after

    def _cuts_in(self, span: Span) -> list[int]:
        return self._cuts[bisect_left(self._cuts, span.start) : bisect_left(self._cuts, span.end)]

    def _without_flashes(self, start: Span, end: Span, flash_s: float) -> tuple[Ints, Ints]:
        flash = self._frames(flash_s)
        starts, ends = np.arange(*start), np.arange(*end)
        for cut in self._cuts_in(Span(start.start, start.end + flash)):
            starts = starts[(starts >= cut) | (starts <= cut - flash)]
        for cut in self._cuts_in(Span(end.start - flash, end.end)):
            ends = ends[(ends <= cut) | (ends >= cut + flash)]
        return starts, ends

    def _off_the_words(self, edges: Ints, line_edge: int, far_edge: int) -> Ints:
        """No line is timed exactly to the frame, so keep clear of it where there is a choice."""
        if abs(far_edge - line_edge) <= _NO_CHOICE:
            return edges
        margin = 1 if self._is_placed_by_sound else 2
        is_clear = (np.abs(edges - line_edge) >= margin) & (edges != far_edge)
        for cut in self._cuts_in(Span(min(line_edge, far_edge), max(line_edge, far_edge) + 1)):
            is_clear |= edges == cut
        return edges[is_clear] if is_clear.any() else edges
