"""The tiny picture that stands for each frame, and how two of them differ."""

import numpy as np
from numpy.typing import NDArray

from ..core.spans import Floats

THUMB_WIDTH, THUMB_HEIGHT = 48, 27
FLAT_CONTRAST = 2.0
UNLIKE, UNLIKE_AMID_MOTION = 0.12, 0.35
"""Between pictures that are more alike than this, only a change of colour is taken for a cut."""

Thumbs = NDArray[np.uint8]


class ThumbRun:
    """A run of RGB thumbs at half size, as rows."""

    def __init__(self, thumbs: Thumbs) -> None:
        quads = (thumbs[:, y : THUMB_HEIGHT - 1 : 2, x::2] for y in (0, 1) for x in (0, 1))
        halved = sum(quads, start=np.zeros((1, 1, 1, 1), np.float32)) / 4
        self.rows = halved.reshape(len(thumbs), -1)
        centred = (halved - halved.mean(axis=(1, 2), keepdims=True)).reshape(len(thumbs), -1)
        self.contrast = centred.std(axis=1)
        self._patterns = centred / np.maximum(self.contrast, FLAT_CONTRAST)[:, None]

    def shifted(self, offset: int) -> NDArray[np.intp]:
        return np.clip(np.arange(len(self.rows)) + offset, 0, len(self.rows) - 1)

    def change(self, first: int, second: int) -> Floats:
        """The mean difference between the frames at two offsets from each frame."""
        difference = self.rows[self.shifted(first)] - self.rows[self.shifted(second)]
        return np.asarray(np.abs(difference).mean(axis=1))

    def unlikeness(self, first: int, second: int) -> Floats:
        """The same, whatever the exposure: 0 for one pattern, about 1 for unrelated ones."""
        difference = self._patterns[self.shifted(first)] - self._patterns[self.shifted(second)]
        return np.asarray(np.square(difference).mean(axis=1) / 2)
