"""A BT.709 yuv420p picture to draw on."""

from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image

from ..transform import Size

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in fractions of a picture."""

_BLACK, _WHITE_LUMA = (16, 128, 128), 235
_STEPS = (1, 2, 2)
"""Pixels to a sample, in each plane."""


@dataclass(frozen=True)
class Canvas:
    planes: tuple[Image.Image, ...]

    @classmethod
    def black(cls, size: Size) -> "Canvas":
        sizes = ((size[0] // step, size[1] // step) for step in _STEPS)
        return cls(tuple(Image.new("L", *pair) for pair in zip(sizes, _BLACK, strict=True)))

    @classmethod
    def of(cls, picture: av.VideoFrame) -> "Canvas":
        """Pillow copies a plane when it is first drawn on, so the picture never changes."""
        return cls(
            tuple(
                Image.frombuffer(
                    "L", (p.width, p.height), np.asarray(p), "raw", "L", p.line_size, 1
                )
                for p in picture.planes
            )
        )

    @classmethod
    def of_rgb(cls, image: Image.Image) -> "Canvas":
        picture = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24").reformat(
            format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
        return cls.of(picture)

    @property
    def size(self) -> Size:
        return self.planes[0].size

    def cropped(self, box: Box, size: Size) -> "Canvas":
        """Its edges may fall between pixels, so that a slow move does not judder."""
        left, top, right, bottom = (min(max(edge, 0), 1) for edge in box)
        return Canvas(
            tuple(
                plane.resize(
                    (size[0] // step, size[1] // step),
                    Image.Resampling.BICUBIC,
                    (
                        left * plane.width,
                        top * plane.height,
                        right * plane.width,
                        bottom * plane.height,
                    ),
                )
                for plane, step in zip(self.planes, _STEPS, strict=True)
            )
        )

    def centred(self, size: Size) -> "Canvas":
        """In the middle of black."""
        if size == self.size:
            return self
        outer = Canvas.black(size)
        left, top = (size[0] - self.size[0]) // 4 * 2, (size[1] - self.size[1]) // 4 * 2
        for plane, inner, step in zip(outer.planes, self.planes, _STEPS, strict=True):
            plane.paste(inner, (left // step, top // step))
        return outer

    def write(self, mask: Image.Image, left: int, top: int, *, margin: int = 0) -> None:
        """White lettering, on a black box that is wider by the margin on each side."""
        box = (left - margin, top, left + mask.width + margin, top + mask.height)
        for plane, black, step in zip(self.planes, _BLACK, _STEPS, strict=True):
            plane.paste(black, (box[0] // step, box[1] // step, box[2] // step, box[3] // step))
        self.planes[0].paste(_WHITE_LUMA, (left, top), mask)

    def overlay(self, letters: Image.Image, shade: Image.Image, left: int, top: int) -> None:
        """White lettering, on black that is as opaque as the shade is bright."""
        left, top = left // 2 * 2, top // 2 * 2
        for plane, black, step in zip(self.planes, _BLACK, _STEPS, strict=True):
            plane.paste(black, (left // step, top // step), shade.reduce(step))
            plane.paste(
                _WHITE_LUMA if step == 1 else black,
                (left // step, top // step),
                letters.reduce(step),
            )

    def rgb(self) -> Image.Image:
        return Image.fromarray(self.frame().to_ndarray(format="rgb24"))

    def frame(self) -> av.VideoFrame:
        samples = np.frombuffer(b"".join(plane.tobytes() for plane in self.planes), np.uint8)
        frame = av.VideoFrame.from_numpy_buffer(samples.reshape(-1, self.size[0]), "yuv420p")
        frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
        return frame
