"""Clip ids, and steering a cut by them."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.rankings import cut_of, ranked

from cliffhanger_otio import InputError, Span
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.assembly.assemble import end_to_end
from cliffhanger_otio.edit.ids import place_of
from cliffhanger_otio.edit.ranking import rank_segments

DOCKS = [Cue(9, 11, "Meet me at the docks.")]


def spoken(ranking):
    return next(candidate for candidate in ranking.candidates if candidate.text)


@settings(max_examples=8)
@given(st.integers(0, 10_000))
def test_ids_are_distinct_and_outlast_another_model(seed):
    ranking = ranked(seed, seconds=120)
    episode, scores = ranking.episode, replace(ranking.scores, fused=1 - ranking.scores.fused)
    other = rank_segments(episode, scores, ranking.options)
    assert len({c.id for c in ranking.candidates}) == len(ranking.candidates)
    for candidate in ranking.candidates:
        assert re.fullmatch(rf"{'L' if candidate.text else 'F'}\d+[a-z]{{2}}", candidate.id)
        place = place_of(candidate.id.swapcase(), episode)
        assert not candidate.text or candidate.span.overlap(place) == place.frames
        if successor := other.named(candidate.id):
            assert successor.span.overlap(candidate.span) or successor.span.overlap(place)
    assert len({c.id for c in ranking.candidates} & {c.id for c in other.candidates}) > 10


def test_an_id_is_of_the_words_and_not_of_their_timing_or_typography():
    retyped = [Cue(50, 53, "MEET me at the docks…")]
    assert spoken(ranked(1, lines=DOCKS)).id == spoken(ranked(2, lines=retyped)).id


@pytest.mark.parametrize("name", ["L0aa", "L99999aa", "F999999999aa", "L1ii", "F0ii"])
def test_an_id_from_elsewhere_is_refused(name):
    with pytest.raises(InputError, match=f"--drop {name}: this id is not from 0.mov"):
        cut_of(ranked(seconds=30), drop=[name])


def test_an_id_names_whichever_clip_holds_its_line():
    short, long = ranked(max_length_s=4), ranked(min_length_s=8)
    name = next(c.id for c in short.candidates if (h := long.named(c.id)) and h.id != c.id)
    holder = long.named(name)
    assert holder.id in [clip.id for clip in cut_of(long, keep=[name], duration_s=15).clips]
    cut = cut_of(long, drop=[name], runners_up=100)
    assert not any(clip.span.overlap(holder.span) for clip in cut.clips + cut.runners_up)
    with pytest.raises(InputError, match="both kept and dropped"):
        cut_of(long, keep=[holder.rank], drop=[name])


def test_a_kept_id_that_no_candidate_holds_is_cut_unless_it_is_skipped():
    name = spoken(ranked(lines=DOCKS)).id
    ranking = ranked(lines=DOCKS, inserts=[Span(0, 1000)])
    assert ranking.named(name) is None
    cut = cut_of(ranking, keep=[name], duration_s=15)
    first = min(cut.clips, key=lambda clip: clip.span)
    assert (first.id, first.lines, cut.frames) == (name, tuple(DOCKS), 375)
    with pytest.raises(InputError, match=f"no clip can be cut at {name}"):
        cut_of(ranked(lines=DOCKS, skip=["10-20"]), keep=[name])


def test_handles_stop_at_a_dropped_id_that_no_candidate_holds():
    line = spoken(ranked(lines=DOCKS))
    ranking = ranked(lines=DOCKS, inserts=[Span(200, 300)], top=200)
    for drop, is_heard in (([], True), ([line.id], False)):
        assert any(clip.lines for clip in cut_of(ranking, drop=drop, handles_s=9).clips) == is_heard


def test_an_id_that_fits_two_episodes_takes_a_number():
    first, second = ranked(0, lines=DOCKS), ranked(1, lines=DOCKS)
    name, own = spoken(first).id, next(c.id for c in second.candidates if not c.text)
    with pytest.raises(InputError, match=f"Give 1:{name} or 2:{name}"):
        cut_of(first, second, keep=[name])
    cut = cut_of(first, second, keep=[f"1:{name}", f"2:{name}", own])
    assert {f"1:{name}", f"2:{name}", own} <= {clip.id for clip in cut.clips}
    hits = [spoken(ranking).clip(ranking.episode.source) for ranking in (second, first)]
    found = end_to_end("hits", hits, [first.episode.source, second.episode.source])
    assert [clip.id for clip in found.clips] == [f"2:{name}", f"1:{name}"]
