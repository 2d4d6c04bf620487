"""An end board's still picture."""

from pathlib import Path

from PIL import Image, ImageOps

from ..core.errors import InputError
from ..core.files import check_input
from ..media.container import STILL_FORMATS

_SIXTEEN_TO_EIGHT_BITS = 1 / 257


def read_card_still(path: Path) -> Image.Image:
    """Upright, in RGB, and black where it is transparent, as on an NLE's lowest track."""
    check_input(path)
    try:
        with Image.open(path, formats=STILL_FORMATS) as stored:
            image = ImageOps.exif_transpose(stored)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: cannot be read as a picture. Save it again as PNG.") from error
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda value: value * _SIXTEEN_TO_EIGHT_BITS)
    black = Image.new("RGBA", image.size, "black")
    return Image.alpha_composite(black, image.convert("RGBA")).convert("RGB")
