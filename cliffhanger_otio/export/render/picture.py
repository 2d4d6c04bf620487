"""The cut's picture, frame for frame: clips, covers and cards, each framed as the cut says."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import repeat

from PIL import Image

from ...core.timecode import Span
from ...edit.cut import Card, Crop, Cut, Format, Placed
from ...media.seek import read_pictures
from ..card_still import read_card_still
from ..text import file_name, one_line
from ..transform import Size, filling
from .canvas import Box, Canvas
from .lettering import lettering

_ROUNDING_PIXELS = 2
_TITLE_HEIGHT, _TIMECODE_HEIGHT = 1 / 12, 1 / 24
"""Of the frame's short side."""
_SMALLEST_LETTERS = 9
_SAFE_WIDTH = 0.9


def pictures(cut: Cut, size: Size) -> Iterator[Canvas]:
    """One for each of the timeline's frames. Those of a card are all one and the same."""
    play = partial(
        clip_pictures,
        shape=cut.format,
        size=size,
        burns_in=cut.delivery.burns_in_timecode,
        finely=cut.delivery.is_full_size,
    )
    for under in cut.track:
        for placed, shown in cut.visible(under):
            yield from play(placed, shown)
    clips = {placed.record: placed for placed in cut.card_clips}
    for card, record in cut.card_track:
        if record in clips:
            yield from play(clips[record], record)
        else:
            yield from repeat(card_picture(card, size), record.frames)


def frame_size(shape: Size, long_side: int) -> Size:
    """A size of that shape, never enlarged."""
    side = min(long_side, max(shape))
    return _fit(shape, (side, side))


def _fit(shape: Size, box: Size) -> Size:
    """The largest size of that shape inside the box, in the even numbers that H.264 needs."""
    scale = min(Fraction(limit // 2, side) for side, limit in zip(shape, box, strict=True))
    width, height = (2 * max(1, round(side * scale)) for side in shape)
    return width, height


def _inside_bars(shape: Size, size: Size) -> Size:
    inner = _fit(shape, size)
    return size if max(size[0] - inner[0], size[1] - inner[1]) <= _ROUNDING_PIXELS else inner


def clip_pictures(
    placed: Placed,
    shown: Span,
    shape: Format,
    size: Size,
    *,
    burns_in: bool = False,
    finely: bool = False,
) -> Iterator[Canvas]:
    """Another rate drops or repeats frames, as an NLE does."""
    source, framing = placed.clip.source, placed.clip.framing
    own_size = source.display_size
    numbers = [placed.source_frame(frame, shape.rate) for frame in range(*shown)]
    read_size = _inside_bars(own_size, size)
    if framing:  # No larger than the tightest crop needs.
        scale = max(filling(key.crop, own_size, size).scale for key in framing.keys)
        read_size = frame_size(own_size, round(max(own_size) * scale))
    burner = _TimecodeBurner(file_name(source), size) if burns_in else None
    read = read_pictures(source, numbers, read_size, finely=finely)
    for number, picture in zip(numbers, read, strict=True):
        canvas = Canvas.of(picture)
        if framing:
            canvas = canvas.cropped(_window(framing.at(number), own_size, shape.display_size), size)
        canvas = canvas.centred(size)
        if burner:
            burner.burn(canvas, source.clock.timecode(number))
        yield canvas


def _window(crop: Crop, shape: Size, frame: Size) -> Box:
    """The part of a picture that its transform leaves in the frame."""
    scale, right, down = filling(crop, shape, frame)
    width, height = shape[0] * scale, shape[1] * scale
    left, top = 0.5 - (right + frame[0] / 2) / width, 0.5 - (down + frame[1] / 2) / height
    return left, top, left + frame[0] / width, top + frame[1] / height


def card_picture(card: Card, size: Size) -> Canvas:
    """Its still, or else its name on black."""
    if card.still:
        still = read_card_still(card.still)
        still = still.resize(_inside_bars(still.size, size), Image.Resampling.LANCZOS)
        return Canvas.of_rgb(still).centred(size)
    canvas = Canvas.black(size)
    title = _line(one_line(card.name), _TITLE_HEIGHT, size)
    canvas.write(title, (size[0] - title.width) // 2, (size[1] - title.height) // 2)
    return canvas


def _line(text: str, height: float, size: Size) -> Image.Image:
    pixels = max(_SMALLEST_LETTERS, round(min(size) * height))
    return lettering(text, pixels, int(size[0] * _SAFE_WIDTH))


class _TimecodeBurner:
    """The timecode above the file's name, at the top left, clear of a player's controls."""

    def __init__(self, name: str, size: Size) -> None:
        self._size = size
        self._name = _line(name, _TIMECODE_HEIGHT, size)

    def burn(self, canvas: Canvas, timecode: str) -> None:
        left, top = (round(side * (1 - _SAFE_WIDTH) / 2) for side in self._size)
        for line in (_line(timecode, _TIMECODE_HEIGHT, self._size), self._name):
            canvas.write(line, left, top, margin=line.height // 4)
            top += line.height
