"""The pulse of a piece of music, from its sound and from what the user gave."""

import numpy as np

from ...core.errors import InputError
from ...media.sound_file import SoundFile
from .beats import follow_beats, grid_of
from .given_beats import GivenBeats
from .phrases import phrased
from .pulse import NO_PULSE, Pulse
from .spectra import STEP_S, spectra_of

_SAME_INSTANT_S = 0.06


def find_pulse(file: SoundFile, given: GivenBeats, start_s: float, end_s: float) -> Pulse:
    """`start_s` and `end_s` are where it can be heard."""
    spectra = spectra_of(file)
    length_s = (len(spectra.onsets) - 1) * STEP_S
    if isinstance(given, tuple):
        beats_s = np.array(given)
        beats_s = beats_s[beats_s <= length_s + _SAME_INSTANT_S]
        if len(beats_s) < max(2, len(given) // 10):
            raise InputError(
                f"{file.path}: lasts {length_s:.1f} s, and --beats runs from {given[0]:g} to "
                f"{given[-1]:g}. Give seconds from the start of this file."
            )
    else:
        onsets = spectra.onsets
        beats_s = grid_of(given, onsets, start_s) if given else follow_beats(onsets)
        beats_s = beats_s[(beats_s > start_s - _SAME_INSTANT_S) & (beats_s < end_s)].clip(0)
    if len(beats_s) < 2:
        return NO_PULSE
    if abs(length_s - beats_s[-1] - np.median(np.diff(beats_s))) < _SAME_INSTANT_S:
        beats_s = np.append(beats_s, length_s)  # A loop, which ends as its next beat is due.
    return phrased(np.unique(beats_s.round(4)), spectra)
