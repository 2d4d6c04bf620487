from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cliffhanger_otio.analysis.sound.meter import measure_sound
from cliffhanger_otio.analysis.transcript.alignment.align import align
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.subtitles import read_subtitles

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


def with_break(cues, speech, line, length_s, kind, rate=25):
    """The subtitles as given, the speech, and the subtitles as they should be."""
    late = cues[:line] + retimed(cues[line:], lambda t: t + length_s)
    if kind == "taken out":
        return late, speech, cues
    at = int((cues[line - 1].end_s + cues[line].start_s) / 2 * rate)
    filling = episode(line % 100)[1][: int(length_s * rate)] * (kind == "adverts")
    return cues, np.insert(speech, at, filling), late


@pytest.mark.parametrize("seed", range(18))
def test_each_side_of_a_break_fits_and_right_lines_stay(seed):
    random = np.random.default_rng(seed)
    cues, speech = episode(seed)
    line = [16, -11, int(random.integers(11, len(cues) - 11))][seed % 3]
    kind = ["taken out", "black", "adverts"][seed // 3 % 3]
    given, speech, wanted = with_break(cues, speech, line, int(random.integers(5, 200)), kind)
    found = aligned(given, speech)
    # An unheard line beside the break may belong on either side, as adverts fit it by chance.
    unclear = kind == "adverts" and not speech[int(given[line - 1].start_s * 25) + 10]
    assert found[: line - unclear] == given[: line - unclear]
    assert errors_s(found, wanted)[line + 2 :].max() < 0.3


def test_a_right_cold_open_stays_though_it_is_only_four_lines():
    given, speech, wanted = with_break(*episode(5), 4, 30, "black")
    found = aligned(given, speech)
    assert found[:4] == given[:4]
    assert errors_s(found, wanted)[4:].max() < 0.3


def test_a_part_too_short_to_place_is_not_called_a_match(caplog):
    caplog.set_level("INFO", "cliffhanger")
    given, speech, _ = with_break(*episode(4), -2, 30, "black")
    for _ in ("worked out", "cached"):
        caplog.clear()
        aligned(retimed(given, lambda t: t + 3), speech)
        assert "could not be placed" in caplog.text
        assert "to match the speech" not in caplog.text


def test_loosely_timed_real_subtitles_with_and_without_a_break(shared, caplog):
    source = probe(shared / "media/reality.mp4")
    cues = tuple(read_subtitles(shared / "media/reality.srt"))
    speech = measure_sound(source).speech

    def fitted(lines):
        return align(lines, speech, source.rate, name=source.path)

    for part in (cues, cues[::2], cues[::5], cues[:30], cues[20:]):
        assert fitted(part) == part
    assert not caplog.text
    assert errors_s(fitted(with_break(cues, speech, 16, 30, "taken out")[0]), cues).max() < 0.5
    late_ending = with_break(cues, speech, -11, 30, "taken out")[0]
    assert fitted(late_ending) == late_ending  # The talk is unbroken there, so nothing places it.
    assert "could not be placed" in caplog.text


@few
@given(seeds)
def test_another_episodes_subtitles_are_refused(seed):
    with pytest.raises(InputError, match=r"ep\.srt: .*another episode.*--subtitle-offset 0"):
        aligned(episode(seed + 1)[0], episode(seed)[1])


@pytest.mark.parametrize("probability", [0, 1])
def test_silence_or_unbroken_talk_proves_nothing(probability):
    cues, speech = episode(3)
    assert aligned(cues, np.full_like(speech, probability)) == cues
