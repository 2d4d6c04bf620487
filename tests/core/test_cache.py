"""The cache is never stale, and deletes only its own."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from support.commands import COMMAND, RAW, linux_only, short_episode
from support.synthetic import numbered_video, write_srt

import cliffhanger_otio
from cliffhanger_otio.core import cache


@pytest.fixture
def episode(tmp_path, empty_cache):
    return short_episode(tmp_path)


def listing(cli, path):
    result = cli("rank", path, "--json")
    assert result.code == 0, result.err
    return json.loads(result.out)


def test_a_new_export_or_new_subtitles_under_the_same_name_are_read_again(cli, episode):
    assert listing(cli, episode)["shots"] == [0, 60, 120, 180]
    before = {path: path.stat() for path in (episode, episode.with_suffix(".srt"))}
    numbered_video(episode, 240, codec=RAW, shot_frames=80)
    write_srt(episode.with_suffix(".srt"), [(1, 3, "Who let him in?"), (5, 7, "Nobody did.")])
    for path, status in before.items():
        assert path.stat().st_size == status.st_size
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    listed = listing(cli, episode)
    assert listed["shots"] == [0, 80, 160]
    assert listed["cues"][0]["text"] == "Who let him in?"


def test_only_new_content_is_analysed_again(cli, episode, empty_cache):
    listing(cli, episode)
    episode.chmod(0o600)
    episode.touch()
    listing(cli, episode)
    listing(cli, shutil.copyfile(episode, episode.with_name("ep.copy.mov")))
    assert len(list(empty_cache.glob("picture-*"))) == 1


@pytest.mark.parametrize("size", [200_000, 9_000_000])
def test_one_new_byte_counts_even_under_the_old_time(tmp_path, empty_cache, size):
    path = tmp_path / "ep.mov"
    path.write_bytes(bytes(size))
    identity, status = cache.file_identity(path), path.stat()
    path.chmod(0o600)
    path.touch()
    cache.check_unchanged(path, identity)
    path.write_bytes(bytes(5000) + b"!" + bytes(size - 5001))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(cliffhanger_otio.InputError, match="changed while being read"):
        cache.check_unchanged(path, identity)


@linux_only
def test_a_master_too_large_to_hash_is_known_after_a_rename_and_not_after_a_write(tmp_path):
    path = tmp_path / "ep.mxf"
    with path.open("wb") as file:
        file.truncate(5 * 10**9)
    os.utime(path, (0, 0))
    identity = cache.file_identity(path)
    path.chmod(0o600)
    path = path.rename(tmp_path / "final.mxf")
    assert cache.file_identity(path) == identity
    with path.open("r+b") as file:
        file.seek(5000)
        file.write(b"!")
    assert cache.file_identity(path) != identity


@linux_only
def test_a_cache_hit_reads_little_of_the_file(cli, episode):
    def bytes_read():
        return int(Path("/proc/self/io").read_text().split()[1])

    numbered_video(episode, 240, codec=RAW, size=(640, 360))
    listing(cli, episode)
    before = bytes_read()
    listing(cli, episode)
    assert bytes_read() - before < episode.stat().st_size / 4


@pytest.mark.parametrize("damage", ["emptied", "halved", "one byte"])
def test_damaged_entries_are_made_again(cli, episode, empty_cache, damage):
    expected = listing(cli, episode)
    for entry in empty_cache.iterdir():
        content = bytearray(entry.read_bytes())
        content[len(content) // 2] ^= 0xFF
        entry.write_bytes(content[: {"emptied": 0, "halved": len(content) // 2}.get(damage)])
    assert listing(cli, episode) == expected


def test_two_runs_at_once_and_a_kill_leave_the_right_result(cli, episode, empty_cache):
    command = [*COMMAND, "rank", episode, "--json"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    while runs[0].poll() is None and not any(empty_cache.glob("fingerprints-*")):
        time.sleep(0.005)
    runs[0].kill()
    _, first, second = (run.communicate()[0] for run in runs)
    assert json.loads(first) == json.loads(second) == listing(cli, episode)
    assert json.loads(first)["shots"] == [0, 60, 120, 180]


def test_a_cache_that_cannot_be_written_only_warns(cli, episode, empty_cache):
    empty_cache.write_text("A file in the way.")
    result = cli("rank", episode, "--json")
    assert json.loads(result.out)["shots"] == [0, 60, 120, 180]
    assert result.err.count("the cache cannot be written") == 1


def test_the_cache_keeps_to_its_limit_and_clears_only_its_own(cli, empty_cache, monkeypatch):
    monkeypatch.setenv("CLIFFHANGER_CACHE_GB", "0.0035")
    for number in range(6):
        cache.store("test", str(number), {"values": np.zeros(10**6, np.uint8)})
        assert cache.fetch("test", "0")
    assert [n for n in range(6) if cache.fetch("test", str(n))] == [0, 4, 5]
    (empty_cache / "mine.npz").write_text("Not the cache's.")
    assert json.loads(cli("cache", "--json").out)["files"] == 3
    assert "0 files" in cli("cache", "clear").out
    assert [path.name for path in empty_cache.iterdir()] == ["mine.npz"]


def test_many_small_entries_keep_to_the_limit_with_few_listings(empty_cache, monkeypatch):
    monkeypatch.setenv("CLIFFHANGER_CACHE_GB", "0.001")
    cache.store("test", "large", {"values": np.zeros(900_000, np.uint8)})
    entries, listings = cache.entries, []
    monkeypatch.setattr(cache, "entries", lambda: listings.append(1) or entries())
    for number in range(300):
        cache.store("test", str(number), {"values": np.zeros(1)})
        assert sum(path.stat().st_size for path in empty_cache.iterdir()) <= 10**6
    assert cache.fetch("test", "large") is None
    assert len(listings) < 30


def test_files_that_only_look_like_ours_are_never_deleted(cli, empty_cache, monkeypatch):
    monkeypatch.setenv("CLIFFHANGER_CACHE_GB", "0")
    empty_cache.mkdir()
    names = {".ep07.mxf.partial", ".0123456789abcdef.partial", ".cliffhanger-notes.partial"}
    names |= {"notes.cliffhanger-cache", ".cliffhanger-cache"}
    for name in names:
        (empty_cache / name).write_text("Someone's.")
        os.utime(empty_cache / name, (0, 0))
    cache.store("test", "0", {"values": np.zeros(1)})
    assert "0 files" in cli("cache", "clear").out
    assert {path.name for path in empty_cache.iterdir()} == names
