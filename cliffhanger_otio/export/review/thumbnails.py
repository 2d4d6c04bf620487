"""A JPEG for each clip, caught from the movie as it is rendered, so that none is decoded twice."""

import io
from collections.abc import Iterable

from ...core.timecode import Span
from ...edit.cut import Card, Format, Placed
from ..render.canvas import Canvas
from ..render.picture import View, card_picture, clip_pictures, frame_size

_LONG_SIDE = 384


class Thumbnails:
    def __init__(self, shape: Format, expected: Iterable[tuple[Placed, Span]]) -> None:
        self._shape, self._size = shape, frame_size(shape.display_size, _LONG_SIDE)
        self._expected = {self._view(placed, shown) for placed, shown in expected}
        self._caught: dict[View, bytes] = {}

    def watch(self, view: View, canvas: Canvas) -> None:
        if view in self._expected:
            self._caught[view] = _jpeg(canvas.cropped((0, 0, 1, 1), self._size))

    def of_clip(self, placed: Placed, shown: Span) -> bytes:
        """The middle of those frames, framed as it plays. It is read now if it was not caught."""
        if caught := self._caught.get(self._view(placed, shown)):
            return caught
        ((_, canvas),) = clip_pictures(placed, _middle(shown), self._shape, self._size)
        return _jpeg(canvas)

    def of_card(self, card: Card) -> bytes:
        return _jpeg(card_picture(card, self._size))

    def _view(self, placed: Placed, shown: Span) -> View:
        return View.of(placed, _middle(shown).start, self._shape.rate)


def _middle(shown: Span) -> Span:
    frame = sum(shown) // 2
    return Span(frame, frame + 1)


def _jpeg(canvas: Canvas) -> bytes:
    jpeg = io.BytesIO()
    canvas.rgb().save(jpeg, "JPEG", quality=78, optimize=True)
    return jpeg.getvalue()
