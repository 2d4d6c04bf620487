"""`label` on timelines, tables and subtitles, and a season with files that cannot be used."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image
from support.seasons import make_season
from support.synthetic import ffmpeg, numbered_pictures, write_srt, write_video
from support.timelines import clip, fcpxml

from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.core.spans import runs
from cliffhanger_otio.matching import quotes
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.picks.season import label_season

LINES = [(1, 3, "Pass me the salt, please."), (9, 11, "I saw you kill him."), (20, 24, "Go home.")]
TABLE = "start_s,end_s\n2,4\n"


def frames(result):
    assert result.code == 0, result.err
    return [(m["start_frame"], m["end_frame"]) for m in json.loads(result.out)["matches"]]


def picked(folder):
    return {
        one.episode.path.name: runs(one.picked) for one in label_season(folder, AnalysisOptions())
    }


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("label") / "ep01.mp4"
    path.with_suffix(".picks.csv").write_text(TABLE)
    return write_video(path, numbered_pictures(110), channels=())


@pytest.fixture
def script(tmp_path):
    write_srt(tmp_path / "ep01.srt", LINES)
    return tmp_path / "ep01.srt"


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("avid-dissolve-source-file", [(50, 100)]),
        ("avid-dissolve-to-endboard", [(50, 100)]),
        ("avid-new-sub-names", [(50, 100), (250, 325)]),
        ("xml-multiclip", [(50, 100), (300, 375)]),
        ("fcpxml-promo", [(50, 100)]),
    ],
)
def test_editors_timelines(cli, shared, folder, expected):
    episode, picks = sorted((shared / "faults" / folder).iterdir())
    assert frames(cli("label", episode, picks, "--json")) == expected


def test_a_table_gives_a_timeline_and_a_sheet(cli, video, tmp_path):
    timeline, sheet = tmp_path / "out.fcpxml", tmp_path / "sheet.png"
    result = cli("label", video, video.with_suffix(".picks.csv"), "-o", timeline, "--sheet", sheet)
    assert result.out.splitlines()[1].split() == ["1", "00:00:02:00", "00:00:04:00", "50"]
    assert frames(cli("label", video, timeline, "--json")) == [(50, 100)]
    assert Image.open(sheet).size == (736, 202)


def test_a_table_needs_no_model_and_no_analysis(video, empty_cache):
    script = (
        "import sys; from cliffhanger_otio import label; "
        "assert label(*sys.argv[1:]).matches[0].span == (50, 100); "
        "assert not {'torch', 'onnxruntime'} & set(sys.modules)"
    )
    subprocess.run(
        [sys.executable, "-c", script, video, video.with_suffix(".picks.csv")], check=True
    )
    assert not list(empty_cache.glob("*"))


def test_label_and_learn_agree_on_subtitles_and_name_the_line_not_found(cli, script):
    promo = script.with_suffix(".promo.srt")
    write_srt(promo, [(0, 1, "I saw you kill him."), (2, 3, "Tomorrow at eight, only here.")])
    result = cli("label", script, promo, "--json")
    assert frames(result) == picked(script.parent)["ep01.srt"] == [(225, 275)]
    assert 'not found in ep01.srt: "Tomorrow at eight, only here."' in result.err


def test_a_bundle_wins_and_the_other_picks_files_are_named(cli, script, caplog):
    bundle = script.with_suffix(".promo.fcpxmld")
    bundle.mkdir()
    (bundle / "Info.fcpxml").write_text(fcpxml(clip(2, 2)))
    for suffix in (".promo.omf", ".promo.prproj", ".promo.edl", ".promo.mp4"):
        script.with_suffix(suffix).write_text("never opened")
    assert picked(script.parent) == {"ep01.srt": [(50, 100)]}
    assert "ep01.promo.omf: this kind is not read" in caplog.text
    assert "ep01.promo.prproj: this kind is not read" in caplog.text
    assert "ep01.promo.mp4: not used, as ep01.srt has no video" in caplog.text
    assert "picks from ep01.promo.fcpxmld, not from ep01.promo.edl" in caplog.text
    assert frames(cli("label", script, bundle, "--json")) == [(50, 100)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("VIDEO p.csv --method align", "are for a video"),
        ("VIDEO p.csv --language nl", "have no effect"),
        ("ep01.srt ep01.srt --method paper", "are for a video"),
        ("ep01.srt p.csv --allow-truncated", "--allow-truncated needs a video"),
        ("ep01.srt p.csv -o out.otio", "needs the episode's video"),
        ("ep01.srt p.csv --sheet out.png", "needs the episode's video"),
        ("ep01.srt VIDEO", "cannot be traced to subtitles alone"),
        ("VIDEO p.omf", "this kind is not read"),
        ("p.csv VIDEO", "Name the episode first"),
        ("VIDEO p.csv -o p.csv --force", "one of the inputs"),
    ],
)
def test_what_cannot_work_is_refused(cli, video, script, monkeypatch, arguments, message):
    monkeypatch.chdir(script.parent)
    (script.parent / "p.csv").write_text(TABLE)
    result = cli("label", *(video if word == "VIDEO" else word for word in arguments.split()))
    assert result.code == 1
    assert message in result.err


def test_a_pick_in_a_recap_is_kept_and_named(tmp_path, caplog):
    make_season(tmp_path, 3, video=False)
    (tmp_path / "ep02.picks.csv").write_text("start_s,end_s\n1,2\n")
    second = label_season(tmp_path, AnalysisOptions())[0]
    assert runs(second.picked) == [(25, 50)]
    assert runs(second.body[10:75]) == [(15, 40)]
    assert "ep02.srt: 25 picked frames lie in what looks like the recap" in caplog.text


def test_episodes_with_unusable_files_are_named_and_left_out(video, tmp_path, caplog):
    for number in range(1, 5):
        write_srt(tmp_path / f"ep{number}.srt", [(*cue[:2], f"{number} {cue[0]}") for cue in LINES])
        (tmp_path / f"ep{number}.picks.csv").write_text(TABLE)
    (tmp_path / "ep2.mp4").write_bytes(video.read_bytes()[:2000])
    (tmp_path / "ep3.picks.csv").write_text("start_s,end_s\n#REF!,#REF!\n")
    assert picked(tmp_path) == {"ep1.srt": [(50, 100)], "ep4.srt": [(50, 100)]}
    assert "ep2.mp4 is left out." in caplog.text
    assert "ep3.srt is left out." in caplog.text
    assert "'#REF!' is not a time" in caplog.text


def test_tracing_is_not_repeated_for_another_sound_track(video, tmp_path, monkeypatch):
    source = probe(video)
    promo = probe(
        write_video(tmp_path / "p.mp4", list(numbered_pictures(110))[50:100], channels=())
    )
    matches = quotes.trace_pictures(source, promo, None)
    monkeypatch.delattr(quotes, "trace")
    assert quotes.trace_pictures(replace(source, dialogue_tracks=(3,)), promo, None) == matches


def test_another_episodes_subtitles_cost_only_that_episode(cli, shared, script):
    media, folder = shared / "media", script.parent
    black = ("-f", "lavfi", "-i", "color=s=64x36:r=25", "-i", media / "sintel-trailer.mp4")
    ffmpeg(*black, "-map", "0:v", "-map", "1:a", "-c:a", "copy", "-shortest", folder / "ep02.mp4")
    shutil.copy(media / "steel-opening.srt", folder / "ep02.srt")
    for name in ("ep01", "ep02"):
        (folder / f"{name}.picks.csv").write_text("start_s,end_s\n9,11\n")
    result = cli("learn", folder, "-o", folder / "show.model", "--json")
    assert [one["source"] for one in json.loads(result.out)["episodes"]] == [str(script)]
    assert "ep02.mp4 is left out" in result.err
    assert "another episode" in " ".join(result.err.split())
