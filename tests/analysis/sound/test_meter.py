import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from cliffhanger_otio.analysis.sound.meter import BANDS, SILENCE_DB, SoundMeter, measure_sound
from cliffhanger_otio.analysis.sound.utterances import utterances
from cliffhanger_otio.media.probe import probe

PAL = Fraction(25)


def measure(chunks, frames, rate=PAL):
    meter = SoundMeter()
    for chunk in chunks:
        meter.feed(chunk)
    return meter.finish(frames, rate)


def beep_at_20_s(hertz=1000):
    time = np.arange(24 * 16000) / 16000
    return (0.1 * np.sin(2 * np.pi * hertz * time) * (abs(time - 20.25) < 0.25)).astype(np.float32)


@pytest.mark.parametrize("rate", [PAL, Fraction(24000, 1001), Fraction(60000, 1001), Fraction(120)])
def test_a_beep_is_measured_on_its_frame(rate):
    sound = measure([beep_at_20_s()], round(24 * rate), rate)
    assert np.argmax(sound.loudness_db > -40) / rate == pytest.approx(20, abs=0.04)
    assert np.argmax(sound.onset) / rate == pytest.approx(20, abs=0.04)
    assert sound.loudness_db[round(20.25 * rate)] == pytest.approx(-23, abs=0.2)
    assert len(utterances(sound.speech, rate)) == 0


def test_higher_notes_fill_higher_bands():
    low, high = (measure([beep_at_20_s(hertz)], 600).log_mel[505] for hertz in (300, 4000))
    assert low.argmax() < BANDS / 4 < BANDS / 2 < high.argmax()


def test_the_size_of_the_chunks_changes_nothing():
    samples = beep_at_20_s()
    whole, pieces = measure([samples], 600), measure(np.array_split(samples, 997), 600)
    for name, values in vars(whole).items():
        np.testing.assert_array_equal(values, vars(pieces)[name])


@pytest.mark.parametrize("samples", [0, 100, 16000, 160_000])
def test_sound_is_padded_or_cut_to_the_picture(samples):
    sound = measure([np.full(samples, 0.5, np.float32)], 100)
    assert {len(values) for values in vars(sound).values()} == {100}
    assert sound.loudness_db[-1] == pytest.approx(-6 if samples > 64000 else SILENCE_DB, abs=0.1)


def test_listening_leaves_torch_alone_and_reports_to_nobody():
    script = (
        "import os, sys; from cliffhanger_otio.analysis.sound.meter import SoundMeter;"
        "SoundMeter(); print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {**os.environ, "ORT_DISABLE_TELEMETRY": "0"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == ["False", "1"]


def test_real_speech_is_found_over_music(shared):
    source = probe(shared / "media/sintel-trailer.mp4")
    found = utterances(measure_sound(source).speech, source.rate)
    for moment_s in (13, 19.5, 38, 43):
        assert any(start < moment_s < end for start, end in found)
    assert np.diff(found).sum() < 10
