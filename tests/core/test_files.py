"""Outputs lose nothing, and paths stay as they were typed."""

import os
import subprocess
import sys

import pytest
from support.commands import COMMAND, linux_only, short_episode

from cliffhanger_otio.core.files import absolute, atomic, remove_abandoned


@linux_only
def test_a_full_disk_leaves_the_old_output_and_no_scraps(cli, episode, tmp_path):
    output = tmp_path / "cut.otio"
    assert cli("draft", episode, "-o", output).code == 0
    before = output.read_bytes(), sorted(tmp_path.iterdir())
    capped = ["sh", "-c", 'ulimit -f 2; exec "$@"', "-", *COMMAND]
    done = subprocess.run([*capped, "draft", episode, "-o", output, "--force"], capture_output=True)
    assert done.returncode == 1
    assert b"cut.otio: cannot be written" in done.stderr
    assert (output.read_bytes(), sorted(tmp_path.iterdir())) == before


@pytest.fixture
def episode(tmp_path, empty_cache):
    return short_episode(tmp_path)


def test_a_dead_writer_s_scratch_file_goes_and_a_live_one_s_stays(tmp_path):
    script = f"""
import os, pathlib
from cliffhanger_otio.core.files import atomic
with atomic(pathlib.Path({str(tmp_path / "dead")!r})) as scratch:
    scratch.touch()
    os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    with atomic(tmp_path / "live") as scratch:
        scratch.touch()
        os.utime(scratch, (0, 0))
        assert len(list(tmp_path.iterdir())) == 2
        remove_abandoned(tmp_path)
        assert list(tmp_path.iterdir()) == [scratch]


@linux_only
def test_timelines_hold_paths_as_they_were_typed(cli, episode, tmp_path, monkeypatch):
    (tmp_path / "volume/show").mkdir(parents=True)
    drive = tmp_path / "drive"
    drive.symlink_to(tmp_path / "volume/show")
    episode.rename(drive / "ep.mov")
    monkeypatch.chdir(drive)
    monkeypatch.setenv("PWD", str(drive))
    assert cli("draft", "ep.mov", "-o", "cut.otio").code == 0
    timeline = (drive / "cut.otio").read_text()
    assert "drive/ep.mov" in timeline and "volume" not in timeline
    assert absolute("./a/../ep.mov") == drive / "ep.mov"
    assert absolute("../other.mov") == tmp_path.resolve() / "volume/other.mov"
