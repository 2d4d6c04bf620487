"""Interestingness, from each shot's distribution over genres."""

from ...analysis.genre import shot_genres
from ...encoders.siglip import ENCODER
from ..stream import Material, Stream, genre_model, picture, sound
from ..units import Units, shots


def _units(material: Material) -> Units:
    genres = shot_genres(material.footage, material.genres)
    return Units(features=genres, spans=shots(material.episode))


INTEREST = Stream(
    name="interest",
    version=1,
    units=_units,
    needs=(picture,),
    may_use=(genre_model, sound),
    encoders=(ENCODER,),
    learnt_by="svm",
    added_by_learn=True,
)
