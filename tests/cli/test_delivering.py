"""Delivery through `draft`, `revise` and `batch`, and the README's two commands."""

import json
import shutil

import opentimelineio as otio
import pysubs2
import pytest
from support.commands import short_episode
from support.metering import metered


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
