"""Where the programme starts and ends in a delivered file, and where its talk may be cut."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from support.made_up import pictured
from support.rankings import ranked
from support.synthetic import ffmpeg, numbered_pictures, write_srt, write_video

from cliffhanger_otio import AnalysisOptions, RankOptions, draft
from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.analysis.episode import Episode, Footage, Sound
from cliffhanger_otio.analysis.picture.concepts import QUESTIONS, VECTORS
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.ranking import rank_segments
from cliffhanger_otio.edit.usable.programme import find_programme
from cliffhanger_otio.scoring.scores import Scores

SHOT = 100
STORY = [("shot", n) for n in range(20)]
REPEATS = [("shot", 3), ("shot", 18), ("shot", 7)]
BLACK, SLATE, BARS = ("black", 0), ("card", 0), ("bars", 0)


def delivered(shots, *, cues=None, silent=(), talk=()):
    """Each shot is a kind and a number. Those at `talk` have speech that is heard nowhere else."""
    firsts = np.cumsum([0, *map(len, QUESTIONS["material"].values())])
    looks = dict(
        zip(QUESTIONS["material"], load_file(VECTORS)["material"][firsts[:-1]], strict=True)
    )

    def each_frame(values):
        rows = enumerate(shots)
        return np.concatenate(
            [values(i, k, np.random.default_rng([len(k), n])) for i, (k, n) in rows]
        )

    def loudness(index, kind, random):
        random = np.random.default_rng(index) if index in talk else random
        return (
            np.full(SHOT, -80) if index in silent or kind == "black" else -30 * random.random(SHOT)
        )

    lit = each_frame(lambda _, kind, __: np.full(SHOT, 0.2 * (kind != "black")))
    speech = each_frame(lambda index, *_: np.full(SHOT, float(index in talk)))
    starts = np.arange(len(shots)) * SHOT
    footage = Footage(
        shots=starts,
        brightness=lit,
        contrast=lit,
        motion=each_frame(lambda _, kind, r: r.random(SHOT) * (kind in ("shot", "clock"))),
        hashes=each_frame(lambda _, __, random: random.integers(0, 256, (SHOT, 8), np.uint8)),
        key_frames=starts,
        **pictured(np.array([looks.get(kind, looks["scene"]) for kind, _ in shots])),
        damaged=np.zeros((0, 2), int),
        sound=Sound(
            loudness_db=each_frame(loudness),
            onset=speech,
            speech=speech,
            log_mel=np.zeros((len(speech), 32)),
        ),
    )
    cues = (Cue(41, 43, "Where were you?"),) if cues is None else cues
    return Episode(path=Path("ep.mov"), key="", frames=len(lit), cues=cues, footage=footage)


def ranking_of(episode, **options):
    fused = np.random.default_rng(0).random(episode.frames, np.float32)
    scores = Scores(fused=fused, streams={}, cues=np.ones(len(episode.cues)), threshold=0.8)
    return rank_segments(episode, scores, RankOptions(**options))


def ending(ranking):
    return ranking.spoilers.argmax()


def extent(ranking):
    starts, ends = zip(*(candidate.span for candidate in ranking.candidates), strict=True)
    return min(starts), max(ends)


@pytest.mark.parametrize(
    ("tail", "known"),
    [
        ([BLACK, *REPEATS], {}),
        ([BLACK, *REPEATS, *[BLACK] * 30], {"silent": range(20, 99)}),
        ([BLACK, SLATE, BLACK, *REPEATS], {}),
        ([BLACK, SLATE, *REPEATS], {}),
        ([BLACK, ("frozen", 0), BLACK, *REPEATS], {}),
        ([BLACK, ("clock", 0), BLACK, *REPEATS], {"silent": [21]}),
        ([BLACK, ("shot", 1), BLACK, ("shot", 99), BLACK, ("shot", 5)], {}),
        ([("credits", 0), ("credits", 1), BLACK, *REPEATS], {}),
        ([BLACK, *REPEATS], {"cues": (Cue(13, 15, "Get out."), Cue(85, 87, "Get out."))}),
        ([BLACK] * 30, {}),
    ],
)
def test_the_programme_ends_where_it_ends(tail, known):
    ranking = ranking_of(delivered(STORY + tail, **known))
    assert (ending(ranking), extent(ranking)) == (1700, (0, 2000))


@pytest.mark.parametrize(
    ("tail", "known"),
    [
        ([BLACK, ("shot", 50), ("shot", 51), ("shot", 3)], {}),
        ([BLACK, *REPEATS], {"cues": (Cue(85, 87, "I never told you."),)}),
        ([BLACK, *REPEATS], {"cues": (), "talk": (21, 22, 23)}),
        ([("shot", 50), *REPEATS], {}),
    ],
)
def test_a_last_scene_is_story(tail, known):
    story = [kind != "black" for kind, _ in STORY + tail]
    assert ending(ranking_of(delivered(STORY + tail, **known))) == 85 * sum(story)


def test_include_overrules_textless_and_credits(caplog):
    caplog.set_level("INFO", "cliffhanger")
    episode = delivered([*STORY, ("credits", 0), BLACK, *REPEATS])
    ranking_of(episode)
    assert "To keep it, give --include 00:01:24:00-00:01:40:00" in caplog.text
    assert ending(ranking_of(episode, include=["00:01:24:00-00:01:40:00"])) == 1955
    assert extent(ranking_of(episode, include=["80-84"])) == (0, 2100)


def test_bars_and_a_clock_are_not_programme():
    episode = delivered([BARS, BARS, ("clock", 0), BLACK, *STORY], silent=[2])
    ranking = ranking_of(episode)
    assert (ending(ranking), extent(ranking)) == (2100, (400, 2400))
    assert extent(ranking_of(delivered([BARS, BLACK, ("shot", 50), BLACK, *STORY])))[0] == 200


def test_credits_that_must_be_used_are_named(caplog):
    ranking_of(delivered([*STORY, ("credits", 0), ("credits", 1)]), skip=["0-80"])
    assert "clips that hold title cards or credits" in caplog.text


def test_textless_in_a_real_file_keeps_the_last_line_out(cli, tmp_path):
    clean = np.stack(list(numbered_pictures(500, shot_frames=100)))
    texted = clean.copy()
    texted[100:300, 84:96, 20:120:3] = 255
    pictures = [*texted, *np.zeros_like(clean[:50]), *clean[100:300]]
    video = write_video(tmp_path / "ep.mov", pictures)
    write_srt(tmp_path / "ep.srt", [(1, 3, "Pass the salt."), (17.5, 19.5, "I killed him.")])
    result = cli("draft", video, "--top", 20, "-o", tmp_path / "a.otio")
    assert "leaving out the textless" in result.err
    cut = draft(video, ranking=RankOptions(top=20))
    assert max(clip.span.end for clip in cut.clips + cut.runners_up) <= 425


@pytest.mark.parametrize("longest_s", [None, 6])
def test_unbroken_talk_is_cut_at_a_breath(longest_s):
    episode = delivered([("shot", 0)] * 20, cues=(), talk=range(20))
    breaths = [*range(110, 2000, 125)]
    loudness = np.where(np.abs(np.arange(2000) - np.c_[breaths]).min(axis=0) <= 1, -50.0, -20.0)
    sound = replace(episode.footage.sound, loudness_db=loudness)
    footage = replace(episode.footage, sound=sound, shots=np.array([0]))
    ranking = ranking_of(replace(episode, footage=footage), max_length_s=longest_s)
    spans = [candidate.span for candidate in ranking.candidates]
    assert sum(span.frames for span in spans) > 1900
    assert max(span.frames for span in spans) <= 25 * (longest_s or 10)
    assert {edge for span in spans for edge in span} <= {0, *breaths, 2000}


def test_real_talk_with_no_subtitles_gives_no_long_clip(shared, tmp_path):
    path = tmp_path / "talk.mp4"
    ffmpeg(
        "-i", shared / "media/reality.mp4", "-t", 30, "-s", "160x90", "-preset", "ultrafast", path
    )
    episode = analyse(path, AnalysisOptions(transcribe=False))
    lengths = [candidate.span.frames for candidate in ranking_of(episode).candidates]
    assert max(lengths) / episode.rate <= 10
    assert sum(lengths) > 0.8 * episode.frames


def test_a_show_that_is_lettered_throughout_keeps_its_shortlisted_moments():
    ranking = ranked()
    footage = ranking.episode.footage
    card = load_file(VECTORS)["material"][-1]
    footage = replace(footage, embed=lambda keys: np.tile(card, (len(keys), 1)))
    episode, shortlist = (
        replace(ranking.episode, footage=footage),
        np.arange(len(footage.shots)) < 9,
    )
    programme = find_programme(episode, [], np.zeros(episode.frames, bool), shortlist)
    assert programme.tiers[0].all()
