"""The built-in picture side: a hand-set prior. No labelled video stands behind its weights."""

import numpy as np

from ...analysis.episode import Footage
from ...analysis.picture.concepts import chance_of
from ...core.spans import Floats, moving_mean
from ...core.timecode import to_frames
from ...encoders.siglip import ENCODER
from ..scorer import Scorer
from ..stream import Material, Stream, Untrained, picture, sound
from ..units import Units, standardised

WEIGHTS = {"short shot": 0.5, "motion": 0.35, "close-up": 0.35, "loudness": 0.35, "early": 0.15}
"""Each applies to a feature in standard deviations from the episode's own mean."""


def _units(material: Material) -> Units:
    features = prior_features(material.footage, to_frames(1, material.episode.rate))
    logits = np.asarray(sum(WEIGHTS[name] * each for name, each in features.items()), np.float32)
    frames = np.arange(material.episode.frames)
    return Units(features=logits[:, None], spans=np.column_stack([frames, frames + 1]))


def prior_features(footage: Footage, second: int) -> dict[str, Floats]:
    lengths = np.diff(footage.shots, append=footage.frames)[footage.shot_of_frame]
    features = {
        "short shot": -np.log(np.maximum(lengths, 1.5 * second)),
        "motion": np.log(moving_mean(motion_within_shots(footage), second) + 0.002),
        "close-up": chance_of("close-up", "framing", footage.embeddings)[footage.key_of_frame],
        "early": -np.arange(footage.frames),
    }
    if footage.sound:
        loudness = moving_mean(np.maximum(footage.sound.loudness_db, -60), second)
        features["loudness"] = loudness - moving_mean(loudness, 30 * second) / 2
    return {name: standardised(values).clip(-2.5, 2.5) for name, values in features.items()}


def motion_within_shots(footage: Footage) -> Floats:
    """A cut is no movement, so its frame takes the next one's."""
    motion = footage.motion.copy()
    motion[footage.shots] = motion[np.minimum(footage.shots + 1, footage.frames - 1)]
    return motion


PRIOR = Stream(
    name="picture_prior",
    version=1,
    units=_units,
    needs=(picture,),
    may_use=(sound,),
    encoders=(ENCODER,),
    learnt_by=None,
    untrained=Untrained(Scorer(weight=np.array([1.25], dtype=np.float32)), weight=0.15),
    least_weight=0.05,
    is_prior=True,
)
