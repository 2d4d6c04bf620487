"""The cut's picture, frame for frame: clips, covers and cards, each framed as the cut says."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import islice, repeat
from math import ceil, prod
from typing import NamedTuple

from PIL import Image

from ...core.timecode import Span
from ...edit.cut import Card, Crop, Cut, Format, Placed
from ...media.seek import Care, read_pictures
from ...media.source import Source
from ..card_still import read_card_still
from ..text import file_name, one_line
from ..transform import Size, filling
from .canvas import Box, Canvas
from .lettering import lettering
from .read_ahead import read_ahead

_MOST_FRAMES_AHEAD, _MOST_PIXELS_AHEAD = 50, 30_000_000
"""Enough to keep the encoder busy while the next clip is sought."""
_ROUNDING_PIXELS = 2
_TITLE_HEIGHT, _TIMECODE_HEIGHT = 1 / 12, 1 / 24
"""Of the frame's short side."""
_SMALLEST_LETTERS = 9
_SAFE_WIDTH = 0.9


class View(NamedTuple):
    """A source's frame, framed in some way."""

    source: Source
    frame: int
    crop: Crop | None

    @classmethod
    def of(cls, placed: Placed, record_frame: int, rate: Fraction) -> "View":
        """Another rate drops or repeats frames, as an NLE does."""
        frame, framing = placed.source_frame(record_frame, rate), placed.clip.framing
        return cls(placed.clip.source, frame, framing.at(frame) if framing else None)


Watcher = Callable[[View, Canvas], None]
"""Sees each of the clips' pictures before anything is drawn on it."""


def pictures(cut: Cut, size: Size, watcher: Watcher | None = None) -> Generator[Canvas, None, None]:
    """One for each of the timeline's frames. Those of a card are all one and the same."""
    visible = [part for under in cut.track for part in cut.visible(under)]
    boards = {placed.record: placed for placed in cut.card_clips}
    filmed = (
        picture
        for placed, shown in (*visible, *((board, record) for record, board in boards.items()))
        for picture in clip_pictures(placed, shown, cut.format, size, care_for(cut))
    )
    count = min(_MOST_FRAMES_AHEAD, ceil(_MOST_PIXELS_AHEAD / prod(size)))
    with closing(read_ahead(filmed, count)) as ahead:

        def play(placed: Placed, shown: Span) -> Iterator[Canvas]:
            source, burns_in = placed.clip.source, cut.delivery.burns_in_timecode
            burner = _TimecodeBurner(file_name(source), size) if burns_in else None
            for view, canvas in islice(ahead, shown.frames):
                if watcher:
                    watcher(view, canvas)
                if burner:
                    burner.burn(canvas, source.clock.timecode(view.frame))
                yield canvas

        for placed, shown in visible:
            yield from play(placed, shown)
        for card, record in cut.card_track:
            if record in boards:
                yield from play(boards[record], record)
            else:
                yield from repeat(card_picture(card, size), record.frames)


def care_for(cut: Cut) -> Care:
    """A cut that is reframed, captioned or levelled may be delivered. Any other is a preview."""
    delivery = cut.delivery
    if delivery.is_full_size:
        return "fine"
    is_reframed = cut.format.aspect or any(clip.framing for clip in cut.clips)
    is_finished = delivery.burns_in_captions or delivery.loudness_lufs is not None
    return "usual" if is_reframed or is_finished else "rough"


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
    placed: Placed, shown: Span, shape: Format, size: Size, care: Care = "usual"
) -> Iterator[tuple[View, Canvas]]:
    source, framing = placed.clip.source, placed.clip.framing
    own_size = source.display_size
    views = [View.of(placed, frame, shape.rate) for frame in range(*shown)]
    read_size = _inside_bars(own_size, size)
    if framing:  # No larger than the tightest crop needs.
        scale = max(filling(key.crop, own_size, size).scale for key in framing.keys)
        read_size = frame_size(own_size, round(max(own_size) * scale))
    read = read_pictures(source, (view.frame for view in views), read_size, care)
    for view, picture in zip(views, read, strict=True):
        canvas = Canvas.of(picture)
        if view.crop:
            canvas = canvas.cropped(_window(view.crop, own_size, shape.display_size), size)
        yield view, canvas.centred(size)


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
