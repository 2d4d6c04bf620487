"""`revise`, as an editor uses it on real files."""

import json
import os
import shutil
import wave

import numpy as np
import pytest
from support.stand_in_reader import completion, prompt_of, reply_to, serving
from support.synthetic import numbered_video, write_srt

from cliffhanger_otio import (
    AnalysisOptions,
    InputError,
    LinkOptions,
    OutputError,
    Session,
    Span,
    revise,
)
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.picks.season import label_season

SAID = (
    *("Who let you in here?", "The bus comes at ten past eight.", "I will kill you for this."),
    *("I put the towels in the cupboard.", "You lied to me about the money!", "It is raining."),
    *("Where were you last night?", "We could have rice for dinner.", "He is your father."),
)
LINES = [(2 + 4 * n, 4.2 + 4 * n, text) for n, text in enumerate(SAID)]


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "ep01.mp4"
    return numbered_video(path, 960, rate=24, shot_frames=96, timecode="10:00:00:00")


@pytest.fixture
def job(tmp_path, monkeypatch):
    """A folder with an episode's subtitles, which is the working one."""
    (folder := tmp_path / "job").mkdir()
    write_srt(folder / "ep01.srt", LINES)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def run(cli):
    def succeeding(*arguments):
        result = cli(*arguments, "--json")
        assert result.code == 0, result.err
        return json.loads(result.out), result.err

    return succeeding


@pytest.fixture
def drafted(job, video, run):
    shutil.copy(video, job)
    options = "--duration", 12, "--skip", "28-33", "-o", "promo.cut"
    return run("draft", "ep01.mp4", *options, "-o", "a.otio", "-o", "a.edl", "-o", "a.xml")[0]


@pytest.fixture
def on_paper(job, run):
    return run("draft", "ep01.srt", "--duration", 10, "--skip", "13-17", "-o", "paper.cut")[0]


def ids(cut):
    return [clip["id"] for clip in cut["clips"]]


def refusal(cli, *arguments):
    result = cli("revise", *arguments)
    assert result.code == 1
    return result.err.splitlines()[-1]


def test_with_no_change_it_writes_what_draft_did_and_analyses_nothing(
    job, drafted, run, empty_cache
):
    before = (job / "promo.cut").read_bytes()
    outputs = "-o", "b.otio", "-o", "b.edl", "-o", "b.xml", "-o", "b.cut"
    assert run("revise", "promo.cut", *outputs)[0] == drafted
    for suffix in (".otio", ".edl", ".xml"):
        assert (job / f"b{suffix}").read_bytes() == (job / f"a{suffix}").read_bytes()
    assert (job / "promo.cut").read_bytes() == (job / "b.cut").read_bytes() == before
    assert not list(empty_cache.glob("picture-*"))


def test_changes_are_made_in_the_order_typed_and_never_lost(job, drafted, run):
    first, second, *rest = ids(drafted)
    before = (job / "promo.cut").read_bytes()
    changes = "--move", f"{first}=last", "--drop", second, "--add", second, "--move", f"{second}=1"
    cut, said = run("revise", "promo.cut", *changes, "-o", "b.otio")
    assert (ids(cut), cut["frames"]) == ([second, *rest, first], 288)
    assert (job / "promo.cut").read_bytes() == before
    assert "saved in promo-v2.cut" in said
    assert run("revise", "promo-v2.cut")[0] == cut

    assert "Nothing was saved" in run("revise", "promo.cut", "--drop", first)[1]
    run("revise", "promo.cut", "--drop", first, "-o", "promo.cut")
    cut, said = run("revise", "promo.cut")
    assert ids(cut) == [second, *rest]
    assert cut["frames"] == 288 or f"{288 - cut['frames']} frames short" in said
    assert sorted(path.name for path in job.glob("*.cut")) == ["promo-v2.cut", "promo.cut"]


def test_a_refused_change_or_output_writes_nothing(job, drafted, cli):
    files = {path: path.read_bytes() for path in job.iterdir()}
    first, own = ids(drafted)[0], ("-o", "promo.cut")
    assert "--skip" in refusal(cli, "promo.cut", "--drop", first, "--add", "29-32", *own)
    assert "already exists" in refusal(cli, "promo.cut", "--drop", first, *own, "-o", "a.otio")
    assert "one of the inputs" in refusal(cli, "promo.cut", "-o", "ep01.mp4", "--force")
    assert "give ID=PLACE" in refusal(cli, "promo.cut", "--move", first, *own)
    assert {path: path.read_bytes() for path in job.iterdir()} == files


def test_a_copied_folder_uses_its_own_media_and_refuses_a_changed_episode(job, drafted, run, cli):
    copy = shutil.copytree(job, job.parent / "copy")
    os.utime(copy / "ep01.mp4", (1, 1))
    cut, _ = run("revise", copy / "promo.cut", "--lock", ids(drafted)[0])
    assert {clip["source"] for clip in cut["clips"]} == {str(copy / "ep01.mp4")}

    content = bytearray((copy / "ep01.mp4").read_bytes())
    content[len(content) // 2] ^= 1
    (copy / "ep01.mp4").write_bytes(content)
    assert f"{copy / 'ep01.mp4'}: has changed" in refusal(cli, copy / "promo.cut")

    (nas := job.parent / "nas").mkdir()
    (job / "ep01.mp4").rename(nas / "renamed.mp4")
    assert "cannot find ep01.mp4" in refusal(cli, "promo.cut")
    cut, _ = run("revise", "promo.cut", "--media", nas)
    assert {clip["source"] for clip in cut["clips"]} == {str(nas / "renamed.mp4")}


def test_a_paper_cut_is_a_script_and_conforms_when_the_video_appears(
    job, on_paper, video, run, cli
):
    assert "needs the video" in refusal(cli, "paper.cut", "-o", "a.otio")
    run("revise", "paper.cut", "-o", "paper.txt", "-o", "paper.csv")
    script = (job / "paper.txt").read_text(encoding="utf-8")
    places = [script.index(clip["id"]) for clip in on_paper["clips"]]
    assert places == sorted(places)
    assert all(clip["text"][:15] in script for clip in on_paper["clips"])

    shutil.copy(video, job)
    cut, said = run("revise", "paper.cut", "-o", "paper.cut", "-o", "a.otio")
    assert (cut["fps"], cut["frames"]) == ("24/1", 240)
    lines = ([(c["id"], c["text"], c["role"]) for c in each["clips"]] for each in (cut, on_paper))
    assert next(lines) == next(lines)
    for clip in cut["clips"]:
        assert f"{clip['id']} " in said
        for start_s, end_s, _ in (line for line in LINES if line[2] in clip["text"]):
            assert clip["start_frame"] <= 24 * start_s < 24 * end_s <= clip["end_frame"] + 1
    assert "--skip" in refusal(cli, "paper.cut", "--add", "10:00:14:00-10:00:16:00")


def test_a_paper_cut_conforms_to_a_video_that_is_named(job, on_paper, video, run):
    master = shutil.copy(video, job.parent / "TX 4711.mp4")
    cut, _ = run("revise", "paper.cut", "--media", master, "-o", "a.edl")
    assert (ids(cut), cut["clips"][0]["source"]) == (ids(on_paper), str(master))


def test_an_id_of_the_episode_beside_it_can_be_added(job, on_paper, run):
    write_srt(job / "ep02.srt", [(s, e, text.replace(" ", " never ", 1)) for s, e, text in LINES])
    hit = run("find", "towels in the cupboard", "ep02.srt")[0]["hits"][0]
    wanted = run("rank", "ep02.srt", "--skip", "13-17")[0]["segments"][0]
    cut, _ = run("revise", "paper.cut", "--add", wanted["id"], "-o", "paper.cut")
    [added] = (clip for clip in cut["clips"] if clip["source"].endswith("ep02.srt"))
    assert (added["id"], added["text"]) == (wanted["id"], wanted["text"])
    assert ids(run("revise", "paper.cut", "--drop", wanted["id"])[0]) == ids(on_paper)
    with pytest.raises(InputError, match="--skip"):
        revise("paper.cut", changes=[("add", hit["id"])])


def test_an_approved_cut_gives_its_picks(job, drafted, run, cli):
    cut, _ = run("revise", "promo.cut", "--drop", ids(drafted)[0], "-o", "ep01.promo.cut")
    picks = [(m["start_frame"], m["end_frame"]) for m in _matches(run, "ep01.mp4")]
    played = [(clip["start_frame"], clip["end_frame"]) for clip in cut["clips"]]
    assert [pick for pick in picks if pick in played] == played
    [learnt] = label_season(job, AnalysisOptions())
    assert "ep01.promo.cut" in learnt.origin
    assert learnt.picked.sum() == to_mask(map(Span._make, picks), 960).sum()
    with (job / "ep01.mp4").open("ab") as file:
        file.write(b"\0\0\0\x08free")
    assert "ep01.mp4 has changed" in cli("label", "ep01.mp4", "ep01.promo.cut").err


def _matches(run, episode):
    return run("label", episode, "ep01.promo.cut")[0]["matches"]


def test_two_sessions_cannot_overwrite_each_other(job, on_paper):
    one, other = Session("paper.cut"), Session("paper.cut")
    for session, name in zip((one, other), ids(on_paper), strict=False):
        session.lock(name)
    one.save()
    one.lock(ids(on_paper)[1])
    one.save()
    with pytest.raises(OutputError, match="something else has changed it"):
        other.save()
    assert [clip.locked for clip in Session("paper.cut").cut.clips][:2] == [True, True]


def test_a_master_and_its_path_are_kept_and_can_be_changed(job, video, run):
    shutil.copy(video, job)
    (masters := job / "masters").mkdir()
    shutil.copy(video, masters)
    outputs = "-o", "promo.cut", "-o", "a.edl"
    run("draft", "ep01.mp4", "--duration", 8, "--remap", f"{job}=/here", *outputs)
    run("revise", "promo.cut", "--master", masters, "-o", "promo.cut")
    assert {source.link for source in revise("promo.cut").sources} == {"/here/masters/ep01.mp4"}
    moved = revise("promo.cut", link=LinkOptions(remap=f"{masters}=/there"), duration_s=6)
    assert {source.link for source in moved.sources} == {"/there/ep01.mp4"}


def test_a_cut_keeps_its_reading_and_never_asks_a_server(job, run, monkeypatch, tmp_path):
    write_srt(
        job / "ep01.srt", [*LINES, *((40 + n, 41.5 + n, f"Note {n}.") for n in range(0, 60, 3))]
    )
    monkeypatch.setenv("CLIFFHANGER_READER_KEY", "sk-secret")
    with serving(lambda asked: completion(reply_to(prompt_of(asked), spoilers="9"))) as server:
        reader = "--reader", server.url, "--reader-model", "sent"
        run("draft", "ep01.srt", "--duration", 8, *reader, "-o", "sent.cut")
        monkeypatch.setenv("CLIFFHANGER_CACHE", str(tmp_path / "another machine"))
        monkeypatch.setenv("CLIFFHANGER_READER", server.url)
        monkeypatch.setenv("CLIFFHANGER_READER_MODEL", "sent")
        father = Session("sent.cut").episodes[0].transcript[8]
        assert "holds a spoiler" in run("revise", "sent.cut", "--add", father.id)[1]
    assert len(server.requests) == 1
    saved = (job / "sent.cut").read_text(encoding="utf-8")
    assert "sk-secret" not in saved
    assert "127.0.0.1" not in saved


def write_clicks(path, seconds=30, rate=8000):
    time = np.arange(seconds * rate) / rate
    sound = np.sin(2 * np.pi * 440 * time) * (0.05 + np.exp(-30 * (time % 0.5))) * 20000
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(sound.astype("<i2").tobytes())


def test_music_and_a_board_are_added_kept_and_laid_again(job, drafted, run):
    write_clicks(job / "bed.wav")
    finish = "--music", "bed.wav", "--beats", "none", "--end-board", 1
    run("revise", "promo.cut", *finish, "--drop", ids(drafted)[1], "-o", "promo.cut")
    finished = revise("promo.cut")
    assert [card.frames for card in finished.cards] == [24]
    shorter = revise("promo.cut", duration_s=7)
    assert shorter.frames <= 168
    assert shorter.cards == finished.cards
    assert shorter.music[-1].record.end == shorter.frames
    assert shorter.music[0].levels != finished.music[0].levels
    bare = run("revise", "promo.cut", "--no-music", "--end-board", 0, "-o", "bare.cut")[0]
    assert ids(bare) == [clip.id for clip in finished.clips]
    assert (revise("bare.cut").music, revise("bare.cut").cards) == ((), ())


def test_several_durations_give_versions(job, drafted, cli):
    lengths = "--duration", 6, "--duration", 12
    assert "a name of its own" in refusal(cli, "promo.cut", *lengths, "-o", "b.otio")
    result = cli("revise", "promo.cut", *lengths, "-o", "b-{duration}.cut", "--json")
    short, long = map(json.loads, result.out.splitlines())
    assert (short["frames"], long) == (144, drafted)
    assert ids(short) == [name for name in ids(long) if name in ids(short)]
    assert Session("b-6.cut").cut.to_json() == short
    assert "button" in cli("revise", "b-12.cut").out


def test_a_cut_alone_keeps_the_options_for_a_timeline(job, video, run):
    shutil.copy(video, job)
    links = "--remap", f"{job}=/suite", "--reel", "A7"
    run("draft", "ep01.mp4", *links, "--order", "rank", "--runners-up", 1, "-o", "a.cut")
    run("find", "He is your father.", "ep01.mp4", links[0], links[1], "-o", "hits.cut")
    for name in ("a", "hits"):
        run("revise", f"{name}.cut", "-o", f"{name}.otio")
        assert "/suite/ep01.mp4" in (job / f"{name}.otio").read_text()
    assert "A7" in (job / "a.otio").read_text()
    assert Session("hits.cut").recipe.origins[0].subtitles == job / "ep01.srt"
