import csv
import json
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import opentimelineio as otio
import pytest
from support.synthetic import numbered_video, write_srt

NAMES = ["ep1", "ep2", "ep9", "ep10"]


@pytest.fixture
def season(tmp_path, empty_cache):
    folder = tmp_path / "season"
    folder.mkdir()
    for seed, name in enumerate(NAMES):
        numbered_video(folder / f"{name}.mp4", 200, seed=seed, shot_frames=50 + 7 * seed)
        write_srt(folder / f"{name}.srt", [(1, 3, f"=Who took number {seed}?")])
    numbered_video(folder / "ep1.promo.mp4", 30)
    return folder


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("ep*.otio")}


def wait_for(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.02)


def test_a_bad_file_is_listed_and_a_second_run_does_only_what_is_missing(cli, season, tmp_path):
    out = tmp_path / "out"
    (season / "ep3.mp4").write_text("Not a film.")
    first = cli("batch", season, "-o", out, "--format", "otio", "--format", "edl")
    assert first.code == 1
    assert "1 of 5 episodes failed: ep3.mp4" in first.err
    rows = list(csv.DictReader((out / "summary.csv").read_text("utf-8-sig").splitlines()))
    assert [row["episode"] for row in rows] == [f"ep{n}.mp4" for n in (1, 2, 3, 9, 10)]
    assert [row["status"] for row in rows] == ["drafted", "drafted", "failed", "drafted", "drafted"]
    assert not any(row["best_line"].startswith("=") for row in rows)
    done = stamps(out)
    assert set(done) == {f"{name}.otio" for name in NAMES}

    numbered_video(season / "ep3.mp4", 200, seed=7)
    second = cli("batch", season, "-o", out, "--format", "otio", "--format", "edl", "--json")
    assert second.code == 0
    assert json.loads(second.out) == json.loads((out / "summary.json").read_text())
    assert stamps(out).items() > done.items()
    best = otio.adapters.read_from_file(str(out / "season-best.otio")).video_tracks()[0]
    sources = list(dict.fromkeys(clip.media_reference.target_url for clip in best.find_clips()))
    assert sources == [str(season / f"ep{n}.mp4") for n in (1, 2, 3, 9, 10)]

    (out / "ep2.otio").write_text("The editor's own.")
    (out / "summary.csv").write_text("Notes.")
    third = cli("batch", season, "-o", out, "--order", "rank")
    assert "ep2.otio: already exists" in third.err
    assert (out / "ep2.otio").read_text() == "The editor's own."
    assert (out / "summary.csv").read_text() == "Notes."
    assert stamps(out)["ep1.otio"] != done["ep1.otio"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_an_interrupted_batch_goes_on_where_it_stopped(cli, season, tmp_path):
    out = tmp_path / "out"
    command = [sys.executable, "-m", "cliffhanger_otio", "batch", season, "-o", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
        wait_for(lambda: (out / "ep2.otio").exists(), run)
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == 130
    first = stamps(out)["ep1.otio"]
    assert cli("batch", season, "-o", out).code == 0
    assert len(stamps(out)) == 4
    assert stamps(out)["ep1.otio"] == first


def test_a_cluster_finishes_though_a_worker_is_killed(cli, season, tmp_path, empty_cache):
    out, details = tmp_path / "out", tmp_path / "scheduler.json"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:

        def start(*arguments):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-m", *arguments]))
            stack.callback(process.kill)
            return process

        scheduler = start("dask", "scheduler", *local, "--port", "0", "--scheduler-file", details)
        wait_for(lambda: details.exists() and details.read_text().endswith("}"), scheduler)
        address = json.loads(details.read_text())["address"]
        worker = ("dask", "worker", address, *local, "--nthreads", "1", "--no-nanny")
        doomed = start(*worker, "--local-directory", tmp_path)
        run = start("cliffhanger_otio", "batch", season, "-o", out, "--scheduler", address)
        wait_for(lambda: any(empty_cache.glob("picture-*")), run)
        doomed.kill()
        assert len(list(empty_cache.glob("picture-*"))) < 4
        start(*worker, "--local-directory", tmp_path)
        assert run.wait(300) == 0
    assert cli("draft", season / "ep9.mp4", "-o", tmp_path / "ep9.otio").code == 0
    assert (out / "ep9.otio").read_text() == (tmp_path / "ep9.otio").read_text()
    assert len(stamps(out)) == 4


@pytest.mark.parametrize("spelling", ["mp4", "MP4", ".mp4"])
def test_previews_are_kept_out_of_the_episodes_folder(cli, tmp_path, spelling):
    result = cli("batch", tmp_path, "-o", tmp_path, "--format", spelling)
    assert "previews would be taken for episodes" in result.err
