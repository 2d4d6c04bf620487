"""Carrying a paper cut over to the picture, line by line."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from ...analysis.episode import Episode
from ...core.errors import InputError
from ...core.timecode import Span, to_frames, to_seconds
from ..cut import Clip
from ..held_cues import cues_starting_in
from ..ids import clip_id
from ..usable.ranges import Extent
from .notes import Note, quoted
from .rushes import Rushes


class Conformer:
    """From an episode's subtitles alone to the same subtitles, aligned with its video."""

    def __init__(self, paper: Episode, filmed: Episode) -> None:
        self._paper, self._filmed = paper, filmed
        before, after = ([cue.text for cue in episode.cues] for episode in (paper, filmed))
        blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        self._cues = {old + n: new + n for old, new, size in blocks for n in range(size)}
        self._kept = sorted(self._cues)
        if not self._cues:
            raise InputError(f"{filmed.path}: no line of {paper.path.name} lies within it.")

    def frame(self, on_paper: int) -> int:
        """It moves with the line before it."""
        paper, filmed = self._paper, self._filmed
        passed = bisect_right(self._kept, on_paper, key=lambda cue: paper.cue_spans[cue].start)
        cue = self._kept[max(0, passed - 1)]
        shift_s = filmed.cues[self._cues[cue]].start_s - paper.cues[cue].start_s
        return to_frames(to_seconds(on_paper, paper.rate) + shift_s, filmed.rate)

    def ranges(self, typed: Sequence[str], extent: Extent, option: str) -> list[str]:
        """Those of `--skip` or `--include`, in the picture's seconds."""

        def seconds(frame: int) -> str:
            return f"{to_seconds(frame, self._filmed.rate):.3f}"

        ranges = []
        for span in filter(None, (extent.find(text, option) for text in typed)):
            start = max(0, self.frame(span.start)) if span.start else 0
            end = self.frame(span.end) if span.end < extent.frames else None
            if end is None or end > start:
                ranges.append(f"{seconds(start)}-{'' if end is None else seconds(end)}")
        return ranges

    def clip(self, clip: Clip, rushes: Rushes) -> Clip | None:
        """The same lines, with clean edges. None if the picture lacks some.

        An edge that the editor put inside a line stays at that point of it.
        """
        held = cues_starting_in(self._paper, clip.span)
        start, end = map(self.frame, clip.span)
        if not self._cues.keys() >= set(held) or not Span(start, end).overlap(self._whole):
            return None
        if held:
            clean = rushes.around(range(self._cues[held[0]], self._cues[held[-1]] + 1))
            start = start if clip.locked and self._is_in_line(clip.span.start) else clean.start
            end = end if clip.locked and self._is_in_line(clip.span.end) else clean.end
        source = rushes.origin.source
        span = Span(start, max(end, start + 1)).inside(min(source.frames, self._filmed.frames))
        number, colon, name = (clip.id or "").rpartition(":")
        if not rushes.has(name):
            name = clip_id(self._filmed, span, span.start)
        moved = replace(clip, source=source, span=span, handles=(0, 0), id=number + colon + name)
        return rushes.retold(moved)

    @property
    def _whole(self) -> Span:
        return Span(0, self._filmed.frames)

    def _is_in_line(self, frame: int) -> bool:
        return any(start < frame < end for start, end in self._paper.cue_spans)


def conformed_note(old: Clip, new: Clip) -> Note:
    def shift(edge: int) -> str:
        was_s, is_s = (to_seconds(clip.span[edge], clip.source.rate) for clip in (old, new))
        return f"{new.source.clock.timecode(new.span[edge])} ({is_s - was_s:+.2f} s)"

    renamed = f", which was {old.id}," * (new.id != old.id)
    return Note(f"{quoted(new)}{renamed} now runs from {shift(0)} to {shift(1)}.")
