"""How well a promo and an episode agree, frame by frame, when they are played side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...analysis.picture.fingerprints import Fingerprints
from ...core.spans import Floats, Ints, Mask
from ...core.timecode import Span
from .texture import as_rows, dots, texture
from .warp import SharedPixels, Warp

CHANCE_LIKENESS = 0.4
"""Pictures that correlate less than this are taken to be different."""
_CLOSENESS_WEIGHT, _LIKENESS_NOISE = 0.1, 0.003
_IN_STEP_WEIGHT, _IN_STEP_NOISE = 0.4, 0.03
"""Each gain is the logarithm of what is left to perfect agreement, which noise keeps finite."""
_MOTION_COUNTS_ABOVE_CHANCE = 0.3
"""The likeness above chance from which moving alike counts in full."""

_LAGS_S = (0.16, 0.48)
_MOTION_NOISE = 1e-4
_SLIP_COST = 0.05
"""In likeness, for each frame that a source lies off its time map."""
_ONE_SHOT_RATIO, _ONE_SHOT_SLACK = 3, 0.02

_SHORTLIST_SHARE = 0.7
"""Of the best start's gain."""
_START_REACH_FRAMES = 3
_FIT_OFFSETS = np.arange(-16, 17) / 4
_FRAME_FOR_FRAME_RATIOS = (0.75, 1.3)
"""Between these ratios of the two rates, an NLE may have played every frame once."""
_USUAL_SPEEDS = (1, 25 / 24, 24 / 25)
_ODD_SPEEDS = (1.1, 1.2, 1.25, 4 / 3, 1.5, 2, 0.9, 0.8, 0.75, 2 / 3, 0.6, 0.5)
RETIMING_COST = 0.15
"""The share of its gain that a time map loses for an unusual speed."""
_CONFORMING_COST, _FRACTION_COST = 0.01, 1e-3
"""Ties go to real time, and to whole frames."""
_FIT_S = 2.0
_LOST_GAIN = 0.3
"""A time map is followed until no frame in the last quarter of a stride gains this much."""


class TimeMap(NamedTuple):
    """Promo frame p shows the episode frame nearest to `start + speed × p`."""

    start: float
    speed: float
    is_retimed: bool
    """Slow or fast motion, beyond what a change of frame rate brings."""

    def at(self, promo_frames: Ints) -> NDArray[np.float64]:
        return self.start + self.speed * promo_frames


class FrameAgreement(NamedTuple):
    """Values for each promo frame, along the last axis."""

    sources: Ints
    likeness: Floats
    """The correlation of the two pictures."""
    motion: Floats
    """From -1 to 1: how far they change alike. Only this tells takes of one angle apart."""

    @property
    def gain(self) -> Floats:
        """The evidence that the frame came from there: negative where it did not."""
        return gain(self.likeness, self.motion)


def gain(likeness: Floats, motion: Floats) -> Floats:
    """Evidence that grows steeply as pictures, or their changes, come close to being the same."""
    above = likeness - CHANCE_LIKENESS
    closeness = -_CLOSENESS_WEIGHT * np.log(1 + _LIKENESS_NOISE - likeness.clip(0, 1))
    in_step = -_IN_STEP_WEIGHT * np.log(1 + _IN_STEP_NOISE - motion.clip(-_IN_STEP_NOISE, 1))
    trust = (above / _MOTION_COUNTS_ABOVE_CHANCE).clip(0, 1)
    return np.asarray(above + closeness + in_step * trust, dtype=np.float32)


def _is_one_shot(earlier: Floats, later: Floats) -> Mask:
    """False where two frames differ so much in likeness that a cut or dissolve lies between."""
    worse, better = 1 - np.minimum(earlier, later), 1 - np.maximum(earlier, later)
    return np.asarray(worse < _ONE_SHOT_RATIO * better + _ONE_SHOT_SLACK)


def _best_run_through(gains: Floats, middle: int) -> Floats:
    """For each row, the most gain in one unbroken run that reaches out from a column."""
    sides = gains[:, :middle][:, ::-1], gains[:, middle:]
    return np.asarray(sum(side.cumsum(axis=1).max(axis=1, initial=0) for side in sides))


@dataclass(frozen=True, eq=False)
class Proposal:
    """One account of where a stretch of promo came from."""

    span: Span
    time_map: TimeMap
    aligner: "Aligner"
    agreement: FrameAgreement


@dataclass(frozen=True, eq=False)
class Aligner:
    episode: Fingerprints
    promo: Fingerprints
    warp: Warp
    pixels: SharedPixels
    allowed: Mask
    pace: float = 1.0
    """The speed at which the promo is first supposed to play: 0.5 for slow motion."""

    @property
    def real_time(self) -> float:
        return float(self.episode.rate / self.promo.rate)

    @property
    def step(self) -> float:
        """Episode frames for each promo frame."""
        return self.real_time * self.pace

    def textures(self, promo_frames: slice | Ints, sources: Ints) -> tuple[Floats, Floats]:
        return (
            texture(self.pixels.promo(self.promo.thumbs[promo_frames])),
            texture(self.pixels.episode(self.episode.thumbs[sources])),
        )

    def compare(self, span: Span, places: NDArray[np.float64]) -> FrameAgreement:
        """Agreement along each row of `places`: an episode position for each frame of `span`."""
        last = self.episode.frames - 1
        nearest = np.floor(places + 0.5).astype(np.int64)
        # A change of rate drops or repeats frames in a pattern that a time map only comes near.
        other = nearest + np.sign(places - nearest).astype(np.int64)
        first = int(np.clip(nearest.min() - 1, 0, last))
        frames = np.arange(first, np.clip(nearest.max() + 1, 0, last) + 1)
        promo, episode = map(as_rows, self.textures(span.slice, frames))
        alike = promo @ episode.T
        rows = np.arange(span.frames)
        near, far = (choice.clip(0, last) - first for choice in (nearest, other))
        slipped = alike[rows, far] - _SLIP_COST * np.abs(places - other)
        columns = np.where(slipped > alike[rows, near], far, near)
        usable = (nearest >= 0) & (nearest <= last) & self.allowed[columns + first]
        likeness = np.maximum(alike[rows, near], slipped) * usable
        motion = self._motion(promo, episode, alike, columns, likeness)
        return FrameAgreement(columns + first, likeness.astype(np.float32), motion)

    def _motion(
        self, promo: Floats, episode: Floats, alike: Floats, columns: Ints, likeness: Floats
    ) -> Floats:
        """How far each promo frame and its source change alike, towards the frames around them.

        `alike` correlates each promo frame with each episode frame. `columns` are the sources.
        """
        rows, among = np.arange(len(promo)), episode @ episode.T
        motion, counts = np.zeros((2, *columns.shape), np.float32)
        for lag in {min(self.promo.frames_in(lag_s), len(promo) // 2) for lag_s in _LAGS_S} - {0}:
            now, later = columns[:, :-lag], columns[:, lag:]
            moved, own = alike[lag:] - alike[:-lag], promo[lag:] - promo[:-lag]
            together = moved[rows[:-lag], later] - moved[rows[:-lag], now]
            both = dots(own, own) + among[now, now] + among[later, later] - 2 * among[now, later]
            paired = _is_one_shot(likeness[:, :-lag], likeness[:, lag:])
            for side in (np.s_[:, :-lag], np.s_[:, lag:]):
                motion[side] += paired * 2 * together / (both + _MOTION_NOISE)
                counts[side] += paired
        return np.asarray(motion / np.maximum(counts, 1))

    def shortlist(self, frames: Ints, steps: Ints, starts: Sequence[int], count: int) -> list[int]:
        """The best of many starts, judged on a few promo frames that lie `steps` after each."""
        if not starts:
            return []
        promo, episode = self.textures(frames, np.add.outer(starts, steps).ravel())
        promo, episode = as_rows(promo), episode.reshape(len(starts), len(steps), -1)
        likeness = np.einsum("ij,kij->k", promo, episode) / len(steps)
        ours, theirs = np.diff(promo, axis=0).ravel(), as_rows(np.diff(episode, axis=1))
        motion = 2 * theirs @ ours / (ours @ ours + dots(theirs, theirs) + _MOTION_NOISE)
        gains = gain(likeness, motion)
        best = np.argsort(-gains)[:count]
        least = max(0, _SHORTLIST_SHARE * gains.max())
        return [starts[index] for index in best if gains[index] > least]

    def best_start(self, window: Span, near: int) -> tuple[float, int]:
        """The mean gain of the best source for a window's first frame near a guess, and that."""
        starts = near + np.arange(-_START_REACH_FRAMES, _START_REACH_FRAMES + 1)
        places = starts[:, None] + self.step * np.arange(window.frames)
        gains = self.compare(window, places).gain.mean(axis=1)
        return float(gains.max()), int(starts[gains.argmax()])

    def fit(self, window: Span, start: int) -> TimeMap:
        """The speed and offset that explain the most around a window whose source is known."""
        reach, middle = self.promo.frames_in(_FIT_S), window.start + window.frames // 2
        span = Span(max(0, middle - reach), min(self.promo.frames, middle + reach))
        usual = self._usual_speeds()
        speeds = np.unique([*usual, *np.multiply(_ODD_SPEEDS, self.real_time)])
        centres = round(start + self.step * (middle - window.start)) + _FIT_OFFSETS
        speed, centre = (grid.ravel() for grid in np.meshgrid(speeds, centres))
        places = centre[:, None] + speed[:, None] * (np.arange(*span) - middle)
        totals = _best_run_through(self.compare(span, places).gain, middle - span.start)
        odd = ~np.isin(speed, usual)
        kept = 1 - RETIMING_COST * odd - _CONFORMING_COST * (speed != self.real_time)
        best = int(np.argmax(totals * kept - _FRACTION_COST * np.abs(centre - np.round(centre))))
        return TimeMap(
            float(centre[best] - speed[best] * middle), float(speed[best]), bool(odd[best])
        )

    def _usual_speeds(self) -> list[float]:
        """Those that a change of frame rate alone can bring."""
        lowest, highest = _FRAME_FOR_FRAME_RATIOS
        frame_for_frame = [1.0] if lowest < self.real_time < highest else []
        return [*frame_for_frame, *(speed * self.real_time for speed in _USUAL_SPEEDS)]

    def follow(self, window: Span, time_map: TimeMap) -> Proposal:
        """Play on along a time map, both ways from a window, for as long as the two agree."""
        stride = self.promo.frames_in(_FIT_S)
        pieces = {window: self._along(window, time_map)}
        for direction in (-1, 1):
            span = window
            while (span := self._beside(span, direction * stride)).frames:
                pieces[span] = self._along(span, time_map)
                if pieces[span].gain[::direction][-stride // 4 :].max() < _LOST_GAIN:
                    break
        spans = sorted(pieces)
        joined = (np.concatenate(values) for values in zip(*map(pieces.get, spans), strict=True))
        whole = Span(spans[0].start, spans[-1].end)
        return Proposal(whole, time_map, self, FrameAgreement(*joined))

    def _beside(self, span: Span, frames: int) -> Span:
        if frames < 0:
            return Span(max(0, span.start + frames), span.start)
        return Span(span.end, min(self.promo.frames, span.end + frames))

    def _along(self, span: Span, time_map: TimeMap) -> FrameAgreement:
        lag = self.promo.frames_in(max(_LAGS_S))
        wider = Span(max(0, span.start - lag), min(self.promo.frames, span.end + lag))
        agreement = self.compare(wider, time_map.at(np.arange(*wider))[None])
        inside = slice(span.start - wider.start, span.end - wider.start)
        sources, likeness, motion = agreement
        return FrameAgreement(sources[0, inside], likeness[0, inside], motion[0, inside])
