from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cliffhanger_otio.analysis.alignment import align
from cliffhanger_otio.errors import InputError
from cliffhanger_otio.media.cues import Cue

LENGTH_S = 1200
seeds = st.integers(0, 10_000)
few = settings(max_examples=12)


def episode(seed):
    """Cues that come up early and linger, and a detector that misses some and hears others."""
    random = np.random.default_rng(seed)
    cues, speech, time_s = [], np.zeros(LENGTH_S * 25, np.float32), 5.0
    while time_s < LENGTH_S - 10:
        length_s, pause_s = random.uniform(0.6, 4), 0.4 + random.exponential(2)
        end_s = time_s + length_s + min(pause_s - 0.2, random.uniform(0, 1))
        cues.append(Cue(time_s - random.uniform(0, 0.2), end_s, "x" * int(length_s * 14)))
        speech[int(time_s * 25) : int((time_s + length_s) * 25)] = random.random() > 0.1
        time_s += length_s + pause_s
    for frame in random.integers(0, len(speech), 40):
        speech[frame : frame + 15] = 1
    return tuple(cues), speech


def retimed(cues, move):
    return tuple(Cue(move(c.start_s), move(c.start_s) + c.end_s - c.start_s, c.text) for c in cues)


def aligned(cues, speech):
    return align(cues, speech, Fraction(25), name=Path("ep.srt"))


def errors_s(found, wanted):
    return np.array([abs(a.start_s - b.start_s) for a, b in zip(found, wanted, strict=True)])


@few
@given(seeds)
def test_right_subtitles_are_untouched_even_if_sparse_or_partial(seed):
    cues, speech = episode(seed)
    for part in (cues, cues[::15], cues[:12], cues[100:180], cues[5:7]):
        assert aligned(part, speech) == part


@few
@given(seeds, st.sampled_from([-45, -3.2, -1, 1, 2.5, 30, 600]))
def test_a_shift_is_undone(seed, shift_s):
    cues, speech = episode(seed)
    assert errors_s(aligned(retimed(cues, lambda t: t + shift_s), speech), cues).max() < 0.15


@pytest.mark.parametrize("speed", [1.001, 1 / 1.001, 24 / 25, 25.025 / 24])
def test_subtitles_for_another_frame_rate_are_stretched(speed):
    cues, speech = episode(1)
    assert errors_s(aligned(retimed(cues, lambda t: t * speed + 2), speech), cues).max() < 0.2


def test_each_act_gets_its_own_shift():
    cues, speech = episode(2)
    found = aligned(retimed(cues, lambda t: t + t // 400 * 10), speech)
    assert errors_s(found, cues)[:50].max() == 0
    assert np.mean(errors_s(found, cues) < 0.2) > 0.97


@few
@given(seeds)
def test_another_episodes_subtitles_are_refused(seed):
    with pytest.raises(InputError, match=r"ep\.srt: .*another episode.*--subtitle-offset 0"):
        aligned(episode(seed + 1)[0], episode(seed)[1])


@pytest.mark.parametrize("probability", [0, 1])
def test_silence_or_unbroken_talk_proves_nothing(probability):
    cues, speech = episode(3)
    assert aligned(cues, np.full_like(speech, probability)) == cues
