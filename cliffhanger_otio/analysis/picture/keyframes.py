"""Choosing the frames that stand for each shot, while the shots are still being found."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ...core.timecode import Span, to_frames
from ...media.scaling import Rgb

_CANDIDATE_EVERY_S = 0.4
_LONGEST_PIECE_S = 5
_UNCHANGED = 5.0


@dataclass(frozen=True)
class SampledFrame:
    frame: int
    picture: Rgb
    thumb: NDArray[np.uint8]


@dataclass(frozen=True)
class KeyFrame:
    frame: int
    picture: Rgb | None
    """None where the key frame before can stand in: nothing changed, or the shot is a flash."""


class KeyFrameChooser:
    """Holds a few seconds of candidates, and picks one from each shot or piece of a long shot."""

    def __init__(self, rate: Fraction) -> None:
        self.step = max(1, to_frames(_CANDIDATE_EVERY_S, rate))
        self._piece = to_frames(_LONGEST_PIECE_S, rate)
        self._candidates: deque[SampledFrame] = deque()
        self._start = 0
        self._in_new_shot = True
        self._last: SampledFrame | None = None

    def offer(self, candidate: SampledFrame) -> None:
        self._candidates.append(candidate)

    def advance(self, cuts: Iterable[int], known_to: int) -> Iterator[KeyFrame]:
        """Take every cut before `known_to`. The end of the file counts as a cut."""
        for cut in cuts:
            yield from self._long_pieces(cut)
            yield from self._choose(cut)
            self._in_new_shot = True
        yield from self._long_pieces(known_to)

    def _long_pieces(self, end: int) -> Iterator[KeyFrame]:
        while end - self._start > 1.5 * self._piece:
            yield from self._choose(self._start + self._piece)

    def _choose(self, end: int) -> Iterator[KeyFrame]:
        piece, is_first = Span(self._start, end), self._in_new_shot
        self._start, self._in_new_shot = end, False
        inside = []
        while self._candidates and self._candidates[0].frame < end:
            inside.append(self._candidates.popleft())
        if not inside:
            yield KeyFrame(piece.start, None)
            return
        inside.sort(key=lambda candidate: abs(2 * candidate.frame - piece.start - piece.end))
        central = inside[: max(1, len(inside) // 3)]
        best = max(central, key=lambda candidate: sharpness(candidate.picture))
        if self._differs(best):
            self._last = best
            yield KeyFrame(best.frame, best.picture)
        elif is_first:
            yield KeyFrame(best.frame, None)

    def _differs(self, candidate: SampledFrame) -> bool:
        if self._last is None:
            return True
        change = candidate.thumb.astype(np.float32) - self._last.thumb
        return bool(np.sqrt(np.square(change).mean()) > _UNCHANGED)


def sharpness(picture: Rgb) -> float:
    """The strength of fine detail: the deviation of the Laplacian, in 0..1."""
    green = picture[..., 1].astype(np.float32)
    around = green[:-2, 1:-1] + green[2:, 1:-1] + green[1:-1, :-2] + green[1:-1, 2:]
    return float((green[1:-1, 1:-1] - around / 4).std() / 255) if around.size else 0.0
