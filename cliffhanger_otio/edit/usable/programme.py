"""Which frames of a file are programme, and what the rest are."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...analysis.episode import Episode
from ...core.spans import Mask, to_mask
from ...core.timecode import Span
from .material import bars, blank, cards, with_whole_credits
from .packaging import between_packaging

_MOST_CARDS = 0.6

CARDS, INSERTS = "title cards or credits", "a recap, preview or titles"
TEXTLESS, LINE_UP, BARS, BLACK = "textless", "line-up", "bars", "black"


@dataclass(frozen=True, eq=False)
class Programme:
    frames: int
    left_out: dict[str, Mask]
    """What is not story, by name. The first is the first to be used, where no clip is found."""

    @cached_property
    def tiers(self) -> list[Mask]:
        """The story, and then ever more of the file."""
        tiers = [np.ones(self.frames, dtype=bool)]
        for mask in reversed(self.left_out.values()):
            if (tiers[0] & mask).any():
                tiers.insert(0, tiers[0] & ~mask)
        return tiers

    def kinds_in(self, span: Span) -> list[str]:
        return [kind for kind, mask in self.left_out.items() if mask[span.slice].any()]


def find_programme(
    episode: Episode, inserts: Iterable[Span], included: Mask, shortlist: Mask | None
) -> Programme:
    """`included` is what the user says is story. Only bars and black stay out of that.

    Cards and bars are looked for on the `shortlist` of key frames.
    """
    repeated = to_mask(inserts, episode.frames) & ~included
    footage = episode.footage
    if footage is None:
        return Programme(episode.frames, {INSERTS: repeated})
    black, test_card, lettered = blank(footage), bars(footage, shortlist), cards(footage, shortlist)
    shown = ~(black | test_card)
    sample = _fair_sample(episode, shown, shortlist)
    if lettered[sample].sum() > _MOST_CARDS * sample.sum():  # That is how this show looks.
        lettered[:] = False
    body = between_packaging(episode, black=black, bars=test_card, cards=lettered)
    with_credits = with_whole_credits(lettered, footage, shortlist, body, episode.rate)
    left_out = {
        CARDS: with_credits & shown & ~included,
        INSERTS: repeated,
        TEXTLESS: to_mask([Span(body.end, episode.frames)], episode.frames) & ~included,
        LINE_UP: to_mask([Span(0, body.start)], episode.frames) & ~included,
        BARS: test_card,
        BLACK: black,
    }
    return Programme(episode.frames, left_out)


def _fair_sample(episode: Episode, shown: Mask, shortlist: Mask | None) -> Mask:
    """A shortlist seeks out cards and credits, so its frames with dialogue stand for all."""
    if shortlist is None or episode.footage is None:
        return shown
    looked_at: Mask = shown & shortlist[episode.footage.key_of_frame]
    spoken = looked_at & to_mask(episode.cue_spans, episode.frames)
    return spoken if spoken.any() else looked_at
