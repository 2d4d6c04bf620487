"""The picture side of the decoding pass. TransNetV2 runs on other threads as frames arrive."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...core.cache import Arrays
from ...core.spans import Floats, runs
from ...core.timecode import Span
from ...encoders.mediapipe import FaceFinder
from ...encoders.siglip import SIDE
from ...encoders.transnet import load_network
from ...media.picture_decoder import LARGE_HEIGHT
from ...media.scaling import Rgb, Scaler
from ...media.skimming import Picture
from ...media.source import Source
from .fingerprints import as_thumbs, to_grey
from .key_pictures import compressed
from .keyframes import KeyFrame, KeyFrameChooser, SampledFrame
from .looks import look, plainness, spread
from .shots import CONTEXT, find_cuts

_BLOCK_FRAMES = 500
_SAMPLES_EACH_WAY = 3


class _KeyPicture(NamedTuple):
    jpeg_end: int
    look: Floats
    plainness: float
    face: float


class PictureMeter:
    """Takes frames in order. Apart from its results, it holds under a minute of them."""

    def __init__(self, source: Source, device: str, pool: ThreadPoolExecutor) -> None:
        self._network, self._faces = load_network(device), FaceFinder()
        self._true_size = (
            max(1, round(SIDE * source.display_size[0] / source.display_size[1])),
            SIDE,
        )
        self._pool = pool
        samples = _SAMPLES_EACH_WAY if source.height >= LARGE_HEIGHT else None
        self._scale = Scaler(source, (SIDE, SIDE), samples=samples)
        self._chooser = KeyFrameChooser(source.rate)
        self._recent: list[Rgb] = []
        self._grey = bytearray()
        self._damaged: list[bool] = []
        self._judged = 0
        self._judging: deque[tuple[int, Future[list[int]]]] = deque()
        self._shots = [0]
        self._keys: list[tuple[int, int]] = []
        self._jpegs = bytearray()
        self._pictures: list[_KeyPicture] = []

    @property
    def frames(self) -> int:
        return len(self._damaged)

    @property
    def thumbs(self) -> NDArray[np.uint8]:
        return as_thumbs(self._grey)

    def feed(self, picture: Picture) -> None:
        self._recent.append(picture.thumb)
        self._damaged.append(picture.damaged)
        if picture.number % self._chooser.step == 0:
            self._chooser.offer(
                SampledFrame(picture.number, self._scale(picture.full), picture.thumb)
            )
        if self.frames == self._judged + _BLOCK_FRAMES + CONTEXT:
            self._judge(self._judged + _BLOCK_FRAMES)
            self._collect(leave=2)

    def finish(self) -> Arrays:
        """The picture fields of `Footage`, and what an `Embedder` needs."""
        self._judge(self.frames)
        self._collect(leave=0)
        self._keep(self._chooser.advance([self.frames], self.frames))
        frames, rows = zip(*self._keys, strict=True)
        jpeg_ends, looks, plain, faces = zip(*self._pictures, strict=True)
        return {
            "shots": np.array(self._shots),
            "key_frames": np.array(frames),
            "looks": spread(np.array(looks), np.array(plain))[list(rows)],
            "plainness": np.array(plain, np.float32)[list(rows)],
            "faces": np.array(faces, np.float32)[list(rows)],
            "picture_of_key": np.array(rows),
            "jpegs": np.frombuffer(self._jpegs, np.uint8),
            "jpeg_edges": np.array([0, *jpeg_ends]),
            "damaged": np.array(runs(np.array(self._damaged)), np.int64).reshape(-1, 2),
            **_measures(self.thumbs),
        }

    def _judge(self, end: int) -> None:
        thumbs = np.stack(self._recent)
        first = self.frames - len(thumbs)
        judged = Span(self._judged - first, end - first)
        self._grey += to_grey(thumbs[judged.slice]).data

        def cuts() -> list[int]:
            found = (first + cut for cut in find_cuts(thumbs, judged, self._network))
            return [cut for cut in found if cut > 1]  # A lone first frame is no shot.

        self._judging.append((end, self._pool.submit(cuts)))
        self._judged = end
        del self._recent[: -2 * CONTEXT]

    def _collect(self, *, leave: int) -> None:
        while self._judging and (len(self._judging) > leave or self._judging[0][1].done()):
            end, cuts = self._judging.popleft()
            self._shots += cuts.result()
            self._keep(self._chooser.advance(cuts.result(), end))

    def _keep(self, keys: Iterator[KeyFrame]) -> None:
        for key in keys:
            if (picture := key.picture) is not None:
                face = self._faces.largest_face(Image.fromarray(picture).resize(self._true_size))
                self._jpegs += compressed(picture)
                self._pictures.append(
                    _KeyPicture(len(self._jpegs), look(picture), plainness(picture), face)
                )
            self._keys.append((key.frame, len(self._pictures) - 1))


def _measures(thumbs: NDArray[np.uint8]) -> Arrays:
    rows = thumbs.reshape(len(thumbs), -1)
    measures = np.empty((3, len(rows)), np.float32)
    for start in range(0, len(rows), 4096):
        block = rows[start : start + 4096].astype(np.float32)
        change = np.diff(block, axis=0, prepend=rows[None, max(0, start - 1)])
        measures[:, start : start + 4096] = block.mean(1), block.std(1), np.abs(change).mean(1)
    return dict(zip(("brightness", "contrast", "motion"), measures / 255, strict=True))
