"""Delivery through `draft`, `revise` and `batch`, and the README's two commands."""

import json
import shlex
import shutil
from pathlib import Path

import aaf2
import av
import numpy as np
import opentimelineio as otio
import pysubs2
import pytest
from support.commands import short_episode
from support.metering import metered
from support.music import click_track
from support.synthetic import numbered_video, write_srt


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    return short_episode(tmp_path_factory.mktemp("season")).parent


@pytest.fixture
def here(season, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(season, tmp_path / "here"))
    return tmp_path / "here"


def test_a_saved_cut_keeps_its_delivery_until_it_is_changed(cli, here):
    asked = "--loudness", "-23", "--captions", "--burn-timecode", "--full-size"
    assert cli("draft", "ep.mov", "--top", 1, *asked, "-o", "a.cut").code == 0
    outputs = "-o", "b.cut", "-o", "b.wav", "-o", "b.mp4", "-o", "b.otio"
    assert cli("revise", "a.cut", "--add", "8-9", *outputs).code == 0
    stored = json.loads((here / "b.cut").read_text())
    assert stored["captions"] is stored["burnt_in_timecode"] is stored["full_size"] is True
    assert [bool(clip["gain_db"]) for clip in stored["clips"]] == [True, True]
    assert all(
        each.effects
        for each in otio.adapters.read_from_file("b.otio").audio_tracks()[0].find_clips()
    )
    assert [metered(name)[0] for name in ("b.wav", "b.mp4")] == pytest.approx([-23, -23], abs=0.3)

    assert cli("revise", "b.cut", "--no-captions", "--loudness", "off", "-o", "b.cut").code == 0
    text = (here / "b.cut").read_text()
    assert [word in text for word in ("captions", "gain_db", "full_size")] == [False, False, True]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--captions -o a.srt", "--captions has no effect"),
        ("--full-size -o a.html", "--full-size has no effect"),
        ("--burn-timecode -o a.otio", "--burn-timecode has no effect"),
        ("--loudness r128 -o a.edl", "--loudness has no effect"),
        ("--caption-font ep.srt -o a.mp4", "Add --captions"),
        ("--captions --caption-font ep.srt -o a.mp4", "is no font"),
        ("--layout markers -o a.wav", "no cut to mix"),
        ("-o ep.srt --force", "one of the inputs"),
        ("-o ep.en.vtt", "taken for the subtitles of ep.mov"),
        ("-o EP_v2.srt", "taken for the subtitles of ep.mov"),
    ],
)
def test_what_cannot_be_delivered_is_refused_before_the_analysis(
    cli, here, empty_cache, arguments, message
):
    before = {path: path.read_bytes() for path in here.iterdir()}
    result = cli("draft", "ep.mov", *arguments.split())
    assert result.code
    assert message in " ".join(result.err.split())
    assert {path: path.read_bytes() for path in here.iterdir()} == before
    assert not list(empty_cache.glob("footage*"))


def test_revise_refuses_the_same(cli, here):
    cli("draft", "ep.mov", "-o", "a.cut")
    assert "no effect" in cli("revise", "a.cut", "--captions", "-o", "a.otio").err
    assert "subtitles of" in cli("revise", "a.cut", "-o", "ep.vtt").err


def test_batch_delivers_each_episode(cli, here):
    formats = "--format", "wav", "--format", "dialogue.wav", "--format", "srt"
    assert "taken for subtitles" in cli("batch", ".", "-o", ".", *formats).err
    assert cli("batch", ".", "-o", "out", "--jobs", 1, "--loudness", "a85", *formats).code == 0
    for name in ("out/ep.wav", "out/ep.dialogue.wav"):
        assert metered(name)[0] == pytest.approx(-24, abs=0.3)
    assert "Who let you in?" in [line.text for line in pysubs2.load("out/ep.srt")]


def test_the_readmes_two_commands(cli, tmp_path, monkeypatch):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    block = readme.split("## Delivering")[1].split("```")[1]
    commands = [shlex.split(line) for line in block.splitlines() if line.startswith("cliffhanger")]
    monkeypatch.chdir(tmp_path)
    numbered_video(tmp_path / "ep01.mov", 360, rate=6, shot_frames=24)  # Few frames to render.
    lines = [(s + 0.7, s + 3.2, f"Who hid letter number {s} from me?") for s in range(0, 60, 4)]
    write_srt(tmp_path / "ep01.srt", lines)
    click_track(tmp_path / "bed.wav", 120, 72)
    assert len(commands) == 2
    for command in commands:
        result = cli(*command[1:])
        assert result.code == 0, result.err

    with aaf2.open("promo.aaf") as file:
        (sequence,) = file.content.toplevel()
        assert max(s.segment.length for s in sequence.slots if s.media_kind == "Picture") == 180
    for name, target in (("promo.wav", -23), ("social.mp4", -14)):
        loudness, peak = metered(name)
        assert loudness == pytest.approx(target, abs=0.5)
        assert peak < -1
    with av.open("social.mp4") as movie:
        assert movie.duration / av.time_base == pytest.approx(15, abs=0.05)
        lumas = [frame.to_ndarray()[:1920][::4, ::4] for frame in movie.decode(video=0)]
    assert {luma.shape for luma in lumas} == {(480, 270)}
    last_lines = [luma[336:360, 100:170] for luma in lumas[:72]]
    assert sum(line.max() > 225 and np.median(line) < 80 for line in last_lines) > 36
