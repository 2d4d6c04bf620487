"""Letting a line run on under another picture: to hide a jump or a flash, or to show a reaction."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import accumulate
from statistics import median
from typing import NamedTuple

import numpy as np

from ...analysis.episode import Footage
from ...core.spans import Mask, runs, to_mask
from ...core.timecode import Span, frames_at, to_frames, to_seconds
from ..assembly.refit import SHORTEST_COVER_S
from ..assembly.selection import Contender
from ..candidates.edges import FLASH_S
from ..candidates.scenes import scenes_of
from ..candidates.talk import talk_of
from ..ranking import Ranking
from .looks import ALIKE, Look, edge_shot_s, jumps, shot_at
from .timing import Slot

_USUAL_S, _LONGEST_S = 1.6, 2.4
_LEAST_IN_SYNC_S = 1.0
_CLEAR_OF_TALK_S = 0.12
_SAME_PICTURE = 0.93
_LEAST_FACE = 0.12
"""As a share of the picture's height: about that of someone seen from the waist up."""
_LONG_HOLD_S = 3.5
"""A shot that holds the end of a line for this long is worth cutting away from."""
_CLIPS_FOR_A_CUTAWAY = 3
_REACTION_WITHIN_S = 30
_STRONG_SHOTS, _NEARLY_AS_STRONG = 8, 0.9
_FOR_A_REACTION, _FOR_A_CUT, _FOR_A_BEAT = 1.0, 0.5, 1.0

Approved = Collection[tuple[Ranking, Span]] | None


class Cutaway(NamedTuple):
    """A cover, in the frames of the covered clip's own episode."""

    picture: Span
    under: Span


def choose_covers(
    clips: Sequence[Contender],
    offered: Sequence[Contender],
    slot: Slot,
    approved: Approved = None,
) -> dict[int, Cutaway]:
    """By the places of the clips. Pictures come from in and around what is `offered`.

    A cut-down takes only the `approved` pictures of the longer version, but to hide a jump.
    """
    covering = _Covering(clips, offered, slot, approved)
    for place in range(len(clips) - 1):
        for end in ((place, True), (place + 1, False)):
            if _jumps_after(place, clips, covering.covers):
                covering.cover(*end, is_needed=True)
    shown_s = {
        (place, at_end): edge_shot_s(clip.ranking.episode, clip.span, at_end=at_end)
        for place, clip in enumerate(clips)
        for at_end in (True, False)
    }
    for end, seconds in shown_s.items():
        if 0 < seconds < FLASH_S:
            covering.cover(*end)
    # The last line is left on its speaker.
    for place in sorted(range(len(clips) - 1), key=lambda n: -shown_s[n, True]):
        is_sparing = len(covering.covers) < round(len(clips) / _CLIPS_FOR_A_CUTAWAY)
        is_apart = covering.covers.keys().isdisjoint((place - 1, place + 1))
        if shown_s[place, True] >= _LONG_HOLD_S and is_sparing and is_apart:
            covering.cover(place, at_end=True)
    return covering.covers


def jumps_left(clips: Sequence[Contender], covers: Mapping[int, Cutaway]) -> list[int]:
    """The places of the clips after which the picture still jumps."""
    return [place for place in range(len(clips) - 1) if _jumps_after(place, clips, covers)]


def _jumps_after(place: int, clips: Sequence[Contender], covers: Mapping[int, Cutaway]) -> bool:
    earlier, later = (
        (clips[n].ranking.episode, _picture_at_edge(clips[n], covers.get(n), at_end=n == place))
        for n in (place, place + 1)
    )
    return jumps(earlier, later)


def _picture_at_edge(clip: Contender, cover: Cutaway | None, *, at_end: bool) -> Span:
    """The frames that play at one end of a clip: its own, or its cover's."""
    return cover.picture if cover and cover.under[at_end] == clip.span[at_end] else clip.span


class _Covering:
    def __init__(
        self,
        clips: Sequence[Contender],
        offered: Sequence[Contender],
        slot: Slot,
        approved: Approved,
    ) -> None:
        self.covers: dict[int, Cutaway] = {}
        self._clips, self._slot, self._beats = clips, slot, set(slot.beats)
        self._records = list(accumulate((c.length_at(slot.rate) for c in clips), initial=0))
        self._shown = [Look.of(c.ranking.episode, np.arange(*c.span)) for c in clips]
        self._offered, self._approved = offered, approved
        self._silences: dict[Ranking, list[Span]] = {}

    def cover(self, place: int, at_end: bool, *, is_needed: bool = False) -> None:
        """Cover one end of a spoken clip, if any picture will do."""
        clip = self._clips[place]
        episode = clip.ranking.episode
        if place in self.covers or not clip.segment.text or episode.footage is None:
            return
        unders = self._unders(place, episode.footage, at_end)
        for silence in self._pictures(clip, episode.footage, is_needed):
            under = next((span for span in unders if span.frames <= silence.frames), None)
            if under is None:
                continue
            start = silence.start + (silence.frames - under.frames) // 2
            picture = Span(start, start + under.frames)
            look = Look.of(episode, np.arange(*picture))
            if self._is_fresh(look, place, at_end):
                self.covers[place] = Cutaway(picture, under)
                self._shown.append(look)
                return

    def _unders(self, place: int, footage: Footage, at_end: bool) -> list[Span]:
        """The frames that a cover could hide and leave no flash, the best first."""
        clip = self._clips[place]
        rate, (start, end) = clip.ranking.episode.rate, clip.span
        most = min(to_frames(_LONGEST_S, rate), end - start - to_frames(_LEAST_IN_SYNC_S, rate))
        merits = {}
        for length in range(to_frames(SHORTEST_COVER_S, rate), most + 1):
            edge = end - length if at_end else start + length
            rest = Span(start, edge) if at_end else Span(edge, end)
            beside = shot_at(footage, edge - 1 if at_end else edge)
            if to_seconds(beside.overlap(rest), rate) >= FLASH_S:
                record = self._records[place] + frames_at(edge - start, rate, self._slot.rate)
                merits[Span(edge, end) if at_end else Span(start, edge)] = (
                    _FOR_A_BEAT * (record in self._beats)
                    + _FOR_A_CUT * (edge in beside)
                    - abs(to_seconds(length, rate) - _USUAL_S)
                )
        return sorted(merits, key=lambda under: -merits[under])

    def _pictures(self, clip: Contender, footage: Footage, is_needed: bool) -> list[Span]:
        """Faces from its own scene, and then wordless shots as strong as the cut's own clips."""
        ranking, episode = clip.ranking, clip.ranking.episode
        own = [each for each in self._offered if each.ranking is ranking]
        if ranking not in self._silences:
            self._silences[ranking] = list(_silences(ranking, own, footage))
        silences = self._silences[ranking]
        if self._approved is not None and not is_needed:
            spans = [span for other, span in self._approved if other is ranking]
            silences = [silence for silence in silences if any(map(silence.overlap, spans))]
        least = 0 if is_needed else _NEARLY_AS_STRONG * median(each.merit for each in self._clips)
        strong = [each.span for each in own if not each.segment.text and each.merit >= least]
        scenes, merits = scenes_of(episode), {}
        for silence in silences:
            away_s = to_seconds(abs(sum(silence) - sum(clip.span)) / 2, episode.rate)
            is_near = (
                scenes[silence.start] == scenes[clip.span.start] and away_s < _REACTION_WITHIN_S
            )
            reaction = is_near and _shows_a_face(footage, silence)
            if reaction or any(map(silence.overlap, strong[:_STRONG_SHOTS])):
                merits[silence] = _FOR_A_REACTION * reaction + ranking.curve[silence.slice].mean()
        return sorted(merits, key=lambda silence: -merits[silence])

    def _is_fresh(self, look: Look, place: int, at_end: bool) -> bool:
        """It repeats no picture, and is unlike its clip and the one that it cuts with."""
        beside = [self._shown[place]]
        if 0 <= (other := place + (1 if at_end else -1)) < len(self._clips):
            start, end = _picture_at_edge(
                self._clips[other], self.covers.get(other), at_end=not at_end
            )
            beside.append(
                Look.of(self._clips[other].ranking.episode, [start if at_end else end - 1])
            )
        is_new = all(look.likeness(shown) < _SAME_PICTURE for shown in self._shown)
        return is_new and all(look.likeness(other) < ALIKE for other in beside)


def _silences(ranking: Ranking, offered: Sequence[Contender], footage: Footage) -> Iterator[Span]:
    """Pieces of single shots in which nobody speaks, and no frame of which is ruled out."""
    episode = ranking.episode
    usable = [each for each in offered if not each.kept]
    leeways = [ranking.leeways[each.segment.id] for each in usable]
    reached = to_mask((each.widest for each in leeways), episode.frames)
    free = to_mask({each.bounds for each in usable}, episode.frames)
    margin = to_frames(_CLEAR_OF_TALK_S, episode.rate)
    talk = (Span(start - margin, end + margin) for start, end in runs(talk_of(episode)))
    silent: Mask = reached & ~to_mask(talk, episode.frames)
    shortest = to_frames(SHORTEST_COVER_S, episode.rate)
    for shot in footage.shot_spans:
        if free[shot.slice].all():
            pieces = (run for run in runs(silent[shot.slice]) if run.frames >= shortest)
            yield from (Span(shot.start + start, shot.start + end) for start, end in pieces)


def _shows_a_face(footage: Footage, span: Span) -> bool:
    return bool(footage.faces[footage.key_of_frame[sum(span) // 2]] >= _LEAST_FACE)
