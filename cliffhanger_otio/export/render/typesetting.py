"""A line of any scripts, shaped by HarfBuzz and laid in the order in which it is read."""

from collections.abc import Iterator
from itertools import groupby
from math import ceil
from typing import NamedTuple
from unicodedata import bidirectional

import uharfbuzz as hb
from bidi import algorithm as bidi
from PIL import Image
from uniseg.graphemecluster import grapheme_clusters

from ..captions.scripts import is_right_to_left, script_of
from .fonts import Fonts

_ASCENT, _DESCENT, _OVERHANG = 1.1, 0.5, 0.1
"""In letter heights, whichever the font, so that lines share their size and their baseline."""
_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", "BN", "B", "S", ""}
_BIDI_STEPS = (
    *(bidi.explicit_embed_and_overrides, bidi.resolve_weak_types),
    *(bidi.resolve_neutral_types, bidi.resolve_implicit_levels),
)


class _Run(NamedTuple):
    text: str
    level: int
    """Odd ones read from right to left."""
    font: hb.Font
    script: str


class _Glyph(NamedTuple):
    font: hb.Font
    number: int
    x: float
    y: float
    advance: float
    """All in letter heights, and the first two from where the pen is."""


def lacking(text: str, fonts: Fonts) -> list[str]:
    """The letters that no font has, in order of first use."""
    return [each for each in dict.fromkeys(grapheme_clusters(text)) if not fonts.having(each)]


def width_of(text: str, fonts: Fonts) -> float:
    """In letter heights."""
    return sum(glyph.advance for glyph in _glyphs(text, fonts, is_right_to_left(text)))


def typeset(text: str, fonts: Fonts, height: float, *, right_to_left: bool) -> Image.Image:
    """White on black, with a ? for any letter that is `lacking`."""
    raster, pen = hb.RasterDraw(), _OVERHANG
    for font, number, x, y, advance in _glyphs(text, fonts, right_to_left):
        scale = height / font.face.upem
        raster.transform = scale, 0, 0, scale, (pen + x) * height, (_DESCENT + y) * height
        raster.draw_glyph(font, number)
        pen += advance
    size = ceil((pen + _OVERHANG) * height), ceil((_ASCENT + _DESCENT) * height)
    raster.extents = hb.RasterExtents(0, 0, *size, 0)
    drawn = raster.render()
    return Image.frombytes("L", size, drawn.buffer, "raw", "L", drawn.extents.stride, -1)


def _glyphs(text: str, fonts: Fonts, right_to_left: bool) -> Iterator[_Glyph]:
    for letters, level, font, _ in _left_to_right(_runs(text, fonts, right_to_left)):
        buffer, em = hb.Buffer(), font.face.upem
        buffer.add_str(letters)
        buffer.direction, buffer.language = "rtl" if level % 2 else "ltr", fonts.language or "und"
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            number = info.codepoint or font.get_nominal_glyph(ord(" ")) or 0  # A rare space.
            yield _Glyph(font, number, at.x_offset / em, at.y_offset / em, at.x_advance / em)


def _runs(text: str, fonts: Fonts, right_to_left: bool) -> list[_Run]:
    """Spaces and punctuation keep the font and script of the letter before them."""
    clusters = [c for c in grapheme_clusters(text) if bidirectional(c[0]) not in _CONTROLS]
    if not clusters:
        return []
    storage = bidi.get_empty_storage()
    storage.update(base_level=int(right_to_left), base_dir="LR"[right_to_left])
    bidi.get_embedding_levels("".join(cluster[0] for cluster in clusters), storage)
    for step in _BIDI_STEPS:
        step(storage, False)
    letters: list[_Run] = []
    for cluster, found in zip(clusters, storage["chars"], strict=True):
        follows = letters and not cluster[0].isalpha()
        before, script = letters[-1][2:] if follows else (None, script_of(cluster[0]))
        shown = cluster if fonts.having(cluster, before) else "?"
        letters.append(_Run(shown, found["level"], fonts.having(shown, before), script))
    runs = groupby(letters, lambda letter: letter[1:])
    return [_Run("".join(letter.text for letter in run), *key) for key, run in runs]


def _left_to_right(runs: list[_Run]) -> list[_Run]:
    """Rule L2 of Unicode's bidirectional algorithm."""
    for level in range(max((run.level for run in runs), default=0), 0, -1):
        groups = groupby(runs, lambda run: run.level >= level)  # noqa: B023
        runs = [run for turns, group in groups for run in list(group)[:: -1 if turns else 1]]
    return runs
