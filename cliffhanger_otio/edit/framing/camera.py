"""Where the frame goes within one shot: it holds if it can, and pans or cuts if it must."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...analysis.picture.sightings import SAMPLE_STEP_S, Sightings
from ...core.spans import Ints, Mask
from ..cut import Crop
from .paths import Values, cheapest_path
from .people import Person, people_in, prominence, subjects

_PLACES = 97
_FACE_AT = 0.5, 0.4
"""Where in the frame a face looks best, across it and down it."""
_CHEEKS = 0.9
"""The share of a face's box that has to be in the frame."""
_SHOULDER = 1.0
"""How far a body reaches beyond its face, in the face's widths."""
_ELBOW_ROOM = 0.08
"""Of the frame: the space that is wanted beside a face."""
_BRUSHING, _BRIEFLY = 0.02, 0.1
"""A face may be this far out of a still frame, or further for this share of the time."""
_CUT_OFF, _CRAMPED, _OFF_CENTRE, _HALVED, _COMPANY = 40.0, 4.0, 2.0, 0.25, 0.4
"""What each costs in a second, or for company, gains. Distances are in frames' widths."""
_PAN_WITH_FACES, _PAN_WITHOUT = 1.0, 0.6
"""The cost of panning by the frame's width."""
_WORTH_A_PAN = 0.18
"""With no face, a pan has to bring this much more of what is salient into the frame."""
_EMPTY = 0.5
"""Once a face has gone, the frame stays until it misses this share of what is salient."""
_CENTRE_PULL = 0.3
"""The deviation of the bell by which the middle is preferred, as a share of the picture."""
_NEW_SHOT = 0.6
"""Of the frame. A cut that moves it by less would look like a jump, so it pans."""
_EASING_S = 1.0


@dataclass(frozen=True)
class Viewport:
    """The largest frame that fits in a picture. It can slide one way only."""

    picture: Crop
    """What lies inside any bars."""
    size: tuple[float, float]

    @classmethod
    def inside(cls, picture: Crop, narrowing: float) -> "Viewport":
        """`narrowing` is the frame's shape over that of the whole picture, with its bars."""
        width = min(picture.width, picture.height * narrowing)
        return cls(picture, (width, min(picture.height, width / narrowing)))

    @property
    def axis(self) -> int:
        """0 if it slides across, and 1 if down."""
        return int(self.size[1] / self.picture.height < self.size[0] / self.picture.width)

    @property
    def length(self) -> float:
        return self.size[self.axis]

    @property
    def places(self) -> Values:
        """Where its centre can be."""
        start, length = self.picture[self.axis], self.picture[2 + self.axis]
        return np.linspace(start + self.length / 2, start + length - self.length / 2, _PLACES)

    def at(self, centre: float) -> Crop:
        """As near as it can get."""
        corner = [self.picture.left, self.picture.top]
        corner[self.axis] = float(np.clip(centre, *self.places[[0, -1]])) - self.length / 2
        left, top, width, height = (round(abs(share), 7) for share in (*corner, *self.size))
        return Crop(left, top, width, height)


def takes(seen: Sightings, view: Viewport, is_spoken: Mask) -> list[Values]:
    """The frame's centre at each sample, in runs between which it cuts."""
    people, missed = people_in(seen), _salience_missed(seen, view)
    if not people:
        return [_on_what_is_salient(missed, view)]
    subject = subjects(people, is_spoken)
    samples = np.arange(len(subject))
    offsets = np.array([_offsets(person, view) for person in people])
    halves = np.array([p.size[:, view.axis, None] for p in people]) * _CHEEKS / 2 / view.length
    # A face that is too large to fit is treated as one that just does.
    outside = abs(offsets) + np.minimum(halves, 0.5 - _ELBOW_ROOM) - 0.5
    own, cut_off = offsets[subject, samples], outside[subject, samples]
    costs = (
        _CUT_OFF * np.maximum(cut_off, 0)
        + _CRAMPED * np.maximum(cut_off + _ELBOW_ROOM, 0)
        + _OFF_CENTRE * np.square(own + 0.5 - _FACE_AT[view.axis])
    )
    others = prominence(people).T[..., None]
    others[subject, samples] = 0
    costs += (others * _as_company(outside, halves)).sum(axis=0)
    is_gone = ~np.array([person.is_about for person in people])[subject, samples]
    costs[is_gone], cut_off[is_gone] = missed[is_gone], missed[is_gone] - _EMPTY

    is_far = abs(np.diff(own[:, 0])) > _NEW_SHOT
    edges = [0, *(np.flatnonzero(is_far & (np.diff(subject) != 0)) + 1), len(samples)]
    runs = (slice(*pair) for pair in pairwise(edges))
    return [_on_faces(costs[run], cut_off[run], view) for run in runs]


def _offsets(person: Person, view: Viewport) -> Values:
    """Samples by places: how far the face is from the frame's centre."""
    return np.asarray((person.centre[:, view.axis, None] - view.places) / view.length)


def _as_company(outside: Values, halves: Values) -> Values:
    """What another face costs: a gain if it is in with its shoulders, and a loss if halved."""
    room = np.minimum(-outside / (2 * halves * _SHOULDER), 1)
    return np.select([outside <= 0, outside < 2 * halves], [-_COMPANY * room, _HALVED])


def _on_faces(costs: Values, cut_off: Values, view: Viewport) -> Values:
    # No pan helps a face that the picture's own edge cuts off.
    is_lost = cut_off > np.maximum(cut_off.min(axis=1, keepdims=True), 0) + _BRUSHING
    can_hold = is_lost.mean(axis=0) <= _BRIEFLY
    if can_hold.any():
        return _held(np.where(can_hold, costs, np.inf), view)
    return _eased(_panned(costs, view, _PAN_WITH_FACES), view)


def _salience_missed(seen: Sightings, view: Viewport) -> Values:
    """Samples by places: 0 where the frame shows the most, and 1 where it shows nothing."""
    salience = seen.salience[view.axis]
    bands = (np.arange(salience.shape[1]) + 0.5) / salience.shape[1]
    # A little everywhere brings a blank picture to the middle.
    salience = (salience + 0.05) * np.exp(-np.square((bands - 0.5) / _CENTRE_PULL) / 2)
    in_frame = np.maximum(1 - np.square((bands[:, None] - view.places) / view.length / 0.6), 0)
    shown = salience @ in_frame
    return np.asarray(1 - shown / shown.max(axis=1, keepdims=True))


def _on_what_is_salient(costs: Values, view: Viewport) -> Values:
    path = _panned(costs, view, _PAN_WITHOUT)
    gain = costs.mean(axis=0).min() - costs[np.arange(len(path)), path].mean()
    return _eased(path, view) if gain > _WORTH_A_PAN else _held(costs, view)


def _held(costs: Values, view: Viewport) -> Values:
    return np.full(len(costs), view.places[costs.sum(axis=0).argmin()])


def _panned(costs: Values, view: Viewport, price: float) -> Ints:
    """A position in `view.places` for each sample. Paying by the distance makes it rest often."""
    distances = abs(view.places[:, None] - view.places) / view.length
    return cheapest_path(costs * SAMPLE_STEP_S, price * distances)


def _eased(path: Ints, view: Viewport) -> Values:
    reach = round(_EASING_S / SAMPLE_STEP_S / 2 + 0.01)
    bell = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(view.places[path], reach, "edge"), bell / bell.sum(), "valid")
