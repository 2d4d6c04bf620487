"""Clips of generated speech, whose true times are known, under subtitles that are wrong."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.rankings import cut_of, ranked
from support.subtitle_files import write_talk
from support.synthetic import ffmpeg

from cliffhanger_otio import RankOptions
from cliffhanger_otio.analysis.sound.meter import measure_sound
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.candidates.talk import talk_of
from cliffhanger_otio.edit.ranking import rank_segments
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.scoring.reader.reading import Answer, Reading, Topic

SECONDS = 34
LINES = (
    (1.0, "Why did you never tell me the truth?"),
    (3.6, "I want you to leave my house."),
    (7.0, "We are getting married tomorrow."),
    (9.4, "Somebody has been reading all of my letters."),
    (14.0, "She sold the boat last summer."),
    (16.5, "Nobody is going anywhere until I get an answer."),
    (22.0, "You promised me that it was over."),
    (27.0, "Put the money back in the safe."),
)
SLACK_S = 0.04


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """The video, its sound as measured, and when each line is really said."""
    video = tmp_path_factory.mktemp("talk") / "ep.mp4"
    said = [Cue(*line) for line in write_talk(video, LINES, length_s=SECONDS)]
    return video, heard(video), said


def heard(video):
    return measure_sound(replace(probe(video), frames=SECONDS * 25, clock=base().episode.clock))


def base(cues=()):
    return ranked(seconds=SECONDS, cuts=[0], lines=cues)


def ranking_of(sound, cues, **options):
    silent = base(cues)
    episode = replace(silent.episode, footage=replace(silent.episode.footage, sound=sound))
    return rank_segments(episode, silent.scores, RankOptions(spoiler_percent=0, **options))


def assert_whole(ranking, said, subtitled):
    for candidate in ranking.candidates:
        leeway = ranking.leeways[candidate.id]
        for edge_s in np.concatenate([leeway.starts, leeway.ends]) / 25:
            assert not [c for c in said if c.start_s + SLACK_S < edge_s < c.end_s - SLACK_S]
        start_s, end_s = np.array(candidate.span) / 25
        held = [cue for cue in said if start_s < (cue.start_s + cue.end_s) / 2 < end_s]
        assert candidate.text == " ".join(cue.text for cue in held if cue in subtitled)
        assert ("unsubtitled speech" in candidate.flags) == any(c not in subtitled for c in held)
    assert all(any(cue.text in c.text for c in ranking.candidates) for cue in subtitled)


@settings(max_examples=40)
@given(st.integers(0, 10_000))
def test_early_late_and_lingering_cues_clip_no_word(talk, seed):
    _, sound, said = talk
    random = np.random.default_rng(seed)
    cues = [
        Cue(c.start_s + random.uniform(-0.6, 0.6), c.end_s + random.uniform(-0.6, 2), c.text)
        for c in said
    ]
    assert_whole(ranking_of(sound, cues), said, said)


def test_a_line_that_outlasts_its_cue_is_held_whole(talk):
    _, sound, said = talk
    cues = [Cue(cue.start_s - 0.3, cue.start_s + 0.5, cue.text) for cue in said]
    ranking = ranking_of(sound, cues)
    assert_whole(ranking, said, said)
    for line in (line for clip in cut_of(ranking).clips for line in clip.lines):
        true = next(cue for cue in said if cue.text == line.text)
        assert (line.start_s, line.end_s) == pytest.approx((true.start_s, true.end_s), abs=0.35)


@pytest.mark.parametrize("lingers_s", [0, 1.2])
def test_speech_without_a_subtitle_is_speech(talk, lingers_s):
    _, sound, said = talk
    subtitled = said[::2]
    ranking = ranking_of(sound, [replace(c, end_s=c.end_s + lingers_s) for c in subtitled])
    assert_whole(ranking, said, subtitled)
    talking = talk_of(ranking.episode)
    assert all(talking[cue.span(25).slice].mean() > 0.95 for cue in said)
    assert not talking[20 * 25 : 21 * 25].any()


def test_a_cue_that_nobody_is_heard_to_say_keeps_its_times(talk):
    _, sound, said = talk
    whisper = Cue(31, 33, "Do not wake the baby.")
    clip = next(c for c in ranking_of(sound, [*said, whisper]).candidates if "baby" in c.text)
    assert clip.span.overlap(whisper.span(25)) == 50 and clip.text == whisper.text


@pytest.mark.parametrize(
    ("hertz", "start_s", "end_s", "is_bleep"),
    [(1000, 22.6, 23.0, True), (440, 22.6, 23.0, False), (1000, 31.5, 32.0, False)],
)
def test_a_tone_over_a_word_is_strong_language(talk, tmp_path, hertz, start_s, end_s, is_bleep):
    video, _, said = talk
    tone = rf"aeval=if(between(t\,{start_s}\,{end_s})\,0.2*sin(2*PI*{hertz}*t)\,val(0))"
    ffmpeg("-i", video, "-c:v", "copy", "-af", f"{tone}:c=same", tmp_path / "bleeped.mp4")
    ranking = ranking_of(heard(tmp_path / "bleeped.mp4"), said)
    flagged = [c.text for c in ranking.candidates if "strong language" in c.flags]
    assert flagged == [said[6].text] * is_bleep


def lines_of(*timed):
    ranking = ranked(seconds=60, cuts=[0], lines=[Cue(*line) for line in timed], min_length_s=0.5)
    return [clip.text for clip in sorted(ranking.candidates, key=lambda c: c.span) if clip.text]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("she told me about the", "money you took"),
        ("I trusted you and", "you lied to me"),
        ("I never wanted", "to hurt anybody"),
        ("내가 어제 너한테", "거짓말을 했어"),
        ("本当のことを", "教えてください"),
    ],
)
def test_captions_without_punctuation_give_whole_thoughts(first, second):
    whole = lines_of((1, 4, first), (4.1, 7.5, second), (11, 13, "where were you"))
    assert whole == [f"{first} {second}", "where were you"]


def test_unpunctuated_talk_stays_promo_sized():
    cues = [(2 * n, 2 * n + 1.9, f"that was lie number {n}") for n in range(1, 20)]
    assert all(1 <= text.count("lie") <= 3 for text in lines_of(*cues))
    assert " ".join(lines_of(*cues)) == " ".join(text for *_, text in cues)


def test_a_reader_s_spoiler_covers_words_that_come_before_their_cue(talk):
    _, sound, said = talk
    late = [Cue(cue.start_s + 0.5, cue.end_s + 0.5, cue.text) for cue in said]
    plain = ranking_of(sound, late)
    answer = Answer(lines=frozenset(range(8)), moments=(), spoilers=(Topic("It", frozenset([2])),))
    ranking = rank_segments(plain.episode, plain.scores, RankOptions(), reading=Reading((answer,)))
    assert ranking.spoilers[round((said[2].start_s + 0.1) * 25) : round(said[2].end_s * 25)].all()
