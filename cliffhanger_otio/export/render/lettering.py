"""A label as a mask to draw with: a card's name, a file's name, a timecode."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from ...core.progress import log


def lettering(text: str, height: int, max_width: int) -> Image.Image:
    """One line, white on black, made smaller if it would be too wide."""
    mask = (_in_ascii if text.isascii() else _in_any_script)(text, max(1, height)).copy()
    mask.thumbnail((max(1, max_width), mask.height))
    return mask


def _in_ascii(text: str, height: int) -> Image.Image:
    """In Pillow's own font, so that it looks the same on every machine."""
    font = _own_font(height)
    left, top, right, bottom = font.getbbox(text)
    # Lines of one height share their baseline, whichever letters they hold.
    top, bottom = min(top, 0), max(bottom, height * 1.25)
    mask = Image.new("L", (max(1, round(right - left)), max(1, round(bottom - top))))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font)
    return mask


@lru_cache(maxsize=64)
def _in_any_script(text: str, height: int) -> Image.Image:
    from ..captions.scripts import is_right_to_left, language_of
    from .fonts import Fonts
    from .typesetting import lacking, typeset

    fonts = Fonts(language_of(text))
    if lacking(text, fonts):
        log.warning(
            "No font was found for every letter of %s, so the picture shows ? for some. "
            "Install Noto Sans for its script.",
            text,
        )
    return typeset(text, fonts, height, right_to_left=is_right_to_left(text))


_own_font = lru_cache(maxsize=8)(ImageFont.load_default)
