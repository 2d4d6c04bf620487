"""An AAF that links to its media."""

from pathlib import Path

from ....edit.cut import Cut
from .linked import LinkedMedia
from .mobs import new_file
from .sequence import add_sequence


def write(cut: Cut, path: Path) -> None:
    with new_file(path) as file:
        media = LinkedMedia(file, cut.format.rate, with_sound=True)
        add_sequence(file, cut, media.picture, media.sound)
