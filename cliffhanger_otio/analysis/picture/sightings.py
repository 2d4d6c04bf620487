"""What is to be seen in chosen parts of shots: faces, lips, salience and bars.

It is cached a second at a time, so a trim looks only at the frames that it adds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache as once
from itertools import islice
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...core import cache
from ...core.progress import task
from ...core.spans import Floats, Ints
from ...core.timecode import Span, to_frames
from ...encoders.mediapipe import FaceFinder
from ...media.seek import read_stills
from ...media.source import Source
from .black_bars import lit_lines
from .salience import salience

_VERSION = 2
SAMPLE_STEP_S = 0.2
_MOMENT_S = 0.1
"""Movement is measured between a sample and the picture this much later."""
_SAMPLES_IN_A_BLOCK = 5
_LONG_SIDE = 768
_SPREAD_PICTURES = 9

FACE = np.dtype(
    [("frame", "i8"), ("centre", "f4", 2), ("size", "f4", 2), ("sureness", "f4"), ("lips", "f4")]
)
"""Centre and size are shares of the picture, across and down. `lips` is how far they moved, as a
share of the face's height. It is not a number for a face that is alone or unclear."""

_Block = tuple[tuple[int, int], ...]
"""Each sample's frame, and the frame a moment later."""


class ShotPart(NamedTuple):
    span: Span
    shot: Span
    """The whole shot that it lies in."""


@dataclass(frozen=True, eq=False)
class Sightings:
    """Each pair is across the picture and then down it, and has a row for each of `frames`."""

    frames: Ints
    faces: np.ndarray[tuple[int], np.dtype[np.void]]
    salience: tuple[Floats, Floats]
    lit: tuple[Floats, Floats]


def look_at(source: Source, parts: Sequence[ShotPart]) -> list[Sightings]:
    identity = cache.file_identity(source.path)
    samples = [_samples(source, part) for part in parts]
    keys = {
        block: cache.digest(_VERSION, identity, block) for _, blocks in samples for block in blocks
    }
    found = {block: held for block, key in keys.items() if (held := cache.fetch("faces", key))}
    if missing := sorted(keys.keys() - found.keys()):
        frames = (frame for block in missing for pair in block for frame in pair)
        pictures = read_stills(source, frames, _size(source))
        with task(f"Framing {source.path.name}", len(missing)) as advance:
            for block in missing:
                found[block] = _look_at_block(block, list(islice(pictures, 2 * len(block))))
                cache.check_unchanged(source.path, identity)
                cache.store("faces", keys[block], found[block])
                advance(1)
    return [_joined(frames, [found[block] for block in blocks]) for frames, blocks in samples]


def lit_throughout(source: Source) -> tuple[Floats, Floats]:
    """`lit_lines` of a few pictures from all through the file."""

    def look() -> cache.Arrays:
        frames = np.linspace(0, source.frames, _SPREAD_PICTURES + 2)[1:-1].astype(int).tolist()
        across, down = zip(*map(lit_lines, read_stills(source, frames, _size(source))), strict=True)
        return {"across": np.array(across), "down": np.array(down)}

    found = cache.cached("bars", cache.digest(_VERSION, cache.file_identity(source.path)), look)
    return found["across"], found["down"]


def _size(source: Source) -> tuple[int, int]:
    scale = _LONG_SIDE / max(source.display_size)
    width, height = (max(1, round(side * scale)) for side in source.display_size)
    return width, height


def _samples(source: Source, part: ShotPart) -> tuple[range, list[_Block]]:
    """The frames that stand for a part, and their blocks. Both count from the shot's start."""
    step, moment = (max(1, to_frames(s, source.rate)) for s in (SAMPLE_STEP_S, _MOMENT_S))
    of_shot, last = range(*part.shot, step), part.shot.end - 1
    first, end = ((edge - part.shot.start + step // 2) // step for edge in part.span)
    first = min(first, len(of_shot) - 1)
    end = min(end + 1, len(of_shot))
    starts = range(first - first % _SAMPLES_IN_A_BLOCK, end, _SAMPLES_IN_A_BLOCK)
    blocks = (of_shot[start : start + _SAMPLES_IN_A_BLOCK] for start in starts)
    return of_shot[first:end], [tuple((n, min(n + moment, last)) for n in b) for b in blocks]


_finder = once(FaceFinder)


def _look_at_block(block: _Block, pictures: Sequence[Image.Image]) -> cache.Arrays:
    finder, faces, rows = _finder(), [], []
    for (frame, _), now, later in zip(block, pictures[::2], pictures[1::2], strict=True):
        found, size = finder.faces(now), np.array(now.size)
        for face in found:
            lips = np.nan
            if len(found) > 1:
                lips = abs(finder.lip_gap(now, face) - finder.lip_gap(later, face))
            faces.append((frame, face[:2] / size, face.side / size, face.sureness, lips))
        salient = salience(now, later)
        rows.append((frame, salient.mean(axis=0), salient.mean(axis=1), *lit_lines(now)))
    names = "frames", "salient_across", "salient_down", "lit_across", "lit_down"
    columns = map(np.array, zip(*rows, strict=True))
    return {"faces": np.array(faces, FACE), **dict(zip(names, columns, strict=True))}


def _joined(frames: range, blocks: Sequence[cache.Arrays]) -> Sightings:
    whole = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    faces, wanted = whole.pop("faces"), np.isin(whole["frames"], frames)
    rows = {name: values[wanted] for name, values in whole.items()}
    return Sightings(
        frames=rows["frames"],
        faces=faces[np.isin(faces["frame"], frames)],
        salience=(rows["salient_across"], rows["salient_down"]),
        lit=(rows["lit_across"], rows["lit_down"]),
    )
