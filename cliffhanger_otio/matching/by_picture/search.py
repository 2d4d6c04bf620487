"""A rough search of a whole episode for the places that a piece of promo could come from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...analysis.picture.fingerprints import Fingerprints
from ...core.spans import Floats, Ints, Mask
from .align import gain
from .texture import as_rows, dots, masked_texture
from .warp import SHAPE, Axis, Box, Warp, picture_box, sampler

_SKETCH = (9, 16)
_KEY_SPACING = 0.4
"""How far the sketch travels between the frames that are tried under every warp."""
_APART_FRAMES = 2


class Sketcher(NamedTuple):
    """For each of some warps, what turns a promo's thumb into a sketch like the episode's."""

    warps: Sequence[Warp]
    down: Floats
    across: Floats
    known: Floats

    def sketch(self, thumbs: NDArray[np.uint8]) -> Floats:
        """One thumb under every warp, or many thumbs under the only one."""
        small = self.down @ thumbs.astype(np.float32) @ self.across.transpose(0, 2, 1)
        return as_rows(masked_texture(small, self.known))


class SketchIndex:
    def __init__(self, episode: Fingerprints) -> None:
        thumbs = episode.thumbs
        self.box = picture_box(thumbs)
        plain = self.sketcher([Warp(Axis(), Axis())], self.box)
        blocks = np.array_split(thumbs, len(thumbs) // 1024 + 1)
        self._sketches = np.concatenate([plain.sketch(block) for block in blocks])
        travelled = np.cumsum(np.sqrt(self._change(1))) // _KEY_SPACING
        self._keys = np.flatnonzero(np.diff(travelled, prepend=-1, append=np.inf))
        self._key_sketches = self._sketches[self._keys]
        self._changes: dict[int, Floats] = {}

    def sketcher(self, warps: Sequence[Warp], promo_box: Box) -> Sketcher:
        matrices, known = [], []
        for side, (count, size) in enumerate(zip(_SKETCH, SHAPE, strict=True)):
            made = {
                axis: sampler(axis, promo_box[side], self.box[side], count, size)
                for axis in {warp[side] for warp in warps}
            }
            matrices.append(np.stack([made[warp[side]][0] for warp in warps]))
            known.append(np.stack([made[warp[side]][1] for warp in warps]))
        (down, across), (rows, columns) = matrices, known
        return Sketcher(warps, down, across, rows[:, :, None] * columns[:, None])

    def lookalikes(
        self, thumb: NDArray[np.uint8], sketcher: Sketcher, allowed: Mask, count: int
    ) -> list[tuple[int, Warp, float]]:
        """The frames most like a thumb, each with its best warp and a rough correlation."""
        usable = allowed[self._keys]
        if not usable.any():
            return []
        keys, sketches = self._keys[usable], self._key_sketches[usable]
        alike, known = sketcher.sketch(thumb) @ sketches.T, as_rows(sketcher.known)
        best = alike.argmax(axis=1)
        likeness = alike.max(axis=1) / np.sqrt(dots(known, sketches[best] ** 2) + 1e-3)
        # The less of the picture a warp shows, the more easily it agrees by chance.
        surprise = np.arctanh(0.98 * likeness.clip(0, 1)) * np.sqrt(known.mean(axis=1))
        found: list[tuple[int, Warp, float]] = []
        for index in np.argsort(-surprise)[: 20 * count].tolist():
            if surprise[index] < 0.8 * surprise.max():
                break
            frame, warp = int(keys[best[index]]), sketcher.warps[index]
            is_new = all(abs(frame - f) > 12 or warp.distance(g) > 0.1 for f, g, _ in found)
            if is_new and len(found) < count:
                found.append((frame, warp, float(likeness[index])))
        return found

    def starts(
        self, thumbs: NDArray[np.uint8], sketcher: Sketcher, steps: Ints, allowed: Mask, count: int
    ) -> list[int]:
        """The frames from which the episode best looks and moves like some thumbs.

        Thumb i is compared with the frame `steps[i]` after the start.
        """
        places = len(self._sketches) - int(steps[-1])
        if places <= 0:
            return []
        sketches = sketcher.sketch(thumbs)
        alike = sketches @ self._sketches.T
        shifted = [slice(step, step + places) for step in steps.tolist()]
        likeness = np.mean([alike[row, frames] for row, frames in enumerate(shifted)], axis=0)
        together, both = np.zeros((2, places), np.float32)
        for row, lag in enumerate(np.diff(steps).tolist()):
            if lag:
                if lag not in self._changes:
                    self._changes[lag] = self._change(lag)
                moved = alike[row + 1] - alike[row]
                together += moved[shifted[row + 1]] - moved[shifted[row]]
                both += np.sum((sketches[row + 1] - sketches[row]) ** 2)
                both += self._changes[lag][shifted[row]]
        scores = gain(likeness, 2 * together / (both + 1e-5))
        scores[~allowed[shifted[len(shifted) // 2]]] = -np.inf
        return _peaks(scores, count)

    def _change(self, lag: int) -> Floats:
        """The squared distance from each sketch to the one `lag` frames later."""
        lengths = np.einsum("ij,ij->i", self._sketches, self._sketches)
        if len(lengths) <= lag:
            return np.zeros(0, np.float32)
        together = dots(self._sketches[lag:], self._sketches[:-lag])
        return np.asarray(np.maximum(lengths[lag:] + lengths[:-lag] - 2 * together, 0))


def _peaks(scores: Floats, count: int) -> list[int]:
    left = scores.copy()
    found: list[int] = []
    while len(found) < count and left[best := int(left.argmax())] > -np.inf:
        found.append(best)
        left[max(0, best - _APART_FRAMES) : best + _APART_FRAMES + 1] = -np.inf
    return found
