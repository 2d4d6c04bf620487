"""Captions drawn into the picture: white on a dark box, where no app's buttons lie."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from unicodedata import name

from PIL import Image, ImageDraw

from ...core.errors import InputError
from ...core.progress import log
from ...edit.cut import Cut
from ..captions import CutCaption, captions
from ..captions.scripts import language_of
from ..captions.timing import dialogue_of
from ..transform import Size
from .canvas import Canvas
from .fonts import Fonts
from .typesetting import lacking, typeset, width_of

_LETTER_HEIGHT = 1 / 18
"""Of the frame's short side."""
_LONGEST_LINE, _PADDING, _CORNER = 22, 0.25, 0.2
"""In letter heights."""
_TALL = 1.5
_TALL_WIDTH, _TALL_BOTTOM = 0.74, 0.75
"""Reels, Shorts and TikTok cover the bottom quarter and an eighth at the right. Higher up, a
close-up has its mouth."""
_USUAL_WIDTH, _USUAL_BOTTOM = 0.86, 0.9
_BOX_OPACITY = 190
_STRAY_SHARE = 0.02
_TO_INSTALL = {
    **dict.fromkeys(("ja", "ko", "zh"), "Noto Sans CJK (fonts-noto-cjk on Debian)"),
    "ar": "Noto Sans Arabic (fonts-noto-core on Debian)",
}


def check_fonts(dialogue: str, font: Path | None) -> None:
    """For a whole episode, before any work. A stray sign can wait, as it may not be in the cut."""
    missing = lacking(" ".join(sorted(set(dialogue))), Fonts(language_of(dialogue), font))
    if sum(map(dialogue.count, missing)) > _STRAY_SHARE * len(dialogue):
        raise _no_font(sorted(missing, key=dialogue.count, reverse=True))


class CaptionBurner:
    """Raises InputError, before any frame is drawn, for a letter that no font has."""

    def __init__(self, cut: Cut, size: Size) -> None:
        self._size, self._height = size, min(size) * _LETTER_HEIGHT
        self._fonts = Fonts(language_of(dialogue_of(cut)), cut.delivery.caption_font)
        is_tall = size[1] > _TALL * size[0]
        self._bottom = round(size[1] * (_TALL_BOTTOM if is_tall else _USUAL_BOTTOM))
        room = size[0] * (_TALL_WIDTH if is_tall else _USUAL_WIDTH) / self._height
        line = min(room - 3 * _PADDING, _LONGEST_LINE)
        self._captions = captions(cut, cache(lambda text: width_of(text, self._fonts) / line))
        shown = " ".join(line for caption in self._captions for line in caption.lines)
        if missing := lacking(shown, self._fonts):
            raise _no_font(missing)
        if not shown:
            log.warning("No dialogue is known in %s, so it has no captions.", cut.name)

    def over(self, pictures: Iterable[Canvas]) -> Iterator[Canvas]:
        """Takes the cut's pictures from its first, and draws on them."""
        starting = {caption.record.start: caption for caption in self._captions}
        end = 0
        for frame, canvas in enumerate(pictures):
            if caption := starting.get(frame):
                end, (letters, box) = caption.record.end, self._masks(caption)
            if frame < end:
                left = (self._size[0] - box.width) // 2
                canvas.overlay(letters, box, left, self._bottom - box.height)
            yield canvas

    def _masks(self, caption: CutCaption) -> tuple[Image.Image, Image.Image]:
        """The letters, and the boxes behind them."""
        lines = [
            typeset(line, self._fonts, self._height, right_to_left=caption.is_right_to_left)
            for line in caption.lines
        ]
        padding, pitch = round(_PADDING * self._height), lines[0].height
        size = max(line.width for line in lines) + 2 * padding, pitch * len(lines)
        letters, box = Image.new("L", size), Image.new("L", size)
        for row, line in enumerate(lines):
            left, top = (size[0] - line.width) // 2, row * pitch
            letters.paste(line, (left, top))
            edges = left - padding, top, left + line.width + padding - 1, top + pitch - 1
            ImageDraw.Draw(box).rounded_rectangle(edges, _CORNER * self._height, _BOX_OPACITY)
        return letters, box


def _no_font(missing: list[str]) -> InputError:
    first = missing[0][0]
    wanted = _TO_INSTALL.get(language_of(first) or "", "a Noto font that has it")
    others = f", and {len(missing) - 1} more" * (len(missing) > 1)
    return InputError(
        f"--captions: no installed font has U+{ord(first):04X} {name(first, '')}".rstrip()
        + f"{others}. Install {wanted}, or name a font with --caption-font."
    )
