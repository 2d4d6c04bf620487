"""The rules of a good cut, on random episodes."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.rankings import cut_of, ranked

from cliffhanger_otio import CutOptions, InputError, RankOptions, Span
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.assembly.assemble import assemble

SLOTS = {
    Fraction(24000, 1001): 720,
    Fraction(24): 720,
    Fraction(25): 750,
    Fraction(30000, 1001): 900,
    Fraction(50): 1500,
}
seeds, rates = st.integers(0, 10_000), st.sampled_from(list(SLOTS))


def assert_clean(episode, spans):
    assert all(first.end <= second.start for first, second in pairwise(sorted(spans)))
    cuts = episode.footage.shots[1:]
    for start, end in spans:
        assert not any(a < edge < b for a, b in episode.cue_spans for edge in (start, end))
        inside = [start <= a < end for a, _ in episode.cue_spans]
        assert inside[0::3][: len(inside[1::3])] == inside[1::3]
        flash = round(episode.rate / (4 if any(inside) else 2))
        assert not ((cuts > start) & (cuts < start + flash)).any()
        assert not ((cuts < end) & (cuts > end - flash)).any()


@settings(max_examples=25)
@given(seeds, rates)
def test_segments_are_ranked_apart_and_cleanly_cut(seed, rate):
    ranking = ranked(seed, rate)
    assert 8 <= len(ranking.segments) <= 12
    scores = [candidate.score for candidate in ranking.candidates]
    assert scores == sorted(scores, reverse=True)
    spans = [candidate.span for candidate in ranking.candidates]
    assert all(1.5 <= span.frames / rate <= 10 for span in spans)
    assert_clean(ranking.episode, spans)


@settings(max_examples=25)
@given(seeds, rates, st.sampled_from([10, 15, 30, 60, 120]))
def test_a_slot_is_met_to_the_frame(seed, rate, duration_s):
    ranking = ranked(seed, rate)
    cut = cut_of(ranking, duration_s=duration_s)
    assert cut.frames == SLOTS[rate] * duration_s // 30
    spans = [clip.span for clip in cut.clips]
    assert max(spans).end <= 0.85 * ranking.episode.frames
    assert_clean(ranking.episode, spans)


@settings(max_examples=10)
@given(seeds, rates, rates)
def test_a_slot_is_met_across_rates(seed, rate, other):
    assert cut_of(ranked(seed, rate), ranked(seed + 1, other), duration_s=30).frames == SLOTS[rate]


def test_a_slot_holds_better_clips_than_it_leaves_out():
    cut = cut_of(ranked(spoiler_percent=0), duration_s=30)
    assert 1 in [clip.rank for clip in cut.clips]
    assert np.mean([c.score for c in cut.clips]) > np.mean([c.score for c in cut.runners_up])


def test_material_that_cannot_fill_the_slot_says_so(caplog):
    assert cut_of(ranked(seconds=20), duration_s=30).frames < 500
    assert "cannot fill 30 s" in caplog.text


def test_the_spoiler_guard_flags_and_changes_no_score():
    guarded, unguarded = ranked(top=60), ranked(top=60, spoiler_percent=0)
    assert [(s.span, s.score) for s in guarded.segments] == [
        (s.span, s.score) for s in unguarded.segments
    ]
    spoilers = {segment.rank for segment in guarded.segments if segment.spoiler}
    assert spoilers == {s.rank for s in guarded.segments if s.span.end > 6375} != set()
    cut = cut_of(guarded)
    assert spoilers.isdisjoint(clip.rank for clip in cut.clips + cut.runners_up)


def test_the_guard_gives_way_where_it_would_leave_nothing(caplog):
    assert cut_of(ranked(spoiler_percent=100)).clips
    assert "spoiler guard is off" in caplog.text


def test_black_and_skipped_ranges_are_left_out():
    ranking = ranked(black=Span(1000, 2000), skip=["2:00-00:03:00:00", "-10"])
    for barred in (Span(1000, 2000), Span(3000, 4500), Span(0, 250)):
        assert not any(candidate.span.overlap(barred) for candidate in ranking.candidates)
    with pytest.raises(InputError, match="no clip is left"):
        cut_of(ranked(skip=["0-"]))


def test_include_overrules_an_insert_and_skip_overrules_include():
    def uses(span, **options):
        ranking = ranked(inserts=[Span(0, 2000)], **options)
        return any(candidate.span.overlap(span) for candidate in ranking.candidates)

    assert not uses(Span(0, 2000))
    assert uses(Span(0, 1000), include=["0-40"])
    assert not uses(Span(1000, 2000), include=["0-40"])
    assert not uses(Span(0, 500), include=["0-40"], skip=["0-20"])


@settings(max_examples=10)
@given(seeds, st.sampled_from([{"handles_s": 30}, {"duration_s": 60}, {"duration_s": 200}]))
def test_no_clip_reaches_into_what_is_ruled_out(seed, options):
    ranking = ranked(seed, skip=["50-60", "100-103"], damaged=[[4000, 4050]])
    cut = cut_of(ranking, drop=[1, 2, 3], runners_up=100, **options)
    barred = [Span(1250, 1500), Span(2500, 2575), Span(4000, 4050), Span(6375, 7500)]
    barred += [ranking.named(rank).span for rank in (1, 2, 3)]
    assert not any(
        clip.span.overlap(span) for clip in cut.clips + cut.runners_up for span in barred
    )


def test_a_kept_spoiler_brings_no_more_of_the_ending():
    ranking = ranked(top=200)
    spoiler = next(s for s in ranking.segments if s.span.start > 6375)
    clips = cut_of(ranking, keep=[spoiler.rank], handles_s=5).clips
    assert [clip.span for clip in clips if clip.span.end > 6375] == [spoiler.span]


def test_the_guard_does_not_give_way_to_drop():
    ranking = ranked(seconds=60, top=200)
    with pytest.raises(InputError, match="no clip is left"):
        cut_of(ranking, drop=[s.rank for s in ranking.segments if not s.spoiler])


def test_a_dropped_line_does_not_return_from_another_episode():
    first, second = (
        ranked(n, lines=[Cue(9, 11, "Meet me at the docks.")], top=200) for n in (0, 1)
    )
    line = next(segment for segment in first.segments if segment.text)
    assert any(clip.text for clip in cut_of(first, second).clips)
    assert not any(clip.text for clip in cut_of(first, second, drop=[f"1:{line.rank}"]).clips)


def test_no_clip_quotes_a_subtitle_that_is_partly_skipped():
    ranking = ranked(lines=[Cue(0, 300, "The butler did it.")], skip=["100-200"])
    assert {candidate.text for candidate in ranking.candidates} == {""}


@pytest.mark.parametrize(
    ("episode", "told"),
    [
        ({"lines": [Cue(0, 300, "On and on.")]}, "start or end in mid-line"),
        ({"black": Span(0, 7500)}, "hold black"),
        ({"inserts": [Span(0, 7500)]}, "hold a recap, preview or titles"),
        ({"seconds": 20, "min_length_s": 30}, "are shorter than 30 s"),
        ({"seconds": 6, "cuts": [0, 2, 148], "lines": [Cue(0, 6, "Hi.")]}, "show a flash"),
    ],
)
def test_a_rule_that_gives_way_is_named(caplog, episode, told):
    assert ranked(**episode).candidates
    (warning,) = (r.getMessage() for r in caplog.records if r.levelname == "WARNING")
    assert f"clips that {told}" in warning


def test_no_rule_is_said_to_give_way_in_a_plain_episode(caplog):
    ranked(skip=["10-20"], black=Span(1000, 2000))
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_good_lines_that_are_passed_over_are_counted(caplog):
    caplog.set_level("INFO", "cliffhanger")
    lines = [Cue(4, 6, "Fine."), Cue(44, 46, "In the dark."), Cue(100, 108, "Much too long.")]
    lines.append(Cue(200, 202, "Skipped."))
    ranked(
        lines=lines, cuts=[0], black=Span(1000, 2000), max_length_s=5, top=999, skip=["3:20-3:21"]
    )
    assert (
        "2 good lines: 1 over black, at 00:00:44:00; 1 too long for a clip, at 00:01:40"
        in caplog.text
    )


@pytest.mark.parametrize(
    ("rate", "duration_s", "frames", "reads"),
    [
        (30000, 30, 900, "01:00:30;00"),
        (30000, 60, 1798, "01:00:59;28"),
        (30000, 90, 2698, "01:01:30;00"),
        (30000, 600, 17982, "01:10:00;00"),
        (60000, 90, 5396, "01:01:30;00"),
    ],
)
def test_a_drop_frame_slot_reads_its_length(rate, duration_s, frames, reads):
    ranking = ranked(rate=Fraction(rate, 1001), seconds=max(200, 2 * duration_s))
    source = replace(ranking.episode.source, clock=Clock(ranking.episode.rate, 0, True))
    cut = assemble("cut", [ranking], [source], CutOptions(duration_s=duration_s))
    assert (cut.frames, cut.clock.timecode(cut.frames)) == (frames, reads)


def test_a_lone_string_is_one_item():
    assert RankOptions(skip="0-90").skip == ("0-90",)
    assert {clip.rank for clip in cut_of(ranked(top=1), keep="12").clips} == {12}


def test_a_line_said_twice_is_offered_once():
    lines = [Cue(10.0 * n, 10.0 * n + 2, "I never want to see you again!") for n in range(1, 20)]
    assert sum(bool(candidate.text) for candidate in ranked(lines=lines).candidates) == 1


@pytest.mark.parametrize("duration_s", [None, 30])
def test_keep_and_drop_name_the_ranks_that_were_listed(duration_s):
    ranking = ranked()
    cut = cut_of(ranking, keep=["40, 41"], drop=[1, 2], duration_s=duration_s)
    clips = {clip.rank: clip for clip in cut.clips}
    assert {40, 41} <= clips.keys()
    assert clips[40].span.overlap(ranking.named(40).span)
    assert {1, 2}.isdisjoint(clip.rank for clip in cut.clips + cut.runners_up)


def test_orders():
    by_rank = [clip.rank for clip in cut_of(ranked(), order="rank").clips]
    assert by_rank == sorted(by_rank)
    assert [clip.rank for clip in cut_of(ranked(), order="build").clips] == by_rank[::-1]


def test_a_selects_reel_has_handles_outside_its_markers():
    cut = cut_of(ranked(spoiler_percent=0), handles_s=2)
    assert len(cut.clips) > len(cut_of(ranked()).clips)
    for placed, moment, marker in list(zip(cut.track, cut.moments, cut.markers, strict=True))[1:-1]:
        assert placed.clip.span == (moment.span.start - 50, moment.span.end + 50)
        assert marker.span == (placed.record.start + 50, placed.record.end - 50)


def test_the_whole_episode_with_markers():
    cut = cut_of(ranked(), layout="markers")
    assert [clip.span for clip in cut.clips] == [(0, 7500)]
    green = [marker.span for marker in cut.markers if marker.colour == "green"]
    assert green == [clip.span for clip in cut_of(ranked()).clips]


def test_threshold_top_and_lengths():
    assert len(ranked(top=3).segments) == 3
    above = ranked(threshold=0.6)
    assert len(above.segments) == sum(c.score >= 0.6 for c in above.candidates) > 12
    assert all(
        150 <= c.span.frames <= 200 for c in ranked(min_length_s=6, max_length_s=8).candidates
    )
    with pytest.raises(InputError, match="Lower --threshold"):
        cut_of(ranked(threshold=1))


@pytest.mark.parametrize("seconds", [0.04, 1, 2.5])
def test_a_file_shorter_than_a_clip_is_one_clip(seconds):
    assert [clip.span for clip in cut_of(ranked(seconds=seconds)).clips] == [(0, int(seconds * 25))]


def test_one_endless_cue_still_gives_clips():
    assert cut_of(ranked(lines=[Cue(0, 300, "On and on.")])).clips


@pytest.mark.parametrize("pause_s", [0.08, 0.3, 0.5])
def test_lines_that_start_on_cuts_all_become_clips(pause_s):
    lines = [Cue(4 * n, 4 * n + 4 - pause_s, f"Line {n}.") for n in range(15)]
    ranking = ranked(seconds=60, lines=lines, cuts=range(0, 1500, 100))
    assert sorted(c.span.start for c in ranking.candidates) == list(range(0, 1500, 100))


def test_a_long_cue_is_kept_whole_unless_a_length_was_asked_for():
    lines = [Cue(14 * n + 1, 14 * n + 13, f"Speech {n}.") for n in range(4)]
    whole = ranked(seconds=60, lines=lines, cuts=[0])
    assert {c.text for c in whole.candidates} >= {line.text for line in lines}
    short = ranked(seconds=60, lines=lines, cuts=[0], max_length_s=5)
    assert max(c.span.frames for c in short.candidates) <= 125


def test_only_skipping_the_end_moves_the_ending():
    assert ranked(skip=["0-150"]).spoilers.argmax() == ranked().spoilers.argmax() == 6375
    assert ranked(skip=["200-"]).spoilers.argmax() == 4250


@settings(max_examples=10)
@given(seeds, st.sampled_from([{"handles_s": 30}, {"duration_s": 120}]))
def test_spoilers_may_lie_anywhere(seed, options):
    named = [Span(500, 1500), Span(3000, 3001)]
    ranking = ranked(seed, spoilers=named, spoiler_percent=0)
    assert all(c.spoiler == any(map(c.span.overlap, named)) for c in ranking.candidates)
    cut = cut_of(ranking, runners_up=100, **options)
    assert not any(clip.span.overlap(span) for clip in cut.clips + cut.runners_up for span in named)
    assert max(clip.span.end for clip in cut.clips + cut.runners_up) > 3001
