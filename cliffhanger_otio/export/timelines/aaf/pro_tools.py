"""An AAF that holds its sound, and links to its pictures."""

from pathlib import Path

from ....edit.cut import Cut
from .embedded import EmbeddedSound, check_size
from .linked import LinkedMedia
from .mobs import new_file
from .sequence import add_sequence


def write(cut: Cut, path: Path) -> None:
    check_size(cut)
    with new_file(path) as file:
        # Pro Tools is reported to refuse a file that so much as links to sound of many channels.
        pictures = LinkedMedia(file, cut.format.rate, with_sound=False)
        add_sequence(file, cut, pictures.picture, EmbeddedSound(file, cut.format.rate).sound)
