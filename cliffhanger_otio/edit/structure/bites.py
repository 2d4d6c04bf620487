"""What plays unbroken in a promo: a ranked segment, or neighbours that belong together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ...analysis.episode import Episode
from ...core.timecode import Span, to_seconds
from ...scoring.reader.reading import KINDS, SuggestedPromo
from ..assembly.selection import Contender
from ..candidates.edges import Leeway
from ..candidates.scenes import scene_around, scenes_of
from ..candidates.talk import talk_of
from ..held_cues import cues_starting_in
from ..ranking import Ranking
from .order import Quote
from .wording import asks, is_unfinished, need_of_context

LONGEST_BITE_S = 6
"""Few in a real preview run on for longer."""

_LONGEST_GAP_S, _LONGEST_PLANNED_GAP_S = 1.2, 2.0
_LONGEST_REPLY_S = 3
_NEEDS_THE_QUESTION = 0.7
_SAME_EXCHANGE_S = 60


@dataclass(frozen=True, eq=False)
class Bite:
    parts: tuple[Contender, ...]
    """In story order."""

    @cached_property
    def lead(self) -> Contender:
        """The kept or else the best part, whose id and rank it goes by."""
        return max(self.parts, key=lambda part: (part.kept, part.merit))

    @property
    def ranking(self) -> Ranking:
        return self.lead.ranking

    @property
    def episode(self) -> Episode:
        return self.ranking.episode

    @property
    def span(self) -> Span:
        return Span(self.parts[0].span.start, self.parts[-1].span.end)

    @property
    def seconds(self) -> float:
        return to_seconds(self.span.frames, self.episode.rate)

    @property
    def text(self) -> str:
        return " ".join(filter(None, (part.segment.text for part in self.parts)))

    @cached_property
    def lines(self) -> range:
        return cues_starting_in(self.episode, self.span)

    @property
    def quote(self) -> Quote:
        return Quote(self.episode.cues, self.lines)

    @property
    def position(self) -> float:
        return self.span.start / self.episode.frames

    @cached_property
    def kind(self) -> str:
        """Threat, question, joke and so on, by the reading or else by the reasons. Often empty."""
        reading = self.ranking.reading
        held = [m for m in reading.moments if m.kind and self.holds(m.lines)] if reading else []
        if held:
            return max(held, key=lambda moment: moment.grade).kind
        return next((reason for reason in self.lead.segment.reasons if reason in KINDS), "")

    @cached_property
    def plan(self) -> SuggestedPromo:
        return self.ranking.reading.plan if self.ranking.reading else SuggestedPromo()

    @cached_property
    def planned(self) -> int | None:
        """Its place in the reading's plan."""
        return next((n for n, (_, run) in enumerate(self.plan.bites) if self.holds(run)), None)

    @cached_property
    def leeway(self) -> Leeway:
        """Within what is free, and within its scene."""
        first, last = (self.ranking.leeways[self.parts[n].segment.id] for n in (0, -1))
        opening, closing = (scene_around(self.episode, f) for f in (self.span[0], self.span[1] - 1))
        start = max(opening.start, self.parts[0].bounds.start)
        end = min(closing.end, self.parts[-1].bounds.end)
        longest = max(first.longest, last.longest, self.span.frames)
        whole = replace(first, ends=last.ends, ideal=self.span, longest=longest)
        return whole.within(Span(start, end))

    def holds(self, lines: range | None) -> bool:
        """Any of them."""
        return bool(lines and max(lines.start, self.lines.start) < min(lines.stop, self.lines.stop))

    def is_planned_with(self, other: "Bite") -> bool:
        """Whether the plan has the two as one exchange."""
        is_same = self.ranking is other.ranking and self.planned == other.planned
        return is_same and self.planned is not None

    def leads_to(self, other: "Bite", within_s: float = _SAME_EXCHANGE_S) -> bool:
        """Whether the other comes soon after in the same scene, and so may be its effect."""
        scenes, gap = scenes_of(self.episode), other.span.start - self.span.end
        return (
            self.ranking is other.ranking
            and 0 <= to_seconds(gap, self.episode.rate) < within_s
            and scenes[self.span.start] == scenes[other.span.start]
        )

    def as_clips(self, span: Span) -> list[Contender]:
        """One, unless several parts were kept by name: then each keeps its id, and they abut."""
        if sum(part.kept for part in self.parts) > 1:
            edges = [span.start, *(part.span.start for part in self.parts[1:]), span.end]
            spans = map(Span._make, pairwise(edges))
            return [replace(part, span=each) for part, each in zip(self.parts, spans, strict=True)]
        flags = tuple(dict.fromkeys(flag for part in self.parts for flag in part.segment.flags))
        segment = replace(self.lead.segment, text=self.text, flags=flags)
        bounds = Span(self.parts[0].bounds.start, self.parts[-1].bounds.end)
        return [replace(self.lead, segment=segment, span=span, bounds=bounds)]


def gather_bites(contenders: Sequence[Contender], slot_s: float) -> Iterator[Bite]:
    """The kept first, then those that a reading planned, then the rest as they were given."""
    alone = {contender: Bite((contender,)) for contender in contenders}
    story = sorted(contenders, key=Contender.story_order)
    before, after = dict(pairwise(story[::-1])), dict(pairwise(story))
    earlier_s = np.cumsum([0, *(bite.seconds for bite in alone.values())])
    sure = set(contenders[: int(np.searchsorted(earlier_s, slot_s))])
    longest_s = min(contenders[0].ranking.options.lengths_s[1], slot_s / 2)
    kept_s = [bite.seconds for bite in alone.values() if bite.lead.kept]
    may_lengthen_kept = sum(max(seconds, longest_s) for seconds in kept_s) <= slot_s
    free = set(contenders)

    def joins(earlier: Contender, later: Contender, bite: Bite) -> bool:
        pair = alone[earlier], alone[later]
        if not _can_run_on(*pair):
            return False
        if earlier.kept and later.kept:
            return True
        hull = max(bite.span.end, later.span.end) - min(bite.span.start, earlier.span.start)
        hull_s = to_seconds(hull, bite.episode.rate)
        is_spoken = all(each.text for each in pair)
        are_both_good = {earlier, later} <= sure and hull_s <= LONGEST_BITE_S
        is_wanted = are_both_good or _belong_together(*pair, bite.lead is earlier)
        has_room = hull_s <= longest_s and (may_lengthen_kept or not bite.lead.kept)
        return has_room and is_spoken and is_wanted

    for seed in sorted(contenders, key=lambda c: (not c.kept, alone[c].planned is None)):
        if seed in free:
            bite = alone[seed]
            while (c := after.get(bite.parts[-1])) in free and c and joins(bite.parts[-1], c, bite):
                bite = Bite((*bite.parts, c))
            while (c := before.get(bite.parts[0])) in free and c and joins(c, bite.parts[0], bite):
                bite = Bite((c, *bite.parts))
            free.difference_update(bite.parts)
            yield bite


def _can_run_on(earlier: Bite, later: Bite) -> bool:
    """Only a short, free silence of their own scene lies between them."""
    episode, gap = earlier.episode, Span(earlier.span.end, later.span.start)
    most_s = _LONGEST_PLANNED_GAP_S if earlier.is_planned_with(later) else _LONGEST_GAP_S
    return (
        earlier.ranking is later.ranking
        and 0 <= to_seconds(gap.frames, episode.rate) <= most_s
        and max(earlier.lead.bounds.end, gap.start) >= gap.end
        and scenes_of(episode)[earlier.span.start] == scenes_of(episode)[later.span.end - 1]
        and not talk_of(episode)[gap.slice].any()
    )


def _belong_together(earlier: Bite, later: Bite, is_earlier_lead: bool) -> bool:
    reading = earlier.ranking.reading
    if earlier.planned is not None or later.planned is not None:
        return earlier.is_planned_with(later)
    if reading and any(earlier.holds(m.lines) and later.holds(m.lines) for m in reading.moments):
        return True
    if is_earlier_lead:
        is_reply = later.kind == "comeback" or (not reading and later.seconds <= _LONGEST_REPLY_S)
        return is_unfinished(earlier.text) or (earlier.kind == "accusation" and is_reply)
    is_answer = asks(earlier.text) and need_of_context(later.text) >= _NEEDS_THE_QUESTION
    return is_answer or later.kind == "comeback"
