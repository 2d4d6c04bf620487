"""Accounts of where each moment of a promo could have come from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...analysis.picture.fingerprints import Fingerprints
from ...core.progress import task
from ...core.spans import Mask
from ...core.timecode import Span
from ..by_hash import THRESHOLD_BITS, nearest_hashes
from .align import Aligner, Proposal
from .search import Sketcher, SketchIndex
from .texture import is_card
from .warp import Box, SharedPixels, Warp, likely_warps, picture_box, refine
from .windows import windows_of

SAME_WARP = 0.012
_SETTLED_GAIN = 1.6
"""A window that one proposal explains this well is not searched further."""
_WORTH_FOLLOWING_GAIN = 0.4
_WORTH_FOLLOWING_QUICKLY_GAIN = 0.8
_CLEAR_LIKENESS = 0.9
_MONTAGE_REACH_S = 4.0
_SELF_GAP_S = 5.0


class PromoLayout(NamedTuple):
    """How a promo's pictures are compared with the episode's."""

    warp: Warp
    has_caption: bool = False

    def is_like(self, other: "PromoLayout") -> bool:
        close = self.warp.distance(other.warp) < SAME_WARP
        return close and self.has_caption == other.has_caption


class Proposer:
    def __init__(
        self, episode: Fingerprints, promo: Fingerprints, allowed: Mask, *, thorough: bool
    ) -> None:
        self._episode, self._promo, self._allowed = episode, promo, allowed
        self._thorough = thorough
        self._index = SketchIndex(episode)
        self._sketchers: dict[tuple[Box, bool], Sketcher] = {}
        self._proposals: list[Proposal] = []
        self._gain = np.zeros(promo.frames, np.float32)
        self._likeness = np.zeros(promo.frames, np.float32)
        self._support: dict[PromoLayout, float] = {}

    def proposals(self, regions: Sequence[Span]) -> list[Proposal]:
        windows = [window for region in regions for window in windows_of(self._promo, region)]
        probes = windows if self._thorough else windows[:: min(3, len(windows) // 60 + 1)]
        tried: dict[Span, PromoLayout] = {}
        with task("Matching pictures", len(probes)) as advance:
            for window in sorted(probes, key=lambda window: -window.frames):
                tried[window] = self._explore(window)
                advance(1)
        reach = self._promo.frames_in(_MONTAGE_REACH_S)
        for window in windows + windows[::-1]:
            nearby = self._gain[max(0, window.start - reach) : window.end + reach]
            if window not in tried and nearby.max() > _SETTLED_GAIN:
                tried[window] = self._explore(window)
        # A camera move can pass for a punch-in, so the promo's usual warp gets its say on all.
        usual = self.usual
        for window, layout in tried.items():
            if layout != usual and (self._thorough or self._gain[window.slice].any()):
                self._try(window, usual, adjust=False)
        return self._proposals

    @property
    def usual(self) -> PromoLayout:
        return max(self._support, key=self._support.__getitem__, default=PromoLayout(Warp()))

    def _explore(self, window: Span) -> PromoLayout:
        """Search ever more widely until the window is explained. Returns the first layout tried."""
        usual = self.usual
        if not self._is_settled(window):
            self._try(window, usual, adjust=False)
        box, _ = self._boxes(window, has_caption=False)
        if is_card(box.crop(self._promo.thumbs[window.start + window.frames // 2])):
            return usual
        for has_caption in (False, True)[: 1 + self._thorough]:
            is_clear = has_caption and np.median(self._likeness[window.slice]) > _CLEAR_LIKENESS
            if not self._is_settled(window) and not is_clear:
                for warp in self._warps_for(window, has_caption=has_caption):
                    if not (layout := PromoLayout(warp, has_caption)).is_like(usual):
                        self._try(window, layout, adjust=True)
        is_familiar = np.median(self._likeness[window.slice]) > _CLEAR_LIKENESS
        if self._thorough and is_familiar and not self._is_settled(window):
            self._try(window, usual, adjust=False, pace=0.5)
        return usual

    def _is_settled(self, window: Span) -> bool:
        return bool(np.quantile(self._gain[window.slice], 0.3) > _SETTLED_GAIN)

    def _boxes(self, window: Span, *, has_caption: bool) -> tuple[Box, Box]:
        box = picture_box(self._promo.thumbs[window.slice][::4])
        return box.above_captions() if has_caption else box, self._index.box

    def _sources_for(self, window: Span) -> Mask:
        if self._promo is not self._episode:
            return self._allowed
        later = self._allowed.copy()
        later[: window.end + self._episode.frames_in(_SELF_GAP_S)] = False
        return later

    def _warps_for(self, window: Span, *, has_caption: bool) -> list[Warp]:
        """The warps under which the middle of a window looks most like something."""
        episode, promo = self._episode, self._promo
        whole, boxes = (self._boxes(window, has_caption=flag) for flag in (False, has_caption))
        if (key := (whole[0], has_caption)) not in self._sketchers:
            wider = promo.aspect / episode.aspect
            warps = likely_warps(*whole, wider, off_centre=self._thorough)
            self._sketchers[key] = self._index.sketcher(warps, boxes[0])
        middle, allowed = window.start + window.frames // 2, self._sources_for(window)
        found = self._index.lookalikes(
            promo.thumbs[middle], self._sketchers[key], allowed, 4 if self._thorough else 1
        )
        seeds = [
            (frame, warp)
            for frame, warp, likeness in found
            if likeness > (0.5 if self._thorough else 0.75)
        ]
        if self._thorough:
            distances, frames = nearest_hashes(promo.hashes[[middle]], episode.hashes)
            if distances[0] < THRESHOLD_BITS and allowed[frames[0]]:
                seeds.append((int(frames[0]), Warp()))
        refined = [
            refine(warp, promo.thumbs[[middle]], episode.thumbs[[frame]], boxes)
            for frame, warp in seeds
        ]
        distinct: list[Warp] = []
        for warp, likeness in sorted(refined, key=lambda item: -item[1]):
            is_rival = likeness > max(0.5, max(item[1] for item in refined) - 0.1)
            if is_rival and all(warp.distance(f) > SAME_WARP for f in distinct):
                distinct.append(warp)
        return distinct[:2]

    def _try(self, window: Span, layout: PromoLayout, *, adjust: bool, pace: float = 1) -> None:
        boxes = self._boxes(window, has_caption=layout.has_caption)
        gain, start, aligner = self._place(window, layout.warp, boxes, pace)
        for _ in range(2 if adjust else 0):
            rival = max(_WORTH_FOLLOWING_GAIN, self._gain[window.slice].mean())
            if aligner is None or gain < rival / 2:
                break
            adjusted = self._adjusted(window, start, aligner, boxes)
            if adjusted.distance(aligner.warp) < SAME_WARP / 4:
                break
            before, (gain, start, aligner) = gain, self._place(window, adjusted, boxes, pace)
            if gain < before + 0.05:
                break
        least = _WORTH_FOLLOWING_GAIN if self._thorough else _WORTH_FOLLOWING_QUICKLY_GAIN
        if aligner and gain > max(least, 0.92 * self._gain[window.slice].mean()):
            proposal = aligner.follow(window, aligner.fit(window, start))
            self._keep(proposal, layout._replace(warp=aligner.warp))

    def _place(
        self, window: Span, warp: Warp, boxes: tuple[Box, Box], pace: float
    ) -> tuple[float, int, Aligner | None]:
        """The best source of a window under one warp: its gain and its first frame."""
        pixels = SharedPixels.of(warp, *boxes)
        if pixels is None:
            return 0.0, 0, None
        aligner = Aligner(self._episode, self._promo, warp, pixels, self._allowed, pace)
        offsets = np.unique(np.linspace(0, window.frames - 1, 6).astype(np.int64))
        frames, steps = window.start + offsets, np.round(offsets * aligner.step).astype(int)
        starts = self._index.starts(
            self._promo.thumbs[frames],
            self._index.sketcher([warp], boxes[0]),
            steps,
            self._sources_for(window),
            40 if self._thorough else 8,
        )
        starts = aligner.shortlist(frames, steps, starts, 3 if self._thorough else 1)
        gain, start = max((aligner.best_start(window, near) for near in starts), default=(0.0, 0))
        return gain, start, aligner

    def _adjusted(self, window: Span, start: int, aligner: Aligner, boxes: tuple[Box, Box]) -> Warp:
        offsets = np.array([1, 2, 3]) * window.frames // 4
        sources = np.round(start + offsets * aligner.step).astype(np.int64)
        promo = self._promo.thumbs[window.start + offsets]
        episode = self._episode.thumbs.take(sources, axis=0, mode="clip")
        return refine(aligner.warp, promo, episode, boxes)[0]

    def _keep(self, proposal: Proposal, layout: PromoLayout) -> None:
        self._proposals.append(proposal)
        gain, best = proposal.agreement.gain, self._gain[proposal.span.slice]
        layout = next(filter(layout.is_like, self._support), layout)
        added = float((gain.clip(0) ** 2 - best**2).clip(0).sum())
        self._support[layout] = self._support.get(layout, 0.0) + added
        self._likeness[proposal.span.slice][gain > best] = proposal.agreement.likeness[gain > best]
        np.maximum(best, gain, out=best)
