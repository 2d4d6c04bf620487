"""A picture of a promo's clips beside the episode frames that they were traced to."""

from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from ...core.errors import OutputError
from ...core.files import atomic
from ...core.timecode import Span
from ...matching.match import PickedSpan
from ...media.seek import read_stills
from ...media.source import Source

MAX_ROWS = 300

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_STILL = (224, 126)
_MOMENTS = {"start": 0.1, "middle": 0.5, "end": 0.9}
"""A little inside each end, where a fade has let the picture through."""
_GAP, _MARGIN, _CAPTION = 4, 16, 28
_ROW_HEIGHT = _STILL[1] + _CAPTION + _GAP
_PAPER, _INK, _PROMO_INK, _EPISODE_INK = "#16181d", "#e8e8e8", "#ffc266", "#8ccfff"


def check_sheet_format(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise OutputError(f"{path}: a contact sheet is a picture. End the name in .png or .jpg.")


def write_contact_sheet(
    matches: Sequence[PickedSpan], episode: Source, promo: Source | None, path: Path
) -> None:
    """A row for each match: its start, middle and end, beside the promo's if there is one."""
    check_sheet_format(path)
    if len(matches) > MAX_ROWS:
        raise OutputError(
            f"{path}: {len(matches)} matches are over a contact sheet's limit of {MAX_ROWS}. "
            "Write a timeline instead."
        )
    sides = [("Episode", episode, [match.span for match in matches], _EPISODE_INK)]
    if promo:
        promo_spans = [match.promo_span for match in matches if match.promo_span]
        sides.insert(0, ("Promo", promo, promo_spans, _PROMO_INK))
    moment_width = len(sides) * (_STILL[0] + _GAP) - _GAP + _MARGIN
    size = (_MARGIN + len(_MOMENTS) * moment_width, _CAPTION + _MARGIN + len(matches) * _ROW_HEIGHT)
    sheet = Image.new("RGB", size, _PAPER)
    draw = ImageDraw.Draw(sheet)
    draw.font = ImageFont.load_default(14)
    for side, (name, source, spans, ink) in enumerate(sides):
        lefts = [
            _MARGIN + n * moment_width + side * (_STILL[0] + _GAP) for n in range(len(_MOMENTS))
        ]
        for left, moment in zip(lefts, _MOMENTS, strict=True):
            draw.text((left, _MARGIN // 2), f"{name}, {moment}", ink)
        stills = _stills(source, spans)
        for row, span in enumerate(spans):
            top = _CAPTION + row * _ROW_HEIGHT
            draw.text((lefts[0], top + 9), " - ".join(map(source.clock.timecode, span)), ink)
            for left, frame in zip(lefts, _frames(span), strict=True):
                sheet.paste(stills[frame], (left, top + _CAPTION))
    for row, match in enumerate(matches):
        caption = f"Match {row + 1}: {match.span.frames} frames"
        caption += "" if match.similarity is None else f", similarity {match.similarity:.2f}"
        draw.text((_MARGIN + moment_width, _CAPTION + row * _ROW_HEIGHT + 9), caption, _INK)
    with atomic(path) as scratch:
        sheet.save(scratch, _FORMATS[path.suffix.lower()], quality=90)


def _frames(span: Span) -> list[int]:
    return [span.start + int(share * span.frames) for share in _MOMENTS.values()]


def _stills(source: Source, spans: Sequence[Span]) -> dict[int, Image.Image]:
    frames = sorted({frame for span in spans for frame in _frames(span)})
    stills = (ImageOps.pad(still, _STILL) for still in read_stills(source, frames))
    return dict(zip(frames, stills, strict=True))
