"""Where promos usually come from in this kind of programme, as its script and length tell it."""

import numpy as np

from ...analysis.episode import Episode
from ..story.lines import HANGUL, KANA
from ..stream import Material, Stream, dialogue
from ..units import Units
from .position import POSITION

HABITS = ("korean", "japanese", "episode", "film")
"""Each has a set of the position stream's waves, which are 0 for a programme of another kind."""

_FILM_S = 75 * 60
_WHOLE_EPISODE_S = 10 * 60
"""A shorter piece is taken for a part of a programme, within which place matters less."""


def habit(episode: Episode) -> str:
    for name, script in (("korean", HANGUL), ("japanese", KANA)):
        if 2 * sum(bool(script.search(cue.text)) for cue in episode.cues) > len(episode.cues):
            return name
    return "film" if episode.frames / episode.rate > _FILM_S else "episode"


def _units(material: Material) -> Units:
    episode = material.episode
    waves, own = material.once(POSITION.units), habit(episode)
    trust = min(1.0, float(episode.frames / episode.rate) / _WHOLE_EPISODE_S)
    features = np.hstack([waves.features * (trust * (name == own)) for name in HABITS])
    return Units(features=features, spans=waves.spans)


USUAL_POSITION = Stream(
    name="usual_position", version=1, units=_units, may_use=(dialogue,), learnt_by=None
)
