"""Scenes, and clips that stay in them."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support.made_up import pictured
from support.rankings import cut_of, ranked

from cliffhanger_otio import RankOptions, Span
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.candidates.scenes import scene_changes, scenes_of
from cliffhanger_otio.edit.ids import clip_id
from cliffhanger_otio.edit.ranking import rank_segments


def filmed(cameras, lines=(), **made):
    """A shot of two seconds for each letter. Shots with the same letter look the same."""
    frames = 50 * len(cameras)
    ranking = ranked(seconds=frames / 25, cuts=range(0, frames, 50), lines=lines, **made)
    footage = ranking.episode.footage
    looks = footage.embeddings[[cameras.index(camera) for camera in cameras]]
    episode = replace(ranking.episode, footage=replace(footage, **pictured(looks)))
    return rank_segments(episode, ranking.scores, RankOptions(spoiler_percent=0))


def test_shot_reverse_shot_and_cutaway_are_one_scene():
    assert scene_changes(filmed("ababxab" + "cdcdcd").episode).tolist() == [350]


def test_black_ends_a_scene():
    assert scene_changes(filmed("abababab", black=Span(180, 210)).episode).tolist() == [210]


def test_subtitles_alone_change_scene_in_a_long_pause():
    lines = [Cue(1, 3, "One."), Cue(5, 7, "Two."), Cue(17, 19, "Three.")]
    episode = replace(ranked(seconds=20, lines=lines).episode, source=None, footage=None)
    assert [scenes_of(episode)[cue.start] for cue in episode.cue_spans] == [0, 0, 1]


def test_lines_on_the_two_sides_of_a_change_are_not_joined():
    lines = [Cue(10.9, 11.9, "Get out."), Cue(12.1, 13, "Good morning.")]
    texts = {candidate.text for candidate in filmed("ababab" + "cdcdcd", lines).candidates}
    assert texts == {"", "Get out.", "Good morning."}


def test_a_good_line_across_two_scenes_is_named_and_can_be_kept(caplog):
    caplog.set_level("INFO", "cliffhanger")
    ranking = filmed("ababab" + "cdcdcd", [Cue(10, 14, "It runs on under the next scene.")])
    caplog.clear()
    ranking = rank_segments(ranking.episode, ranking.scores, RankOptions(top=99))
    assert not any(candidate.text for candidate in ranking.candidates)
    assert "1 spoken across a change of scene, at 00:00:10:00" in caplog.text
    name = clip_id(ranking.episode, Span(250, 350), 250)
    assert any(clip.text.startswith("It runs") for clip in cut_of(ranking, keep=[name]).clips)


@settings(max_examples=10)
@given(st.integers(0, 10_000))
def test_no_edge_can_move_into_another_scene(seed):
    ranking = ranked(seed)
    scenes = scenes_of(ranking.episode)
    assert scenes[-1] > 10
    for candidate in ranking.candidates:
        leeway = ranking.leeways[candidate.id]
        assert scenes[leeway.starts.min()] == scenes[leeway.ends.max() - 1]
    assert not any(np.ptp(scenes[c.span.slice]) for c in cut_of(ranking, duration_s=30).clips)
