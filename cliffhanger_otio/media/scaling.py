"""From a decoded picture to upright, standard-range RGB or BT.709 video at any size."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import chain, groupby

import av
import av.filter
import numpy as np
from av.video.reformatter import (
    ColorPrimaries,
    ColorRange,
    Colorspace,
    Interpolation,
    VideoReformatter,
)
from numpy.typing import NDArray

from .source import Source

Rgb = NDArray[np.uint8]

_PQ, _HLG = 16, 18  # Transfer characteristics, as numbered in ITU-T H.273.
_UNSPECIFIED, _BT2020 = 2, 9
_OTHER_PRIMARIES = (5, 6, 7, _BT2020, 11, 12)  # Those of SD, and both kinds of P3.
_UNSCALABLE_MATRICES = (8, *range(10, 18))
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]], np.float32
)


class Scaler:
    """Keeps its scaling contexts, since setting one up costs more than using it."""

    def __init__(self, source: Source, size: tuple[int, int], *, samples: int | None = None):
        """With `samples`, each output pixel averages only that many source pixels each way."""
        self._quarter_turns = source.rotation // 90
        self._width, self._height = size[::-1] if self._quarter_turns % 2 else size
        self._samples = samples
        self._thinner, self._scaler = VideoReformatter(), VideoReformatter()
        self._to_video = VideoReformatter()

    def video(self, picture: av.VideoFrame, *, roughly: bool = False) -> av.VideoFrame:
        """As BT.709 yuv420p, which may be the picture itself. Few need the slow way, by RGB.

        `roughly` shrinks by averaging, which is quicker and a little softer.
        """
        layout, matrix = picture.format, _matrix(picture)
        if (
            self._quarter_turns
            or layout.is_rgb
            or layout.has_palette
            or picture.color_trc in (_PQ, _HLG)
            or picture.colorspace in _UNSCALABLE_MATRICES
        ):
            picture, matrix = av.VideoFrame.from_ndarray(self(picture), "rgb24"), None
            size = picture.width, picture.height
        else:
            size = self._width, self._height
            if self._shows_combing(picture):
                # Shrinking hides the steps that one field alone has on diagonals.
                is_shrinking = self._height < picture.height
                way = ("field", "type=top") if is_shrinking else ("estdif", "mode=frame")
                picture = filtered(picture, *way) or picture
        is_other_gamut = picture.color_primaries in _OTHER_PRIMARIES
        averages = roughly and picture.height > size[1]
        return self._to_video.reformat(
            picture,
            *size,
            "yuv420p",
            src_colorspace=matrix,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            dst_color_primaries=ColorPrimaries.BT709 if is_other_gamut else None,
            interpolation=Interpolation.AREA if averages else Interpolation.BICUBIC,
            threads=1,
        )

    def _shows_combing(self, picture: av.VideoFrame) -> bool:
        return picture.interlaced_frame and self._height > picture.height // 2

    def __call__(self, picture: av.VideoFrame) -> Rgb:
        is_hdr = picture.color_trc in (_PQ, _HLG)
        transfer = picture.color_trc
        matrix = _matrix(picture)
        if self._shows_combing(picture):
            picture = filtered(picture, "estdif", "mode=frame") or picture
        if picture.format.has_palette or picture.colorspace in _UNSCALABLE_MATRICES:
            picture = _scalable(picture)
        if self._samples and picture.width > self._width * self._samples:
            picture = self._thinner.reformat(
                picture,
                self._width * self._samples,
                self._height * self._samples,
                interpolation=Interpolation.POINT,
                threads=1,
            )
        is_shrinking = picture.width >= 2 * self._width
        rgb = self._scaler.reformat(
            picture,
            self._width,
            self._height,
            "rgb48le" if is_hdr else "rgb24",
            src_colorspace=matrix,
            interpolation=Interpolation.AREA if is_shrinking else Interpolation.BICUBIC,
            threads=1,
        ).to_ndarray()
        if is_hdr:
            rgb = _tone_map(_linear_light(transfer)[rgb.astype(np.uint16)])
        if self._quarter_turns:
            rgb = np.rot90(rgb, self._quarter_turns)
        return np.ascontiguousarray(rgb, dtype=np.uint8)


def _matrix(picture: av.VideoFrame) -> Colorspace | None:
    """What players assume of a picture that states none."""
    if picture.colorspace != _UNSPECIFIED:
        return None
    return Colorspace.ITU709 if picture.height >= 720 else Colorspace.ITU601


def _scalable(picture: av.VideoFrame) -> av.VideoFrame:
    """FFmpeg's scaler lacks the rarer matrices. The nearest one gives only the colours a cast."""
    if picture.format.has_palette:
        return picture.reformat(format="rgb24")
    picture.colorspace = _BT2020
    return picture


def filtered(picture: av.VideoFrame, name: str, settings: str) -> av.VideoFrame | None:
    """One picture through one of FFmpeg's filters, or None if the filter drops it."""
    graph = _graph(picture, name, settings)
    graph.vpush(picture)
    graph.vpush(None)
    try:
        return graph.vpull()
    except av.EOFError:
        return None


def deinterlaced(pictures: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Pictures in playing order, each mended from its neighbours. What is still stays sharp."""
    for _, alike in groupby(pictures, lambda p: (p.width, p.height, p.format.name)):
        first = next(alike)
        graph = _graph(first, "bwdif", "mode=send_frame:deint=interlaced")
        for picture in chain([first], alike, [None]):
            graph.vpush(picture)
            with suppress(av.BlockingIOError, av.EOFError):
                while True:
                    yield graph.vpull()


def _graph(picture: av.VideoFrame, name: str, settings: str) -> av.filter.Graph:
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=picture.width,
        height=picture.height,
        format=picture.format,
        time_base=picture.time_base or Fraction(1),
    )
    graph.link_nodes(source, graph.add(name, settings), graph.add("buffersink")).configure()
    return graph


@cache
def _linear_light(transfer: int) -> NDArray[np.float32]:
    """Light for each 16-bit code, where 1 is diffuse white (ITU-R BT.2100 and BT.2408)."""
    code = np.linspace(0, 1, 65536)
    if transfer == _PQ:
        root = code ** (1 / 78.84375)
        light = (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** 6.2773946
        return np.asarray(light * 10000 / 203, np.float32)
    upper = (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.asarray(np.where(code <= 0.5, code**2 / 3, upper) ** 1.2 * 1000 / 203, np.float32)


def _tone_map(light: NDArray[np.float32]) -> Rgb:
    light = np.maximum(light @ _BT2020_TO_BT709.T, 0)
    return np.asarray(255 * np.tanh(light) ** (1 / 2.4) + 0.5).astype(np.uint8)
