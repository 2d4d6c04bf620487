"""Getting the encoders ahead of time."""

import shutil

from ..analysis import dialogue, picture
from ..analysis.speech import SPEECH_ENCODER
from ..files import PathLike, absolute, atomic, make_folder
from ..progress import task

ENCODERS = (picture.ENCODER, dialogue.ENCODER, SPEECH_ENCODER)


def fetch(folder: PathLike | None = None) -> None:
    """Download every encoder and, for a machine with no internet, copy them into a folder."""
    root = None if folder is None else absolute(folder)
    if root:
        make_folder(root)
    for encoder in ENCODERS:
        cached = encoder.hub_folder()
        if root:
            make_folder(root / encoder.name)
            with task(f"Copying {encoder.name}"):
                for file in encoder.files:
                    with atomic(root / encoder.name / file) as scratch:
                        shutil.copyfile(cached / file, scratch)
