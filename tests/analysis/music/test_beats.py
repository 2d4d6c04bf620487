"""Beats that are listened for, and beats that are given."""

import numpy as np
import pytest
from support.music import click_track, f_measure, seconds, write_wav
from support.synthetic import ffmpeg

from cliffhanger_otio import InputError
from cliffhanger_otio.analysis.music.given_beats import read_beats
from cliffhanger_otio.analysis.music.tune import listen_to
from cliffhanger_otio.media.loudness import integrated_lufs

STEADY = ("comeback.ogg", "dance-mood.ogg", "tutorial-easy.flac")


@pytest.mark.parametrize("name", STEADY)
def test_real_music_is_followed(shared, name):
    path = shared / "music" / name
    assert f_measure(listen_to(path).pulse.beats_s, np.loadtxt(path.with_suffix(".beats"))) > 0.9


def test_real_music_in_free_time_has_no_pulse(shared):
    assert not len(listen_to(shared / "music" / "tutorial-expressive.flac").pulse.beats_s)


@pytest.mark.parametrize("seed", range(14))
def test_any_tempo_is_followed(tmp_path, seed):
    random = np.random.default_rng(seed)
    bpm, silence_s = 56 + 10 * seed + random.uniform(0, 10), random.uniform(0, 2)
    true_s = click_track(tmp_path / "a.wav", bpm, 32, silence_s=silence_s, chords=seed % 2)
    found_s = listen_to(tmp_path / "a.wav").pulse.beats_s
    assert max(abs(true_s - time).min() for time in found_s[:-1]) < 0.02
    assert len(found_s) >= len(true_s) // (1 if bpm < 180 else 2)


@pytest.mark.parametrize("kind", ["drone", "throb", "noise", "strikes"])
def test_sound_with_no_pulse_has_no_beats(tmp_path, kind):
    time, random = seconds(20), np.random.default_rng(1)
    noise, tone = random.uniform(-0.3, 0.3, len(time)), 0.3 * np.sin(2 * np.pi * 110 * time)
    struck_s = np.append(0, np.sort(random.uniform(0, 20, 40)))
    since = time - struck_s[np.searchsorted(struck_s, time, "right") - 1]
    sound = {
        "drone": tone,
        "throb": tone + 0.3 * np.sin(2 * np.pi * 112 * time),
        "noise": noise,
        "strikes": noise * np.exp(-since / 0.03),
    }[kind]
    assert not len(listen_to(write_wav(tmp_path / "a.wav", sound)).pulse.beats_s)


def test_bars_and_phrases_follow_the_harmony_and_not_the_first_beat(tmp_path):
    click_track(tmp_path / "whole.wav", 120, 80)
    ffmpeg("-i", tmp_path / "whole.wav", "-ss", 2.95, tmp_path / "a.wav")
    beats_s, bars, phrasing, _ = listen_to(tmp_path / "a.wav").pulse
    assert beats_s[bars][phrasing >= 0.6][:4] + 2.95 == pytest.approx([8, 16, 24, 32], abs=0.02)


@pytest.mark.parametrize("suffix", ["aiff", "flac", "mp3", "m4a", "ogg", "opus", "aac"])
def test_each_kind_of_file_gives_the_same_beats_and_level(tmp_path, suffix):
    true_s = click_track(tmp_path / "a.wav", 100, 16, silence_s=1)
    ffmpeg("-i", tmp_path / "a.wav", "-ar", 48000, tmp_path / f"a.{suffix}")
    tune, clean = listen_to(tmp_path / f"a.{suffix}"), listen_to(tmp_path / "a.wav")
    assert tune.pulse.beats_s[:16] == pytest.approx(true_s, abs=0.035)
    assert (tune.start_s, tune.length_s) == pytest.approx((1, 10.6), abs=0.05)
    assert integrated_lufs(tune.loudness) == pytest.approx(integrated_lufs(clean.loudness), abs=1)


def test_a_tone_measures_as_the_standard_says(tmp_path):
    """A 997 Hz sine in both channels reads as many LUFS as its peak has dBFS."""
    sine = "0.1*sin(2*PI*997*t)"
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc={sine}|{sine}:s=48000:d=5", tmp_path / "a.wav")
    tune = listen_to(tmp_path / "a.wav", ())
    assert (integrated_lufs(tune.loudness), tune.peak_db) == pytest.approx((-20, -20), abs=0.1)


def test_a_given_tempo_is_kept_exactly_and_put_in_step(tmp_path):
    true_s = click_track(tmp_path / "a.wav", 97, 24, silence_s=0.83)
    found_s = listen_to(tmp_path / "a.wav", read_beats("97 BPM")).pulse.beats_s[:24]
    assert found_s == pytest.approx(true_s, abs=0.02)
    assert np.diff(found_s) == pytest.approx(60 / 97, abs=0.0002)


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n1\n1.5\n",
        "\ufeff0,5\r\n1,0\r\n1,5\r\n\r\n",
        "# Beats\n1.5\n0.5\n1.0\n1.0",
        "0.500000\t0.500000\tB\n\\\t1.0\t2.0\n1.000000\t1.000000\t\n1.500000\t1.500000\tBig hit\n",
        "0,500000\t0,500000\tone, two\n1,000000\t1,000000\t\n1,500000\t1,500000\t\n",
        'TIME,LABEL\n0.5,"1.1"\n1.0,"1.2"\n1.5,"1.3"\n',
        "0.5,1\n1,2\n1.5,3\n",
        "beat,time\n1,0.5\n2,1.0\n3,1.5\n",
        "Zeit;Name\n0,5;a\n1;b\n1,5;c\n",
        "#,Name,Start\nM1,Hit,0:00.500\nM2,,0:01.000\nM3,Last hit,0:01.500\n",
        "0.5 1\n1.0 2\n1.5 3\n",
        "[0.5, 1.0, 1.5]",
        "[\n  0.5,\n  1,\n  1.5\n]\n",
        "0.5,1,1.5",
        "0.5 1 1.5",
        "5.000000000000000000e-01\n1.000000000000000000e+00\n1.500000000000000000e+00\n",
    ],
)
def test_beats_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "beats.txt").write_text(text, encoding="utf-8", newline="")
    assert read_beats(tmp_path / "beats.txt") == (0.5, 1, 1.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.5\nsoon\n1.5\n", "'soon' is no time"),
        ("0.5\nnan\n", "'nan' is no time"),
        ("0.5\n-1\n", "'-1' is no time"),
        ("# Nothing yet\n", "holds no times"),
        ("0.5\n", "only one time"),
        ("500\n1000\n1500\n", "500 apart cannot be beats in seconds"),
        ("00:00:00:12\n00:00:01:00\n", "count frames"),
    ],
)
def test_a_file_that_gives_no_beats_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "beats.txt").write_text(text)
    with pytest.raises(InputError, match=f"beats.txt: .*{cause}"):
        read_beats(tmp_path / "beats.txt")
