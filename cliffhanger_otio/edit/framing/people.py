"""The people in a shot, and which of them it is about at each moment."""

from dataclasses import dataclass

import numpy as np

from ...analysis.picture.sightings import SAMPLE_STEP_S, Sightings
from ...core.spans import Ints, Mask, moving_mean
from .paths import Values, cheapest_path

_REACH = 1.2
"""How far a face can be from where it was last seen, in its own widths."""
_GROWTH = 1.7
_SURE = 0.75
_GLIMPSE = 0.5
"""Of the shot. A face that is seen for less, and never surely, is taken for a mistake."""
_SELDOM = 0.15
"""Of the shot. With faces in less of it than this, it is about something else."""
_LINGERS_S = 0.8
_LIPS_TALKING = 0.02
_LIPS_OVER_S = 1.0
_SPEAKER, _LIPS_IN_SILENCE = 1.5, 0.2
"""What talking counts for, where being the largest face counts for 1."""
_CHANGE_S = 1.0
"""A change of subject has to gain as much as the largest face is worth in this time."""


@dataclass(frozen=True, eq=False)
class Person:
    """A row for each sample. Where the face is hidden, it is taken to be between its sightings."""

    centre: Values
    size: Values
    presence: Values
    """From 0 to 1."""
    talk: Values
    """From 0 to 1: how much the lips move."""

    @property
    def is_about(self) -> Mask:
        """Long before a face's first sighting, or after its last, its place is not known."""
        sighted, samples = np.flatnonzero(self.presence), np.arange(len(self.presence))
        lingers = _LINGERS_S / SAMPLE_STEP_S
        return np.asarray((sighted[0] - lingers <= samples) & (samples <= sighted[-1] + lingers))


def people_in(seen: Sightings) -> list[Person]:
    samples, faces = len(seen.frames), seen.faces
    tracks = [
        track
        for track in _tracks(seen)
        if faces["sureness"][track].max() >= _SURE or len(track) >= _GLIMPSE * samples
    ]
    with_faces = {frame for track in tracks for frame in faces["frame"][track]}
    return [_person(seen, track) for track in tracks if len(with_faces) >= _SELDOM * samples]


def prominence(people: list[Person]) -> Values:
    """Samples by people: 1 for the shot's largest face, while it is there."""
    sizes = np.array([np.median(person.size[:, 0]) for person in people])
    return np.asarray(np.array([person.presence for person in people]).T * sizes / sizes.max())


def subjects(people: list[Person], is_spoken: Mask) -> Ints:
    """For each sample, a position in `people`: the speaker, or else the most prominent."""
    talk = np.array([person.talk for person in people]).T
    weight = _SPEAKER * np.where(is_spoken, 1, _LIPS_IN_SILENCE)[:, None]
    shown = prominence(people)
    worth = shown + weight * talk * np.sqrt(shown)
    return cheapest_path(-worth * SAMPLE_STEP_S, _CHANGE_S * (1 - np.eye(len(people))))


def _tracks(seen: Sightings) -> list[list[int]]:
    """Each person's rows of `seen.faces`. The nearest pairs are joined first."""
    faces = seen.faces
    tracks: list[list[int]] = []
    for frame in np.unique(faces["frame"]):
        rows = np.flatnonzero(faces["frame"] == frame)
        new, old = faces[rows][:, None], faces[[track[-1] for track in tracks]]
        apart = np.linalg.norm((new["centre"] - old["centre"]) / old["size"], axis=2)
        apart[abs(np.log(new["size"] / old["size"]))[..., 0] > np.log(_GROWTH)] = np.inf
        left = set(rows.tolist())
        while apart.size and apart.min() < _REACH:
            face, track = np.unravel_index(apart.argmin(), apart.shape)
            tracks[track].append(int(rows[face]))
            left.remove(int(rows[face]))
            apart[face] = apart[:, track] = np.inf
        tracks += [[row] for row in sorted(left)]
    return tracks


def _person(seen: Sightings, track: list[int]) -> Person:
    faces, frames = seen.faces[track], seen.frames

    def throughout(name: str) -> Values:
        return np.stack([np.interp(frames, faces["frame"], way) for way in faces[name].T], axis=1)

    at = np.searchsorted(frames, faces["frame"])
    presence, lips, is_read = np.zeros((3, len(frames)))
    presence[at] = np.minimum(faces["sureness"] / _SURE, 1)
    lips[at] = np.minimum(np.nan_to_num(faces["lips"]) / _LIPS_TALKING, 1)
    is_read[at] = np.isfinite(faces["lips"])
    width = round(_LIPS_OVER_S / SAMPLE_STEP_S)
    talk = moving_mean(lips, width) / np.maximum(moving_mean(is_read, width), 0.5)
    return Person(throughout("centre"), throughout("size"), presence, talk)
