"""Finding, for each letter, a font that has it."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from unicodedata import category

import uharfbuzz as hb
from find_system_fonts_filename import FindSystemFontsFilenameException, get_system_fonts_filename
from PIL import ImageFont

from ...core.errors import InputError
from ...core.files import check_input

_FOR_LANGUAGE = {
    "ja": ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo"),
    "ko": ("Noto Sans CJK KR", "Noto Sans KR", "Apple SD Gothic Neo", "Malgun Gothic"),
    "zh": ("Noto Sans CJK SC", "Noto Sans SC", "Hiragino Sans GB", "Microsoft YaHei"),
    "ar": ("Noto Sans Arabic", "Geeza Pro", "Segoe UI"),
}
_USUAL = ("Noto Sans", "Helvetica Neue", "Segoe UI", "Arial", "Liberation Sans", "DejaVu Sans")
_OUTLINES = {"glyf", "CFF ", "CFF2"}
_ONLY_BOXES = ("lastresort", "adobeblank", "adobenotdef")
_BOLD = 700
_UNSEEN = ("Cf", "Cc", "Zs")
_VARIATION_SELECTORS = ("\ufe00", "\ufe0f"), ("\U000e0100", "\U000e01ef")


class Fonts:
    """The one that was named, then those that suit the language, then any that is installed."""

    def __init__(self, language: str | None, named: Path | None = None) -> None:
        self.language, self._named = language, _named(named) if named else []

    def having(self, letters: str, rather: hb.Font | None = None) -> hb.Font | None:
        codes = [ord(letter) for letter in letters if _is_seen(letter)]
        fonts = chain(filter(None, [rather]), self._in_order())
        return next((font for font in fonts if all(map(font.get_nominal_glyph, codes))), None)

    def _in_order(self) -> Iterator[hb.Font]:
        yield from self._named
        yield from _ranked(self.language)
        yield _built_in()


def _is_seen(letter: str) -> bool:
    selects = any(first <= letter <= last for first, last in _VARIATION_SELECTORS)
    return category(letter) not in _UNSEEN and not selects


def _named(path: Path) -> list[hb.Font]:
    check_input(path)
    if fonts := _fonts_in(path):
        return fonts
    raise InputError(f"{path}: is no font that captions can be set in. Give a .ttf, .otf or .ttc.")


@cache
def _ranked(language: str | None) -> list[hb.Font]:
    liked = [*_FOR_LANGUAGE.get(language or "", ()), *_USUAL]

    def preference(font: hb.Font) -> tuple[float, ...]:
        family, style = _family(font), font.get_style_value
        return (
            liked.index(family) if family in liked else len(liked) + ("Sans" not in family),
            bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE)),
            abs(style(hb.StyleTag.WIDTH) - 100),
            abs(style(hb.StyleTag.WEIGHT) - _BOLD),
        )

    return sorted(_installed(), key=preference)


@cache
def _installed() -> list[hb.Font]:
    try:
        paths = sorted(get_system_fonts_filename())
    except FindSystemFontsFilenameException:  # Such as a server without Fontconfig.
        return []
    fonts = (font for path in paths for font in _fonts_in(Path(path)))
    return [f for f in fonts if not _family(f).replace(" ", "").lower().endswith(_ONLY_BOXES)]


@cache
def _built_in() -> hb.Font:
    """Pillow's own, which has little besides ASCII."""
    font = ImageFont.load_default(1)
    assert isinstance(font, ImageFont.FreeTypeFont)
    return hb.Font(hb.Face(font.font_bytes))


def _fonts_in(path: Path) -> list[hb.Font]:
    """Those with plain outlines. A variable one is made bold."""
    try:
        blob = hb.Blob.from_file_path(path)
    except (hb.HarfBuzzError, UnicodeError):
        return []
    faces = (hb.Face(blob, index) for index in range(hb.Face(blob).count))
    fonts = [
        hb.Font(face)
        for face in faces
        if _OUTLINES.intersection(face.table_tags)
        and not (face.has_color_png or face.has_color_paint or face.has_color_svg)
    ]
    for font in fonts:
        font.set_variations({"wght": _BOLD})
    return fonts


def _family(font: hb.Font) -> str:
    names = hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY, hb.OTNameIdPredefined.FONT_FAMILY
    return next(filter(None, (font.face.get_name(name, "en") for name in names)), "")
