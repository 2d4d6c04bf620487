"""Which key frames are worth the picture network's time."""

import numpy as np

from ..analysis.episode import Episode, Footage
from ..analysis.picture.looks import PLAIN
from ..core.spans import Mask, runs, to_mask
from ..core.timecode import Span, to_frames
from ..encoders.siglip import ENCODER
from .fusion import Frames, fuse
from .model import Model
from .streams import STREAMS
from .streams.reading import READING
from .streams.trailer_prior import TRAILER_PRIOR, guess

_BEST_S = 40
"""About a draft's dozen clips."""
_MOST_GAIN = 1.0
"""What its subject and scale might add to the guess at a picture: about twice their spread."""
_FROZEN_MOTION = 1e-4
_CREDITS_S, _LATE_IN_FILE = 20, 0.6
"""Textless material may follow the credits."""


def shortlisted_keys(episode: Episode, model: Model, streams: Frames) -> Mask | None:
    """Those that might be among the best moments, and those that might be no scene at all.

    It rests on the other `streams`, and not on what is cached. None stands for them all.
    """
    footage, known = episode.footage, STREAMS[model.recipe]
    readers = [name for name in model.streams if ENCODER in known[name].encoders]
    if footage is None or readers != [TRAILER_PRIOR.name]:
        return None
    others = {name: streams[name] for name in sorted(streams.keys() - {READING.name})}
    guessed = guess(episode)
    likely, at_best = (
        fuse(model, {**others, TRAILER_PRIOR.name: guessed + gain})[0] for gain in (0, _MOST_GAIN)
    )
    least = np.sort(likely)[-min(len(likely), to_frames(_BEST_S, episode.rate))]
    keys = _may_be_graphics(footage)
    keys[footage.key_of_frame[(at_best >= least) | _may_be_credits(episode)]] = True
    return keys


def _may_be_graphics(footage: Footage) -> Mask:
    return (footage.plainness > PLAIN) | (footage.motion[footage.key_frames] < _FROZEN_MOTION)


def _may_be_credits(episode: Episode) -> Mask:
    """They can run over pictures, but seldom under dialogue."""
    late = Span(int(_LATE_IN_FILE * episode.frames), episode.frames)
    wordless = runs(to_mask([late], episode.frames) & ~to_mask(episode.cue_spans, episode.frames))
    return to_mask((s for s in wordless if s.frames >= _CREDITS_S * episode.rate), episode.frames)
