"""`draft`, `rank` and `find`, as an editor runs them."""

import json
import os
import subprocess
import sys

import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image
from support.synthetic import H264, ffmpeg, numbered_video, numbers_in, read_number, write_srt

LINES = [
    (1.0, 3.0, "The bus was a bit late today."),
    (5.0, 7.2, "If he finds out, we are both dead."),
    (10.0, 12.0, "Have you chosen a dress for the ceremony?"),
    (14.6, 16.6, "Somebody stole my bicycle."),
    (19.5, 21.5, "I put the post on the table."),
    (26.5, 28.5, "It was me. I killed him."),
]
MODEL_LIBRARIES = {"torch", "transformers", "sklearn", "scipy", "faiss", "onnxruntime"}


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    folder = tmp_path_factory.mktemp("episode")
    write_srt(folder / "pilot.srt", LINES)
    return numbered_video(folder / "pilot.mov", 750, shot_frames=110, timecode="01:00:00:00")


def clips_of(path):
    return list(otio.adapters.read_from_file(str(path)).video_tracks()[0].find_clips())


def ranks(cli, *arguments):
    result = cli("rank", *arguments, "--json")
    assert result.code == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "cliffhanger_otio", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize(
    ("rate", "timecode", "origin"),
    [
        ("24000/1001", "01:00:00:00", 86400),
        ("25", "01:00:00:00", 90000),
        ("30000/1001", "01:00:00;00", 107892),
    ],
)
def test_each_clip_starts_and_ends_on_the_intended_frames(cli, tmp_path, rate, timecode, origin):
    video = numbered_video(tmp_path / "ep.mov", 480, rate=rate, timecode=timecode, shot_frames=80)
    timeline, preview = tmp_path / "cut.otio", tmp_path / "cut.mp4"
    assert cli("draft", video, "--top", 3, "-o", timeline, "-o", preview).code == 0
    (listed,) = ranks(cli, video, "--top", 20)
    assert listed["shots"] == list(range(0, 480, 80))
    intended = {(s["start_frame"], s["end_frame"]) for s in listed["segments"] if not s["spoiler"]}
    shown, played = numbers_in(video), []
    for clip in clips_of(timeline):
        assert clip.media_reference.target_url == str(video)
        assert clip.media_reference.available_range.start_time.value == origin
        start = int(clip.source_range.start_time.value) - origin
        frames = shown[start : start + int(clip.source_range.duration.value)]
        assert (frames[0], frames[-1] + 1) in intended
        played += frames
    assert len(clips_of(timeline)) == 3
    assert numbers_in(preview) == played


def test_json_has_a_line_for_each_input(cli, episode):
    video, subtitles = ranks(cli, episode, episode.with_suffix(".srt"))
    assert (video["source"], video["fps"], video["frames"]) == (str(episode), "25/1", 750)
    assert "shots" not in subtitles
    for listed in (video, subtitles):
        assert [(c["start_s"], c["end_s"], c["text"]) for c in listed["cues"]] == LINES
        assert [s["rank"] for s in listed["segments"]] == list(
            range(1, len(listed["segments"]) + 1)
        )
        assert all(s["reasons"] for s in listed["segments"])
        assert listed["cues"][1]["score"] > listed["cues"][4]["score"]


def test_ids_run_from_rank_and_find_to_every_view_of_the_cut(cli, episode, tmp_path):
    video, subtitles = ranks(cli, episode, episode.with_suffix(".srt"), "--top", 20)
    threat, on_paper = (
        next(s["id"] for s in listed["segments"] if "dead" in s["text"])
        for listed in (video, subtitles)
    )
    assert threat == on_paper == "L2ht"
    bicycle = json.loads(cli("find", "stole my bicycle", episode, "--json").out)["hits"][0]["id"]
    assert bicycle in cli("find", "stole my bicycle", episode).out
    assert threat in cli("rank", episode).out

    command = ("draft", episode, "--duration", 6, "--keep", bicycle.upper(), "--drop", threat)
    outputs = [tmp_path / f"a.{name}" for name in ("otio", "csv", "edl", "html")]
    result = cli(*command, *(word for path in outputs for word in ("-o", path)))
    for text in (result.out, *(path.read_text("utf-8") for path in outputs)):
        assert bicycle in text
        assert "dead" not in text

    cut = json.loads(cli(*command, "--json").out)
    assert (cut["fps"], cut["frames"]) == ("25/1", 150)
    timeline = otio.adapters.read_from_file(str(outputs[0]))
    assert cut["clips"] == [
        {
            "id": clip.metadata["cliffhanger"]["id"],
            "source": str(episode),
            "start_frame": clip.source_range.start_time.value - 90000,
            "end_frame": clip.source_range.end_time_exclusive().value - 90000,
            "record_start_frame": clip.range_in_parent().start_time.value,
            "text": clip.metadata["cliffhanger"]["text"],
            "role": role,
        }
        for clip, role in zip(timeline.video_tracks()[0], ("hook", "button"), strict=True)
    ]


def test_the_table_shows_markup_as_text(cli, tmp_path):
    path = write_srt(tmp_path / "[bold]a:smile:.srt", [(1, 4, "It is :smile: \x1b[2Jyours!")])
    result = cli("rank", path)
    assert "[bold]a:smile:.srt" in result.out
    assert ":smile:" in result.out.splitlines()[-1]
    assert "\x1b" not in result.out + result.err


def test_help_and_a_second_draft_import_no_model_library(cli, episode, tmp_path):
    assert cli("draft", episode, "-o", tmp_path / "first.otio").code == 0
    again = imported_by("draft", episode, "--duration", 10, "--drop", 1, "-o", tmp_path / "b.xml")
    assert "av" in again
    assert MODEL_LIBRARIES.isdisjoint(again)
    assert (MODEL_LIBRARIES | {"av"}).isdisjoint(imported_by("--help"))


def test_an_output_is_replaced_only_with_force_and_an_input_never(cli, episode, tmp_path):
    output = tmp_path / "cut.otio"
    output.write_text("mine")
    assert "Use --force" in cli("draft", episode, "-o", output).err
    assert output.read_text() == "mine"
    assert cli("draft", episode, "-o", output, "--force").code == 0
    assert clips_of(output)
    (tmp_path / "alias.mp4").symlink_to(episode)
    refused = cli("draft", episode, "-o", tmp_path / "alias.mp4", "--force")
    assert refused.code == 1
    assert "one of the inputs" in refused.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.mp4", "-o", "a.otio"], "missing.mp4: no such file"),
        (["empty.mp4", "-o", "a.otio"], "empty.mp4: the file is empty"),
        (["words.mp4", "-o", "a.otio"], "words.mp4: not a video file"),
        (["lines.srt", "-o", "a.otio"], "this format needs the video"),
        (["EP", "-o", "nowhere/a.otio"], "there is no folder"),
        (["EP", "-o", "a.omf"], "names no format"),
        (["EP", "-o", "a.otio", "--skip", "soon"], "--skip soon"),
        (["EP", "-o", "a.otio", "--skip", "00:00:01:00-00:00:02:00"], "runs from 01:00:00:00"),
        (["EP", "-o", "a.otio", "--skip", "40-50"], "--skip 40-50 lies outside"),
        (["EP", "-o", "a.otio", "--skip", "20-10"], "it is empty"),
        (["EP", "-o", "a.otio", "--skip", "0-" + "9" * 400], "is not a time"),
        (["EP", "-o", "a.otio", "--include", "5:00-"], "--include 5:00- lies outside"),
        (["EP", "-o", "a.otio", "--top", "-" + "9" * 400], "--top is -999"),
        (["EP", "-o", "a.otio", "--spoiler-guard", "inf"], "--spoiler-guard is inf"),
        (["EP", "-o", "a.otio", "--drop", ","], "--drop names no clip"),
        (["EP", "-o", "a.otio", "--reel", " "], "--reel is empty"),
        (["EP", "-o", "a.otio", "--master", "EP"], "is the episode itself"),
        (["EP", "-o", "a.otio", "--remap", "/nowhere=/mnt"], "no --remap rule covers"),
        (["EP", "-o", "a.mp4", "--remap", "/=/mnt"], "--remap has no effect"),
        (["EP", "-o", "a.html", "--reel", "A1"], "--reel has no effect"),
        (["EP", "-o", "a.edl", "--runners-up", "8"], "--runners-up has no effect"),
        (["EP", "--stills", "s", "--order", "rank"], "--order has no effect"),
        (["EP", "-o", "a.xml", "--layout", "markers", "--order", "rank"], "markers has no effect"),
        (["EP", "-o", "a.mp4", "--layout", "markers", "--skip", "1-2"], "what --skip rules out"),
        (["EP", "-o", "a.mp4", "--layout", "markers", "--avoid", "Tom"], "what --avoid rules out"),
        (["EP", "-o", "a.otio", "--keep", "best"], "--keep best"),
        (["EP", "-o", "a.otio", "--duration", "nan"], "--duration is nan"),
        (["EP", "-o", "a.otio", "--model", "words.mp4"], "words.mp4"),
        (["EP", "-o", "a.otio", "--remap", "here"], "--remap here"),
    ],
)
def test_bad_input_gets_one_line_before_any_analysis(
    cli, episode, tmp_path, monkeypatch, empty_cache, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.mp4").write_text("Not a film.")
    write_srt(tmp_path / "lines.srt", LINES)
    result = cli("draft", *(episode if word == "EP" else word for word in arguments))
    errors = [line for line in result.err.splitlines() if "dialogue from" not in line]
    assert (result.code, result.out, len(errors)) == (1, "", 1)
    assert message in errors[0]
    assert not list(empty_cache.glob("picture-*"))


def test_an_encoder_that_cannot_be_downloaded(episode, tmp_path, empty_cache):
    offline = {**os.environ, "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "cliffhanger_otio", "rank", episode]
    done = subprocess.run(command, capture_output=True, text=True, env=offline)
    assert done.returncode == 1
    assert "cannot be downloaded" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_proxy_links_to_its_master_on_another_machine(cli, episode, tmp_path):
    master = tmp_path / "masters" / "pilot.mov"
    master.parent.mkdir()
    ffmpeg("-i", episode, "-s", "384x216", *H264, "-timecode", "10:00:00:00", master)
    link = ("--master", master.parent, "--remap", f"{tmp_path}=S:\\Show", "--reel", "EP101")
    outputs = ("-o", tmp_path / "a.otio", "-o", tmp_path / "a.edl", "--stills", tmp_path / "stills")
    assert cli("draft", episode, *link, *outputs).code == 0
    assert cli("draft", episode, "-o", tmp_path / "b.otio").code == 0
    pairs = list(zip(clips_of(tmp_path / "a.otio"), clips_of(tmp_path / "b.otio"), strict=True))
    for linked, direct in pairs:
        assert linked.media_reference.target_url == "S:\\Show\\masters\\pilot.mov"
        assert linked.source_range.start_time.value == direct.source_range.start_time.value + 810000
    assert "EP101" in (tmp_path / "a.edl").read_text()
    for still, (clip, _) in zip(sorted((tmp_path / "stills").iterdir()), pairs, strict=True):
        picture = np.asarray(Image.open(still))
        assert picture.shape == (216, 384, 3)
        assert clip.source_range.contains(
            otio.opentime.RationalTime(900000 + read_number(picture), 25)
        )

    numbered_video(master, 700)
    assert (
        "has 700 frames, and the proxy 750"
        in cli("draft", episode, *link, "-o", tmp_path / "c.otio").err
    )


def test_find_and_about_go_by_meaning(cli, episode, tmp_path):
    result = cli("find", "a wedding gown", episode, "--json", "-o", tmp_path / "hits.otio")
    hits = json.loads(result.out)["hits"]
    assert hits[0]["text"] == LINES[2][2]
    assert [clip.duration().value for clip in clips_of(tmp_path / "hits.otio")] == [
        hit["end_frame"] - hit["start_frame"] for hit in hits
    ]

    def rank_of_the_bus(*options):
        segments = ranks(cli, episode, "--top", 20, *options)[0]["segments"]
        return next(s["rank"] for s in segments if "bus" in s["text"])

    assert rank_of_the_bus("--about", "the bus is delayed") < rank_of_the_bus()


@pytest.mark.parametrize(
    "typed", ["1:00:04-1:00:08", "01:00:04:00 – 01:00:08:00", "0:00:04-0:00:08"]
)
def test_a_skipped_line_is_in_no_output(cli, episode, tmp_path, typed):
    outputs = ("-o", tmp_path / "a.otio", "-o", tmp_path / "a.csv")
    result = cli("draft", episode, "--skip", typed, "--handles", 3, *outputs)
    assert result.code == 0, result.err
    assert "dead" not in result.out + "".join(path.read_text() for path in outputs[1::2])
    for clip in otio.adapters.read_from_file(str(outputs[1])).find_clips():
        start = clip.source_range.start_time.value - 90000
        assert start >= 200 or start + clip.duration().value <= 100


@pytest.mark.parametrize("command", ["rank", "batch"])
def test_rank_and_batch_refuse_what_can_have_no_effect(cli, tmp_path, command):
    (tmp_path / "in").mkdir()
    paths = [write_srt(tmp_path / f"in/ep{n}.srt", LINES[: 2 * n]) for n in (1, 2)]
    inputs = paths if command == "rank" else (tmp_path / "in", "-o", tmp_path / "out", "--jobs", 1)
    idle = {"--skip": "5:00-6:00", "--include": "5:00-", "--mood": "horror", "--audio-track": 1}
    for option, value in idle.items():
        result = cli(command, *inputs, option, value)
        assert (result.code, option in result.err) == (1, True)
    result = cli(command, *inputs, "--skip", "10-12")
    assert result.code == 0
    assert "ep1.srt: --skip 10-12 lies outside" in result.err


def test_a_range_may_miss_some_episodes(cli, episode, tmp_path):
    other = numbered_video(tmp_path / "short.mov", 100, seed=1)
    result = cli("draft", episode, other, "--skip", "5-7", "-o", tmp_path / "a.otio")
    assert result.code == 0
    assert "short.mov: --skip 5-7 lies outside" in result.err
    assert "dead" not in result.out


@pytest.mark.parametrize("option", ["--spoiler-guard", "--threshold", "--min-length", "--handles"])
def test_a_tiny_number_is_as_good_as_zero(cli, episode, tmp_path, option):
    command = ("draft", episode, "-o", tmp_path / "a.otio", "--force", option)
    tiny, zero = cli(*command, "1e-20"), cli(*command, 0)
    assert (tiny.code, tiny.out) == (0, zero.out)


@pytest.mark.parametrize("tracks", [("silent", "other", "silent", "talk"), ("talk", "other")])
def test_a_master_keeps_the_chosen_dialogue_and_takes_its_own_timecode(cli, tmp_path, tracks):
    sounds = {
        "silent": "0",
        "other": r"sin(2*PI*300*t)*lt(mod(t\,0.7)\,0.3)/2",
        "talk": r"sin(2*PI*2000*t)*lt(mod(t\,1.1)\,0.6)/2",
    }
    picture = numbered_video(tmp_path / "picture.mov", 250, channels=())

    def with_sound(name, tracks, timecode):
        inputs = [w for t in tracks for w in ("-f", "lavfi", "-i", f"aevalsrc={sounds[t]}:d=10")]
        maps = [word for index in range(len(tracks) + 1) for word in ("-map", index)]
        ffmpeg(
            "-i", picture, *inputs, *maps, "-c:v", "copy", "-timecode", timecode, tmp_path / name
        )
        return tmp_path / name

    proxy = with_sound("proxy.mov", ("other", "talk"), "00:00:00:00")
    master, preview = with_sound("master.mov", tracks, "10:00:00:00"), tmp_path / "a.mp4"
    options = ("--audio-track", 2, "--no-transcribe", "--skip", "10:00:00-10:00:04")
    result = cli("draft", proxy, "--master", master, *options, "-o", preview)
    assert result.code == 0, result.err
    assert min(numbers_in(preview)) >= 100
    sound = np.frombuffer(ffmpeg("-i", preview, "-ac", 1, "-ar", 8000, "-f", "f32le", "-"), "f4")
    assert np.abs(np.fft.rfft(sound, 8000)).argmax() == pytest.approx(2000, abs=5)


@pytest.mark.parametrize(
    ("quotation", "line"),
    [
        ("港で待って", "明日の朝、あの港で待っているから。"),
        ("秘密", "我早就知道你的秘密了。"),
        ("กุญแจ", "ฉันซ่อนกุญแจไว้ใต้พรม"),
        ("민수", "어제 민수가 전화했어."),
        ("ｶｷﾞ", "そのカギを返して。"),
    ],
)
def test_a_quotation_from_inside_a_sentence_is_exact(cli, tmp_path, quotation, line):
    path = write_srt(tmp_path / "ep.srt", [*LINES[:2], (10, 13, line)])
    best = json.loads(cli("find", quotation, path, "--json").out)["hits"][0]
    assert best["text"] == line
    assert best["score"] > 0.9


def test_find_has_no_use_for_a_link_without_a_timeline(cli, episode):
    result = cli("find", "a bus", episode, "--remap", "/=/mnt")
    assert (result.code, "are for a timeline" in result.err) == (1, True)


def test_damage_is_named_and_drafted_around(cli, tmp_path):
    path = numbered_video(tmp_path / "a.mp4", 400, channels=(), codec=(*H264, "-g", "25"))
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 1500] = np.random.default_rng(0).bytes(1500)
    path.write_bytes(content)
    result = cli("draft", path, "--top", 20, "-o", tmp_path / "a.otio", "-o", tmp_path / "b.mp4")
    assert "the picture is damaged from 00:00:0" in result.err
    ranges = [clip.source_range for clip in clips_of(tmp_path / "a.otio")]
    spans = [range(int(r.start_time.value), int(r.end_time_exclusive().value)) for r in ranges]
    assert numbers_in(tmp_path / "b.mp4") == [frame for span in spans for frame in span]


AWKWARD = {
    "TimecodeTrack_29_97d_Start_00-00-00-00.mov": "not a video file",
    "sintel_trailer_truncated.webm": "truncated",
    "VideoAndTimecodeTrack_29_97i_Start-00-00-00-00.mov": ("30000/1001", 10),
    "edts.mp4": ("25/1", 225),
    "h264-mjpeg.mp4": ("30/1", 60),
    "many_tracks.mp4": ("10/1", 101),
    "mov_text.mp4": ("20/1", 40),
    "no duration with timecode tc_25fps_01min.m2v": ("25/1", 1500),
    "no-initial-keyframe.ts": ("30000/1001", 15),
    "rotate-buck-bunny.mp4": ("24/1", 45),
    "screencast.mp4": ("24/1", 630),
    "weird_aspect.small.mpg": ("25/1", 37),
}


@pytest.mark.parametrize(("name", "expected"), AWKWARD.items())
def test_awkward_files(cli, shared, tmp_path, name, expected):
    path = shared / "media/awkward" / name
    outputs = ("-o", tmp_path / "a.otio", "-o", tmp_path / "a.mp4")
    result = cli("draft", path, "--no-transcribe", *outputs)
    if isinstance(expected, str):
        assert result.code == 1
        assert expected in result.err
        return
    assert result.code == 0, result.err
    (listed,) = ranks(cli, path, "--no-transcribe")
    assert (listed["fps"], listed["frames"]) == expected
    length = sum(clip.duration().value for clip in clips_of(tmp_path / "a.otio"))
    assert len(numbers_in(tmp_path / "a.mp4")) == length


def test_demo(cli, tmp_path):
    (tmp_path / "demo").mkdir()
    (tmp_path / "demo/episode.srt").write_text("Someone's own.")
    result = cli("demo", "-o", tmp_path / "demo")
    assert (tmp_path / "demo/episode.srt").read_text() == "Someone's own."
    assert result.code == 0, result.err
    assert sum(clip.duration().value for clip in clips_of(tmp_path / "demo-2/trailer.otio")) == 375
    assert "we are both dead" in result.out
    assert "hook" in result.out and "button" in result.out


def test_output_that_is_not_unicode_and_a_name_with_a_tilde(tmp_path):
    write_srt(tmp_path / "~ep.srt", [(1, 4, "Zażółć gęślą jaźń, powiedziała.")])
    command = [sys.executable, "-m", "cliffhanger_otio", "rank", "~ep.srt"]
    narrow = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, capture_output=True, env=narrow, cwd=tmp_path, check=True)
    assert b"powiedzia?a" in done.stdout


def test_find_refuses_one_master_for_several_episodes(cli, episode, tmp_path):
    other = numbered_video(tmp_path / "other.mov", 750, seed=1)
    result = cli("find", "a bus", episode, other, "--master", episode, "-o", tmp_path / "a.otio")
    assert result.code == 1
    assert "one master for several episodes" in result.err
