"""Getting the encoders ahead of time, and mending them."""

import shutil
from pathlib import Path

from ..core.files import PathLike, absolute, atomic, make_folder
from ..core.progress import log, task
from ..encoders import minilm, siglip, whisper
from ..encoders.hub import Encoder, offline_root

ENCODERS = (siglip.ENCODER, minilm.ENCODER, whisper.ENCODER)


def fetch(folder: PathLike | None = None) -> None:
    """Check every file of every encoder, and download those that are missing or damaged.

    They go in `folder`, for a machine with no internet, or else where this machine looks for them.
    """
    root = offline_root() if folder is None else absolute(folder)
    for encoder in ENCODERS:
        with task(f"Fetching {encoder.name}", len(encoder.files)) as advance:
            for file in encoder.files:
                if root:
                    _fetch_to(root / encoder.name / file, encoder)
                else:
                    encoder.fetch(file)
                advance(1)


def _fetch_to(path: Path, encoder: Encoder) -> None:
    if encoder.is_intact(path):
        return
    make_folder(path.parent)
    if path.exists():
        log.info("%s is damaged, so it is replaced.", path)
    cached = encoder.fetch(path.name)
    with atomic(path) as scratch:
        shutil.copyfile(cached, scratch)
