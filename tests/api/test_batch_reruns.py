"""What `batch` reports, and what it writes again. Analysis is shared, to keep these quick."""

import csv
import json
import os
import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from support.synthetic import ffmpeg, numbered_video, write_srt

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.api.rank import Ranker

LINES = [
    ("Who took the money?", "I know what you did last night."),
    ("Get out of my house!", "She is your daughter."),
    ("Where is the body?", "It was me. I killed him."),
]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """The second episode has a silent track before its sound."""
    folder = tmp_path_factory.mktemp("originals")
    for number, (first, last) in enumerate(LINES, 1):
        write_srt(folder / f"ep{number}.srt", [(1, 3, first), (6, 7.8, last)])
    numbered_video(folder / "ep1.mov", 200, shot_frames=100, timecode="01:00:00:00")
    plain = numbered_video(folder / "plain.mov", 200, seed=1, shot_frames=100)
    mix = ("-filter_complex", "[0:a]volume=0[quiet]", "-map", "0:v", "-map", "[quiet]")
    ffmpeg("-i", plain, *mix, "-map", "0:a", "-c:v", "copy", folder / "ep2.mov")
    plain.unlink()
    for path in sorted(folder.iterdir()):
        cliffhanger.rank(path)
    return folder


@pytest.fixture
def season(originals, tmp_path):
    folder = shutil.copytree(originals, tmp_path / "season")
    (folder / "ep3.srt").unlink()
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.iterdir() if path.is_file()}


def rewritten(folder, before):
    return {name for name, stamp in stamps(folder).items() if before.get(name) != stamp}


def rows(out):
    return list(csv.DictReader((out / "summary.csv").read_text("utf-8-sig").splitlines()))


def subtitles_alone(originals, folder, **names):
    folder.mkdir(exist_ok=True)
    for name, original in names.items():
        shutil.copy(originals / f"{original}.srt", folder / f"{name}.srt")
    return folder


def test_spoilers_in_subtitles_alone_are_reported_as_rank_does(cli, originals, tmp_path, out):
    folder = subtitles_alone(originals, tmp_path / "subtitles", ep3="ep3")
    ranked = json.loads(cli("rank", folder / "ep3.srt", "--top", 2, "--json").out)["segments"]
    assert {s["text"]: s["spoiler"] for s in ranked} == {LINES[2][0]: False, LINES[2][1]: True}
    for is_resumed in (False, True):
        result = cli("batch", folder, "-o", out, "--top", 2, "--json")
        assert ("(1 of 1)" not in result.err) == is_resumed
        moments = json.loads(result.out)["episodes"][0]["moments"]
        assert [{key: moment[key] for key in ranked[0]} for moment in moments] == ranked
    assert rows(out)[0]["best_is_spoiler"] == ("yes" if ranked[0]["spoiler"] else "no")


def test_a_kept_spoiler_is_reported_as_one(season, out):
    (season / "ep2.mov").unlink()
    (season / "ep2.srt").unlink()
    everything = cliffhanger.RankOptions(top=20)
    segments = cliffhanger.rank(season / "ep1.mov", ranking=everything).segments
    spoiler = next(segment.rank for segment in segments if segment.spoiler)
    for _ in ("drafted", "resumed"):
        (outcome,) = cliffhanger.batch(
            season, out, cut=cliffhanger.CutOptions(keep=[spoiler])
        ).episodes
        assert [moment.rank for moment in outcome.moments if moment.spoiler] == [spoiler]


def test_the_seasons_best_plays_the_dialogue_track(cli, season, out):
    (season / "ep1.mov").unlink()
    assert cli("batch", season, "-o", out, "--format", "mp4").code == 0
    with av.open(out / "season-best.mp4") as movie:
        assert max(np.abs(frame.to_ndarray()).max() for frame in movie.decode(audio=0)) > 0.05


def test_only_what_a_draft_depends_on_makes_it_again(cli, season, out, tmp_path):
    masters = shutil.copytree(season, tmp_path / "masters")
    common = ("batch", season, "-o", out, "--master", masters, "--format", "edl")
    assert cli(*common, "--skip", "0-0.2", "--skip", "4-4.2").code == 0
    common += ("--skip", "4-4.2", "--skip", "0-0.2")
    before = stamps(out)

    (season / "ep1.mov").chmod(0o600)
    os.utime(season / "ep2.srt")
    write_srt(season / "ep1.de.srt", [(1, 3, "Wer war das?")])
    assert cli(*common, "--jobs", 1, "--device", "cpu", "--format", "csv").code == 0
    added = {"ep1.csv", "ep2.csv", "season-best.csv"}
    assert rewritten(out, before) == {*added, "summary.csv", "summary.json"}

    before = stamps(out)
    redelivery = ("-map", "0:v", "-map", "0:a", "-c", "copy", "-timecode", "10:00:00:00")
    ffmpeg("-i", season / "ep1.mov", *redelivery, masters / "ep1.mov")
    result = cli(*common)
    assert rewritten(out, before) - {"summary.json"} == {"ep1.edl", "season-best.edl"}
    assert " C        10:00:0" in (out / "ep1.edl").read_text()
    assert " C        10:00:0" in (out / "season-best.edl").read_text()
    assert "ep1.csv: this is from an earlier run" in result.err
    assert "ep2.csv" not in result.err


def test_a_range_may_be_in_the_masters_timecode(cli, season, out, tmp_path):
    (season / "ep2.mov").unlink()
    (masters := tmp_path / "masters").mkdir()
    copy = ("-map", "0:v", "-map", "0:a", "-c", "copy", "-timecode", "10:00:00:00")
    ffmpeg("-i", season / "ep1.mov", *copy, masters / "ep1.mov")
    skip = ("--skip", "10:00:00:00-10:00:04:00")
    result = cli("batch", season, "-o", out, "--master", masters, *skip, "--json")
    assert min(m["start_frame"] for m in json.loads(result.out)["episodes"][0]["moments"]) >= 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--skip", "100-200"), "It misses the other episodes too"),
        (("--remap", "/elsewhere=/there"), "no --remap rule covers this path"),
        (("--remap", "nonsense"), "--remap nonsense: give a folder"),
        (("--format", "edl", "--runners-up", 3), "--runners-up has no effect on these outputs"),
    ],
)
def test_an_option_that_fits_no_episode_is_refused_at_once(cli, season, out, options, message):
    result = cli("batch", season, "-o", out, *options)
    assert (result.code, message in result.err, out.exists()) == (1, True, False)


def test_the_draft_of_an_episode_that_now_fails_is_moved_away(cli, season, out):
    command = ("batch", season, "-o", out, "--format", "edl", "--format", "xml")
    assert cli(*command).code == 0
    old = (out / "ep1.edl").read_bytes()
    (out / "ep1.xml").write_text("The editor's own.")
    (season / "ep1.mov").write_text("Half a copy.")
    result = cli(*command)
    assert result.code == 1
    assert not (out / "ep1.edl").exists()
    assert (out / ".cliffhanger/outdated/ep1.edl").read_bytes() == old
    assert (out / "ep1.xml").read_text() == "The editor's own."
    assert "ep1.xml: this is from an earlier run" in result.err
    assert "ep1.mov" not in (out / "season-best.edl").read_text()


@pytest.mark.parametrize("method", ["replace", "open"])
def test_a_locked_output_stops_no_other(cli, season, out, monkeypatch, method):
    command = ("batch", season, "-o", out, "--format", "edl", "--format", "xml", "--json")
    assert cli(*command).code == 0
    locked = {out / "ep1.edl", out / "season-best.edl", out / "summary.csv"}
    usual, before = getattr(Path, method), stamps(out)

    def as_on_windows(path, *arguments, **keywords):
        if not locked.isdisjoint((path, *arguments)):
            raise PermissionError(13, "Access is denied")
        return usual(path, *arguments, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(Path, method, as_on_windows)
        result = cli(*command, "--runners-up", 1)
    assert result.code == 1
    assert rewritten(out, before) == before.keys() - {path.name for path in locked}
    summary = json.loads(result.out)
    assert [episode["status"] for episode in summary["episodes"]] == ["failed", "drafted"]
    assert summary["episodes"][0]["outputs"] == [str(out / "ep1.xml")]
    assert len(summary["errors"]) == 2
    assert all(f"{path}: cannot be replaced (Access is denied)" in result.err for path in locked)
    assert not list(out.rglob("*staged-*"))
    assert cli(*command, "--runners-up", 1).code == 0
    assert rewritten(out, before) >= {"ep1.edl", "season-best.edl"}
    assert [row["status"] for row in rows(out)] == ["drafted", "drafted"]


def test_every_file_is_used_or_named_in_the_summary(cli, originals, tmp_path, out):
    used = ["S01E05.The.Promo", "Show.W12.Mon", "Show.W12.Tue", "Show.W12.Sun", "Staff.Picks"]
    names = [*used, "Show.W12.Mon.de", "ep9.promo"]
    folder = subtitles_alone(originals, tmp_path / "subtitles", **dict.fromkeys(names, "ep1"))
    (folder / "tape.gxf").write_text("A tape.")
    summary = json.loads(cli("batch", folder, "-o", out, "--json").out)
    assert [Path(episode["source"]).stem for episode in summary["episodes"]] == used
    reasons = {Path(file["source"]).name: file["reason"] for file in summary["passed_over"]}
    assert reasons.keys() == {"Show.W12.Mon.de.srt", "ep9.promo.srt", "tape.gxf"}
    assert {row["episode"]: row["passed_over"] for row in rows(out) if row["passed_over"]} == {
        name.replace(".de.", "."): f"{name} ({reason})" for name, reason in reasons.items()
    }


def test_the_neighbour_beyond_another_version_is_offered(
    cli, originals, tmp_path, out, monkeypatch
):
    offered, usual = {}, Ranker.rank

    def watched(ranker, episode, scores, neighbours):
        offered[episode.path.stem] = {other.path.stem for other in neighbours}
        return usual(ranker, episode, scores, neighbours)

    monkeypatch.setattr(Ranker, "rank", watched)
    folder = subtitles_alone(originals, tmp_path / "subtitles", ep1="ep1", ep1_v2="ep2")
    assert cli("batch", folder, "-o", out).code == 0
    offered.clear()
    subtitles_alone(originals, folder, ep2="ep3")
    (folder / "ep1_v3.srt").write_text("Damaged.")
    assert cli("batch", folder, "-o", out).code == 1
    assert offered == {"ep1": {"ep1_v2", "ep2"}, "ep1_v2": {"ep1", "ep2"}, "ep2": {"ep1", "ep1_v2"}}


def test_a_batch_looks_at_each_file_a_fixed_number_of_times(cli, originals, tmp_path, monkeypatch):
    def looks(count):
        names = {f"ep{number}": f"ep{number % 3 + 1}" for number in range(count)}
        folder = subtitles_alone(originals, tmp_path / f"{count}", **names)
        os.utime(folder, (0, 0))  # A folder that has only just changed is listed each time.
        calls, usual = [], Path.stat
        with monkeypatch.context() as patch:
            patch.setattr(
                Path, "stat", lambda path, **how: calls.append(path) or usual(path, **how)
            )
            assert cli("batch", folder, "-o", tmp_path / f"out{count}").code == 0
        return len(calls)

    looks(7)  # This fills the cache.
    assert looks(30) <= 6 * looks(6)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"), "--jobs has no effect on a cluster"),
        (("--duration", 30), "--duration can have no effect"),
        (("--format", "edl", "--remap", "/a=/b"), "--format and --remap can have no effect"),
    ],
)
def test_an_option_with_no_effect_is_refused(cli, tmp_path, out, options, message):
    write_srt(tmp_path / "ep1.srt", [(1, 3, "Who?")])
    result = cli("batch", tmp_path, "-o", out, *options)
    assert (result.code, message in result.err, out.exists()) == (1, True, False)
