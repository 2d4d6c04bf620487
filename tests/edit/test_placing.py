"""Cues whose voice is not heard."""

from dataclasses import replace

import numpy as np
import pytest
from support import made_up

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.candidates.placing import spoken_spans


@pytest.mark.parametrize("voice_at", [0, 700, 1480])
def test_a_lone_voice_draws_no_distant_cue_to_it(voice_at):
    cues = tuple(Cue(5 + 4 * n, 7 + 4 * n, f"This is line {n}.") for n in range(12))
    episode = made_up.episode(1500, spoken=cues)
    speech = np.zeros(1500, np.float32)
    speech[voice_at : voice_at + 12] = 1
    footage = replace(episode.footage, sound=replace(episode.footage.sound, speech=speech))
    spans = spoken_spans(replace(episode, footage=footage))
    assert all(span.overlap(cued) for span, cued in zip(spans, episode.cue_spans, strict=True))
