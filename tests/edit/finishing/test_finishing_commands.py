"""`--music` and `--end-board`, through `draft` and `batch`."""

import json
import shutil
import subprocess
import sys

import opentimelineio as otio
import pytest
from PIL import Image
from support.commands import short_episode
from support.music import click_track, seconds, write_wav
from support.synthetic import numbered_video

from cliffhanger_otio.analysis.analyse import CheckedInput


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finishing")
    (folder / "season").mkdir()
    short_episode(folder / "season")
    click_track(folder / "bed.wav", 120, 32, silence_s=1)
    write_wav(folder / "silent.wav", 0 * seconds(2))
    Image.new("RGB", (64, 36), "red").save(folder / "logo.png")
    (folder / "torn.png").write_bytes((folder / "logo.png").read_bytes()[:-40])
    numbered_video(folder / "sting.mov", 45, rate=30)
    (folder / "list.m3u8").write_text("#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\nbed.wav\n")
    (folder / "late.txt").write_text("100\n100.5\n101\n")
    return folder


@pytest.fixture
def here(originals, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(originals, tmp_path / "here"))
    return tmp_path / "here"


def clips_of(path):
    return list(otio.adapters.read_from_file(str(path)).find_clips())


def links_in(path):
    return {getattr(clip.media_reference, "target_url", None) for clip in clips_of(path)}


@pytest.mark.parametrize(
    ("board", "name", "frames"),
    [
        (["--end-board", ":02"], "End board", 50),
        (["--end-board", "00:00:01:12", "--end-board-name", "Tuesday <9>"], "Tuesday <9>", 37),
        (["--end-board", "1,6", "--end-board-file", "logo.png"], "logo", 40),
        (["--end-board-file", "sting.mov"], "sting", 37),
    ],
)
def test_the_board_completes_the_slot(cli, here, board, name, frames):
    result = cli("draft", "season/ep.mov", "--duration", 6, *board, "-o", "a.otio", "--json")
    cut = json.loads(result.out)
    assert cut["frames"] == 150
    assert sum(c["end_frame"] - c["start_frame"] for c in cut["clips"]) == 150 - frames
    assert name in otio.adapters.read_from_file("a.otio").video_tracks()[0][-1].name


def test_remap_covers_the_music_and_the_still(cli, here):
    finish = ("--music", "bed.wav", "--end-board", 1, "--end-board-file", "logo.png")
    assert cli("draft", "season/ep.mov", *finish, "--remap", ".=/show", "-o", "a.otio").code == 0
    names = {link.partition("/show/")[2] for link in links_in("a.otio")}
    assert names == {"season/ep.mov", "bed.wav", "logo.png"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--duration 5 --end-board 5", "leaves no room in a slot of 00:00:05:00"),
        ("--end-board 2 --end-board-file sting.mov", "has 37 frames, and the end board takes 50"),
        ("--end-board soon", "--end-board is soon"),
        ("--end-board 0", "--end-board is 0"),
        ("--end-board 3:00", "--end-board is 3:00"),
        ("--end-board 00:00:01:25", "a timecode at the cut's rate"),
        ("--end-board-file logo.png", "a still has no length"),
        ("--end-board 1 --end-board-file torn.png", "this still is damaged"),
        ("--end-board 1 --end-board-file late.txt", "neither a still nor a clip"),
        ("--end-board-name Tuesday", "--end-board-name needs a board"),
        ("--beats 120bpm", "--beats has no effect without music"),
        ("--music bed.wav --beats 0bpm", "Give from 20 to 400bpm"),
        ("--music bed.wav --beats late.txt", "lasts 17.0 s, and --beats runs from 100"),
        ("--music bed.wav --layout markers", "--music is for a cut"),
        ("--music silent.wav", "silent.wav: is silent"),
        ("--music list.m3u8", "list.m3u8: not a sound file"),
        ("--music gone.wav", "gone.wav: no such file"),
    ],
)
@pytest.mark.parametrize("command", ["draft season/ep.mov -o a.otio", "batch season -o out"])
def test_one_clear_error_comes_before_the_long_work(
    cli, here, monkeypatch, command, arguments, cause
):
    monkeypatch.setattr(CheckedInput, "analyse", lambda _: pytest.fail("It was analysed."))
    before = set(here.iterdir())
    result = cli(*command.split(), *arguments.split())
    assert (result.code, result.err.count("Error"), set(here.iterdir())) == (1, 1, before)
    assert cause in " ".join(result.err.split())


def test_a_second_draft_and_a_revision_import_no_heavy_library(cli, here):
    first = ["draft", "season/ep.mov", "--duration", "5", "--music", "bed.wav"]
    assert cli(*first, "-o", "a.cut").code == 0
    script = (
        "import sys; from cliffhanger_otio.cli import main\n"
        f"assert not main({[*first, '-o', 'a.otio']})\n"
        "assert not main(['revise', 'a.cut', '--duration', '4', '-o', 'b.otio'])\n"
        "assert not {'librosa', 'numba', 'scipy', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_batch_writes_versions_and_again_when_the_music_changes(cli, here):
    shutil.copy("sting.mov", "season")
    command = ["batch", "season", "-o", "out", "--jobs", 1, "--duration", 6, "--duration", 4]
    command += ["--music", "bed.wav", "--end-board-file", "season/sting.mov"]
    command += ["--format", "otio", "--format", "cut", "--json"]

    def run():
        result = cli(*command)
        assert result.code == 0, result.err
        assert len(json.loads(result.out)["episodes"]) == 1
        return {path.name: path.stat().st_mtime_ns for path in (here / "out").glob("ep*")}

    first = run()
    assert set(first) == {"ep-6.otio", "ep-4.otio", "ep-6.cut", "ep-4.cut"}
    for length in (6, 4):
        assert otio.adapters.read_from_file(f"out/ep-{length}.otio").duration().value == 25 * length
    assert str(here / "bed.wav") in links_in("out/ep-4.otio")
    (here / "bed.wav").touch()
    assert run() == first
    click_track(here / "bed.wav", 100, 32)
    assert set(run().items()).isdisjoint(first.items())

    moved = shutil.copytree(here, here.with_name("moved"))
    for path in ("season", "bed.wav"):
        (here / path).rename(here / f"old-{path}")
    revised = cli("revise", moved / "out" / "ep-4.cut", "--json")
    assert json.loads(revised.out)["clips"][0]["source"] == str(moved / "season" / "ep.mov")
