"""A sharp, full-size picture of each clip."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...analysis.picture.keyframes import sharpness
from ...core.files import atomic, check_output, make_folder
from ...core.progress import task
from ...edit.cut import Cut
from ...media.seek import read_stills
from ...media.source import Source

_TRIED = 7


def prepare_stills(folder: Path, sources: Sequence[Source], *, force: bool) -> None:
    make_folder(folder)
    for source in sources:
        prefix = _prefix(source)
        earlier = [path for path in folder.iterdir() if path.name.startswith(prefix)]
        for path in earlier or [folder / prefix]:
            check_output(path, inputs=[source.path], force=force)


def write_stills(cut: Cut, folder: Path) -> None:
    """Each is the sharpest of several frames from the middle of its clip, named by its timecode."""
    with task("Saving stills", len(cut.moments)) as advance:
        for clip in cut.moments:
            shares = np.linspace(0.2, 0.8, _TRIED)
            frames = (clip.span.start + shares * clip.span.frames).astype(int).tolist()
            tried = zip(frames, read_stills(clip.source, frames), strict=True)
            frame, image = max(tried, key=lambda pair: sharpness(np.asarray(pair[1])))
            timecode = clip.source.clock.timecode(frame).replace(":", "").replace(";", "")
            with atomic(folder / f"{_prefix(clip.source)}{timecode}.jpg") as scratch:
                image.save(scratch, "JPEG", quality=95, subsampling=0)
            advance(1)


def _prefix(source: Source) -> str:
    return f"{source.path.stem}-still-"
