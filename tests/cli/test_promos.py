"""Promos through the real command, from subtitles alone."""

import csv
import json

import pytest
from support.made_up import LINES

from cliffhanger_otio import CutOptions, draft, draft_versions


@pytest.fixture
def script(tmp_path, monkeypatch):
    def time(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02},000"

    lines = [f"{line} {other}" for line in LINES[:4] for other in LINES[4:]]
    rows = (f"{n}\n{time(9 * n)} --> {time(9 * n + 3)}\n{t}\n\n" for n, t in enumerate(lines, 1))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ep.srt").write_text("".join(rows), encoding="utf-8")
    return tmp_path / "ep.srt"


def test_versions_of_a_paper_cut_include_their_board(cli, script):
    lengths = ("--duration", ":10", "--duration", "00:00:20:12", "--end-board", 2)
    outputs = ("-o", "a-{duration}.csv", "-o", "a-{duration}.cut")
    result = cli("draft", script, *lengths, *outputs, "--json")
    shorter, longer = map(json.loads, result.out.splitlines())
    assert (shorter["frames"], longer["frames"]) == (250, 512)
    assert sum(clip["end_frame"] - clip["start_frame"] for clip in shorter["clips"]) == 200
    assert {clip["id"] for clip in shorter["clips"]} < {clip["id"] for clip in longer["clips"]}
    with script.with_name("a-20s12f.csv").open(encoding="utf-8-sig") as file:
        ids = [row["id"] for row in csv.DictReader(file) if row["id"]]
    assert ids == [clip["id"] for clip in longer["clips"]]
    assert json.loads(cli("revise", "a-20s12f.cut", "--json").out) == longer


def test_the_table_shows_roles_and_the_board(cli, script):
    out = cli("draft", script, "--duration", 15, "--end-board", 3, "-o", "a-{duration}.csv").out
    assert out.index("hook") < out.index("build") < out.index("button") < out.index("End board")
    assert "Wrote a-15.csv" in out


def test_the_calls_give_a_cut_or_a_list(script):
    longer, shorter = draft_versions(script, [20, ":10"])
    assert (longer.frames, shorter.frames) == (500, 250)
    assert draft(script, cut=CutOptions(duration_s="0:20")) == longer


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("--duration 30 --duration 15 -o a.csv", "Write a-{duration}.csv"),
        ("--duration 30 --duration :30 -o a-{duration}.csv", "one length twice"),
        ("-o a-{duration}.csv", "Add --duration"),
        ("--duration 29:12 -o a.csv", "may end in frames or in seconds"),
        ("--duration 2 --end-board 3 -o a.csv", "leaves no room"),
        ("--duration 20 --duration 1 -o a-{duration}.csv", "no whole clip fits into 1 s"),
        ("--no-covers -o a.csv", "--no-covers is for a promo"),
        ("--order promo -o a.csv", "--order promo is for a promo"),
        ("-o a.otio", "needs the video"),
        ("--stills stills", "--stills needs the video"),
        ("--reel A1 -o a.csv", "--reel needs the video"),
    ],
)
def test_what_cannot_be_made_is_refused_and_nothing_is_written(cli, script, arguments, told):
    result = cli("draft", script, *arguments.split())
    assert result.code
    assert told in result.err
    assert list(script.parent.iterdir()) == [script]
