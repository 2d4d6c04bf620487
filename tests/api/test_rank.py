"""What of the picture is offered, and what is left out."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from support.synthetic import ffmpeg, numbered_pictures, numbered_video, write_video

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.analysis.episode import AnalysisOptions

UNSPOKEN = AnalysisOptions(transcribe=False)


def test_the_credits_stay_out_and_the_butterfly_is_found(shared):
    bunny = shared / "media/bunny.mp4"
    candidates = cliffhanger.rank(bunny, options=UNSPOKEN).candidates
    assert not any(c.span.overlap(cliffhanger.Span(11758, 13942)) for c in candidates)
    assert sum(c.span.frames for c in candidates) > 9000
    credits = cliffhanger.find("the end credits", bunny, options=UNSPOKEN)[0]
    assert 11729 <= credits.span.start < 13942
    butterfly = cliffhanger.find("a butterfly", bunny, options=UNSPOKEN)[0]
    assert butterfly.reasons == ("picture",)
    assert 1500 < butterfly.span.start < 5000


def test_a_mood_leans_the_ranking(shared):
    def in_the_opening_scene(mood):
        ranking = cliffhanger.RankOptions(mood=mood, top=4)
        segments = cliffhanger.rank(shared / "media/steel-opening.mp4", ranking=ranking).segments
        return sum(600 <= segment.span.start < 900 for segment in segments)

    assert in_the_opening_scene("romance") > in_the_opening_scene("sci-fi")


def test_black_bars_and_slate_are_left_out(tmp_path):
    raw = ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "smptehdbars=s=384x216:d=0.04",
        "-pix_fmt",
        "rgb24",
        "-f",
        "rawvideo",
        "-",
    )
    bars = np.frombuffer(raw, np.uint8).reshape(216, 384, 3)
    slate = Image.new("RGB", (384, 216), "#102040")
    text = "HARBOUR LIGHTS\nEpisode 12\nTRT 22:00\nStereo"
    ImageDraw.Draw(slate).text((40, 40), text, font=ImageFont.load_default(26))
    leader = [bars] * 75 + [np.asarray(slate)] * 75 + [bars * 0] * 50
    pictures = [*leader, *numbered_pictures(300, size=(384, 216))]
    candidates = cliffhanger.rank(write_video(tmp_path / "a.mp4", pictures, channels=())).candidates
    assert min(candidate.span.start for candidate in candidates) == 200


def test_footage_that_is_shown_twice_is_offered_once(tmp_path):
    pictures = list(numbered_pictures(375, shot_frames=75))
    path = write_video(tmp_path / "a.mp4", pictures + pictures[75:150], channels=())
    starts = {candidate.span.start for candidate in cliffhanger.rank(path).candidates}
    assert len(starts) == 5
    assert len(starts & {75, 375}) == 1


def test_a_shared_counter_or_a_twin_is_no_insert(tmp_path, caplog):
    caplog.set_level("INFO", "cliffhanger")
    paths = [
        numbered_video(tmp_path / f"ep{n}.mp4", 1500, shot_frames=100, seed=seed, channels=())
        for n, seed in enumerate((0, 1, 1))
    ]
    assert len(list(cliffhanger.rank_each(paths))) == 3
    assert "leaving out" not in caplog.text
