"""MediaPipe's BlazeFace, which finds faces, and Face Mesh, which traces their lips.

Neither tells who anybody is. The weights are Google's, under the licence in this folder.
"""

from math import atan2, ceil, cos, sin
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...core.spans import Floats
from ..devices import onnx_session

_SIDE, _CELLS = 192, 48
_LEAST_LOGIT = 0.0
_SAME_FACE = 0.4
"""The share of the smaller box that two boxes of one face have in common."""
_TILE_STEP = 0.8
_MESH_VIEW = 1.5
"""How much more than a face's box Face Mesh was trained to see."""
_INNER_LIPS = [82, 13, 312], [87, 14, 317]
_BROW, _CHIN = 10, 152


class Face(NamedTuple):
    """A square from the brows to the chin, in pixels."""

    x: float
    y: float
    """Its centre."""
    side: float
    tilt: float
    """Of the line through the eyes, in radians."""
    sureness: float


class FaceFinder:
    def __init__(self) -> None:
        folder = Path(__file__).parent
        self._detector = onnx_session((folder / "blazeface.onnx").read_bytes())
        self._mesh = onnx_session((folder / "face_mesh.onnx").read_bytes())

    def faces(self, picture: Image.Image) -> list[Face]:
        """The picture is searched whole, and in overlapping squares for the smaller faces."""
        (width, height), side = picture.size, min(picture.size)
        tiles = ceil((max(picture.size) / side - 1) / _TILE_STEP) + 1
        centres = np.linspace((side / 2, side / 2), (width - side / 2, height - side / 2), tiles)
        views = {(width / 2, height / 2, max(picture.size)), *((x, y, side) for x, y in centres)}
        return _merged(np.concatenate([self._search(picture, *view) for view in sorted(views)]))

    def largest_face(self, picture: Image.Image) -> float:
        """As a share of the picture's height, from one quick search. 0 where none is seen."""
        found = self._search(picture, picture.width / 2, picture.height / 2, max(picture.size))
        return float(found[:, 2].max(initial=0) / picture.height)

    def lip_gap(self, picture: Image.Image, face: Face) -> float:
        """As a share of the face's height. Not a number where the lips cannot be made out."""
        view = _square(picture, face.x, face.y, face.side * _MESH_VIEW, face.tilt)
        points, presence = self._mesh.run(None, {"picture": view / 255})
        if presence.item() < 0:
            return np.nan
        points = points.reshape(-1, 3)
        upper, lower = (points[lip].mean(axis=0) for lip in _INNER_LIPS)
        return float(np.linalg.norm(upper - lower) / np.linalg.norm(points[_BROW] - points[_CHIN]))

    def _search(self, picture: Image.Image, x: float, y: float, side: float) -> Floats:
        """Rows of a `Face`'s fields, several to each face."""
        view = _square(picture, x, y, side)
        boxes, logits = self._detector.run(None, {"picture": view / 127.5 - 1})
        cells = np.flatnonzero(logits > _LEAST_LOGIT)
        boxes = boxes[0, cells] * side / _SIDE
        row, column = ((np.array(np.divmod(cells, _CELLS)) + 0.5) / _CELLS - 0.5) * side
        tilt = np.arctan2(boxes[:, 7] - boxes[:, 5], boxes[:, 6] - boxes[:, 4])
        sureness = 1 / (1 + np.exp(-logits.ravel()[cells]))
        fields = x + column + boxes[:, 0], y + row + boxes[:, 1], boxes[:, 2], tilt, sureness
        return np.stack(fields, axis=1, dtype=np.float32)


def _square(picture: Image.Image, x: float, y: float, side: float, tilt: float = 0) -> Floats:
    """A network's view of the square around a point, black beyond the picture."""
    shrink = max(1, int(side / _SIDE))
    a, b = (side / shrink / _SIDE * part for part in (cos(tilt), sin(tilt)))
    mapping = a, -b, x / shrink - (a - b) * _SIDE / 2, b, a, y / shrink - (a + b) * _SIDE / 2
    view = picture.reduce(shrink).transform(
        (_SIDE, _SIDE), Image.Transform.AFFINE, mapping, Image.Resampling.BILINEAR
    )
    return np.asarray(view, np.float32)[None]


def _merged(found: Floats) -> list[Face]:
    """The boxes of each face, averaged."""
    faces = []
    while len(found):
        best = found[found[:, 4].argmax()]
        smaller = np.minimum(found[:, 2], best[2])[:, None]
        common = (found[:, 2:3] + best[2]) / 2 - abs(found[:, :2] - best[:2])
        is_same = (common / smaller).clip(0, 1).prod(axis=1) > _SAME_FACE
        is_same[found[:, 4].argmax()] = True
        same, found = found[is_same], found[~is_same]
        x, y, side = np.average(same[:, :3], axis=0, weights=same[:, 4]).tolist()
        tilt = atan2(np.sin(same[:, 3]).sum(), np.cos(same[:, 3]).sum())
        faces.append(Face(x, y, side, tilt, float(best[4])))
    return faces
