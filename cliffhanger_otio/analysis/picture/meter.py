"""The picture side of the decoding pass. The networks run on other threads as frames arrive."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray

from ...core.cache import Arrays
from ...core.spans import Floats, runs
from ...core.timecode import Span
from ...encoders.siglip import SIDE, load_picture_encoder
from ...encoders.transnet import load_network
from ...media.decode import Picture
from ...media.scaling import Rgb, Scaler
from ...media.source import Source
from .fingerprints import as_thumbs, to_grey
from .keyframes import KeyFrame, KeyFrameChooser, SampledFrame
from .shots import CONTEXT, find_cuts

_BLOCK_FRAMES = 500
_MOST_WAITING = 24
_MOST_WORKERS = 8


class PictureMeter:
    """Takes frames in order. Apart from its results, it holds under a minute of them."""

    def __init__(self, source: Source, device: str, pool: ThreadPoolExecutor) -> None:
        self._encode, self._network = load_picture_encoder(device), load_network(device)
        self._pool = pool
        self._scale = Scaler(source, (SIDE, SIDE))
        self._chooser = KeyFrameChooser(source.rate)
        self._recent: list[Rgb] = []
        self._grey = bytearray()
        self._damaged: list[bool] = []
        self._judged = 0
        self._judging: deque[tuple[int, Future[list[int]]]] = deque()
        self._shots = [0]
        self._keys: list[tuple[int, int]] = []
        self._embeddings: list[Future[Floats]] = []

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
        """The picture fields of `Footage`."""
        self._judge(self.frames)
        self._collect(leave=0)
        self._keep(self._chooser.advance([self.frames], self.frames))
        frames, rows = zip(*self._keys, strict=True)
        embeddings = np.array([vector.result() for vector in self._embeddings])
        return {
            "shots": np.array(self._shots),
            "key_frames": np.array(frames),
            "embeddings": embeddings[list(rows)].astype(np.float16),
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
            if key.picture is not None:
                self._embeddings.append(self._pool.submit(self._encode, key.picture))
            self._keys.append((key.frame, len(self._embeddings) - 1))
            if len(self._embeddings) > _MOST_WAITING:
                self._embeddings[-_MOST_WAITING].result()


@contextmanager
def measuring_pictures(source: Source, device: str) -> Iterator[PictureMeter]:
    """Many workers, not one team of threads, which would spin while the decoder has a core."""
    cores = torch.get_num_threads()
    workers = min(cores, _MOST_WORKERS)
    pool = ThreadPoolExecutor(
        workers, initializer=torch.set_num_threads, initargs=(cores // workers,)
    )
    try:
        yield PictureMeter(source, device, pool)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


def _measures(thumbs: NDArray[np.uint8]) -> Arrays:
    rows = thumbs.reshape(len(thumbs), -1)
    measures = np.empty((3, len(rows)), np.float32)
    for start in range(0, len(rows), 4096):
        block = rows[start : start + 4096].astype(np.float32)
        change = np.diff(block, axis=0, prepend=rows[None, max(0, start - 1)])
        measures[:, start : start + 4096] = block.mean(1), block.std(1), np.abs(change).mean(1)
    return dict(zip(("brightness", "contrast", "motion"), measures / 255, strict=True))
