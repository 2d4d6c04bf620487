"""Words as a mask to draw with, in a font that has their letters."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from unicodedata import bidirectional

from PIL import Image, ImageDraw, ImageFont, features

from ...core.progress import log

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

_SYSTEM_FONTS = (
    *("arial.ttf", "Arial.ttf", "DejaVuSans.ttf", "Arial Unicode.ttf", "NotoSansCJK-Regular.ttc"),
    *("YuGothR.ttc", "msyh.ttc", "malgun.ttf", "ipagp.ttf", "NotoSansArabic-Regular.ttf"),
)
_IN_NO_FONT = "\U0010ffff"
_TRIAL_SIZE = 24


def lettering(text: str, height: int, max_width: int) -> Image.Image:
    """One line, white on black, made smaller if it would be too wide."""
    name, text = _choose_font(text)
    font = _font(name, max(1, height))
    left, top, right, bottom = font.getbbox(text)
    # Lines of one height share their baseline, whichever letters they hold.
    top, bottom = min(top, 0), max(bottom, height * 1.25)
    mask = Image.new("L", (max(1, round(right - left)), max(1, round(bottom - top))))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font)
    mask.thumbnail((max(1, max_width), mask.height))
    return mask


@lru_cache(maxsize=64)
def _choose_font(text: str) -> tuple[str | None, str]:
    """The font that lacks fewest of the letters, and the text with a ? for each that it lacks."""
    if text.isascii():
        return None, text
    if not features.check("raqm") and any(bidirectional(c) in ("R", "AL") for c in text):
        log.warning("The picture shows %s backwards. Install FriBiDi, which Pillow needs.", text)
    lacking = {name: _lacking(_font(name, _TRIAL_SIZE), text) for name in _installed()}
    name = min(lacking, key=lambda name: len(lacking[name]))
    if lacking[name]:
        log.warning(
            "No font was found for every letter of %s, so the picture shows ? for some. "
            "Install Noto Sans CJK, or DejaVu Sans.",
            text,
        )
    return name, "".join("?" if letter in lacking[name] else letter for letter in text)


def _installed() -> Iterator[str | None]:
    """None stands for Pillow's own font, which has little besides ASCII."""
    yield None
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            _font(name, _TRIAL_SIZE)
            yield name


def _lacking(font: Font, text: str) -> set[str]:
    box = bytes(font.getmask(_IN_NO_FONT))
    return {c for c in set(text) if not c.isspace() and bytes(font.getmask(c)) == box}


@lru_cache(maxsize=32)
def _font(name: str | None, size: int) -> Font:
    return ImageFont.truetype(name, size) if name else ImageFont.load_default(size)
