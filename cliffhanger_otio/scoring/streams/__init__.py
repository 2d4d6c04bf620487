"""A module for each stream, and the one list of them."""

from collections.abc import Mapping
from typing import Literal

from ..stream import Stream
from . import (
    exchanges,
    interest,
    paper,
    picture,
    position,
    prior,
    reading,
    scenes,
    sentences,
    sound,
    stands_alone,
    story,
    trailer_prior,
    usual_position,
)

Recipe = Literal["default", "paper"]

_DEFAULT = (
    picture.PICTURE_CLIPS,
    story.STORY,
    sentences.SENTENCES,
    picture.PICTURE_SHOTS,
    exchanges.EXCHANGES,
    scenes.SCENES,
    stands_alone.STANDS_ALONE,
    sound.SOUND,
    interest.INTEREST,
    prior.PRIOR,
    trailer_prior.TRAILER_PRIOR,
    usual_position.USUAL_POSITION,
    position.POSITION,
    reading.READING,
)
STREAMS: Mapping[Recipe, Mapping[str, Stream]] = {
    "default": {stream.name: stream for stream in _DEFAULT},
    "paper": {stream.name: stream for stream in paper.PAPER_STREAMS},
}
"""Every stream that a model file may name, those of earlier releases included."""
