"""The rules of a promo, on random episodes that have scenes."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import load_file
from support.made_up import pictured
from support.rankings import cut_of, ranked

from cliffhanger_otio import CutOptions, RankOptions, Span
from cliffhanger_otio.analysis.picture.concepts import VECTORS
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.edit.assembly.assemble import assemble_versions
from cliffhanger_otio.edit.assembly.selection import shortlist
from cliffhanger_otio.edit.candidates.scenes import scenes_of
from cliffhanger_otio.edit.finishing import Finishing
from cliffhanger_otio.edit.options.durations import Duration
from cliffhanger_otio.edit.ranking import rank_segments
from cliffhanger_otio.edit.structure.looks import ALIKE
from cliffhanger_otio.edit.structure.timing import Slot
from cliffhanger_otio.edit.structure.versions import promos
from cliffhanger_otio.scoring.reader.reading import Answer, Moment, Reading, SuggestedPromo, Topic

RATES = [Fraction(24000, 1001), Fraction(25), Fraction(30000, 1001), Fraction(50)]
seeds, rates, slots = st.integers(0, 5), st.sampled_from(RATES), st.integers(10, 60)


@cache
def filmed(seed, rate=Fraction(25), *, lines=None, **options):
    """Scenes of ten shots, which go back and forth between a few cameras."""
    plain = ranked(seed, rate, seconds=400, lines=lines)
    footage, random = plain.episode.footage, np.random.default_rng(seed)
    shots = np.arange(len(footage.shots))
    place, camera, noise = random.normal(size=(3, len(shots) + 10, 768)) / 28
    cameras = shots // 10 * 10 + np.cumsum(random.integers(1, 5, len(shots))) % 5
    concepts = load_file(VECTORS)
    looks = concepts["material"][0] + concepts["framing"][0] / 2 + place[shots // 10]
    looks += 0.85 * camera[cameras] + 0.3 * noise[shots]
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    footage = replace(footage, **pictured(looks, faces=0.3))
    episode = replace(plain.episode, footage=footage)
    return rank_segments(episode, plain.scores, RankOptions(**options))


def written(scored, reading=None):
    """Subtitles alone: a start, a text and a score for each line, which lasts 2.4 s."""
    filler = [(start, f"Nothing happens at {start} today.", 0.1) for start in range(600, 900, 9)]
    rows = sorted(scored) + filler
    plain = ranked(seconds=1000, lines=[Cue(s, s + 2.4, text) for s, text, _ in rows])
    episode, fused = replace(plain.episode, footage=None), np.zeros(25000, np.float32)
    for span, (*_, score) in zip(episode.cue_spans, rows, strict=True):
        fused[span.slice] = score
    scores = replace(plain.scores, fused=fused)
    return rank_segments(episode, scores, RankOptions(), reading=reading)


def read(*moments, **parts):
    return Reading((Answer(lines=frozenset(range(99)), moments=moments, **parts),))


def on_screen(cut):
    """The source frame that each timeline frame shows."""
    frames = np.concatenate([np.arange(*clip.span) for clip in cut.clips])
    for cover in cut.cover_track:
        frames[cover.record.slice] = np.arange(*cover.clip.span)
    return frames


def texts(ranking, seconds=10, **options):
    return [clip.text for clip in cut_of(ranking, duration_s=seconds, **options).clips]


@settings(max_examples=20)
@given(seeds, rates, slots)
def test_a_promo_has_roles_and_can_be_watched(seed, rate, seconds):
    ranking = filmed(seed, rate)
    cut, episode = cut_of(ranking, duration_s=seconds), ranking.episode
    assert cut.frames == seconds * round(rate)
    assert [c.role for c in cut.clips] == ["hook", *["build"] * (len(cut.clips) - 2), "button"]
    assert cut.clips[-1].text
    frames, footage = on_screen(cut), episode.footage
    assert len(set(frames)) == len(frames)
    for placed in cut.track[1:]:
        last, first = frames[placed.record.start - 1 : placed.record.start + 1]
        before, after = footage.looks[footage.key_of_frame[[last, first]]]
        assert first == last + 1 or before @ after < ALIKE
    for start, end in (clip.span for clip in cut.clips):
        assert scenes_of(episode)[start] == scenes_of(episode)[end - 1]
        assert not any(a < edge < b for a, b in episode.cue_spans for edge in (start, end))


def test_covers_are_few_silent_new_and_allowed():
    covered = []
    for seed, rate in zip(range(6), RATES * 2, strict=False):
        ranking = filmed(seed, rate, skip=("100-130",))
        episode, shot_of = ranking.episode, ranking.episode.footage.shot_of_frame
        cut = cut_of(ranking, duration_s=60, drop=[1, 2])
        barred = [*episode.cue_spans, ranking.named(1).span, ranking.named(2).span]
        barred = to_mask(barred, episode.frames) | ~ranking.allowed | ranking.guarded
        shown = [shot for clip in cut.clips for shot in set(shot_of[clip.span.slice])]
        changes = np.flatnonzero(np.diff(shot_of[on_screen(cut)], prepend=-1, append=-1))
        for cover in cut.cover_track:
            (shot,) = set(shot_of[cover.clip.span.slice])
            assert shot not in shown
            shown.append(shot)
            assert not barred[cover.clip.span.slice].any()
            for edge in set(cover.record) - {placed.record.start for placed in cut.track}:
                assert np.sort(np.abs(changes - edge))[1] >= round(rate / 2) or edge == cut.frames
        covered += [bool(clip.covers) for clip in cut.clips]
        bare = cut_of(ranking, duration_s=60, drop=[1, 2], covers=False)
        assert bare.clips == tuple(replace(clip, covers=()) for clip in cut.clips)
    assert 0.05 < np.mean(covered) < 0.5


def test_a_jump_that_was_asked_for_is_covered_or_named(caplog):
    lines = Cue(41, 44, "You took the money."), Cue(50, 53, "I will ruin you.")
    ranking = ranked(lines=lines, cuts=[0, 200, 400, 1000, 1500, 1700, 1900], top=2)
    kept = [each.id for each in ranking.candidates if each.text]
    first, _ = cut_of(ranking, duration_s=7, keep=kept).clips
    ((picture, offset),) = first.covers
    assert offset + picture.span.frames == first.span.frames
    assert "jump" not in caplog.text
    cut_of(ranking, duration_s=7, keep=kept, covers=False)
    assert "may look like a jump" in caplog.text


@settings(max_examples=12)
@given(seeds, rates, slots, st.integers(60, 180), st.booleans())
def test_cuts_land_on_beats(seed, rate, seconds, tempo, is_wordless):
    ranking = filmed(seed, rate, lines=() if is_wordless else None)
    frames = seconds * round(rate)
    beats = np.arange(seed, frames, 60 / tempo * float(rate)).round().astype(int).tolist()
    (spans,) = promos(shortlist([ranking], CutOptions()), [Slot(frames, rate, beats)], "promo")
    *cuts, end = np.cumsum([span.frames for span in spans.values()])
    assert end == frames
    # A lone cut is tied to the length of the last line.
    assert np.isin(cuts, beats).mean() >= (0.9 if is_wordless else 0.5 * (len(cuts) > 1))


@settings(max_examples=10)
@given(seeds, rates, st.sets(st.sampled_from([6, 10, 15, 20, 30, 60]), min_size=2, max_size=3))
def test_each_shorter_version_is_a_cut_down(seed, rate, lengths):
    ranking, lengths = filmed(seed, rate), sorted(lengths)
    names = {Duration(seconds): "cut" for seconds in lengths}
    cuts = assemble_versions(names, [ranking], [ranking.episode.source], CutOptions(), Finishing())
    assert [cut.frames for cut in cuts] == [seconds * round(rate) for seconds in lengths]
    for shorter, longer in pairwise([clip.id for clip in cut.clips] for cut in cuts):
        assert shorter == [name for name in longer if name in shorter]
        assert shorter[-1] == longer[-1]
        assert shorter[0] == longer[0] or lengths[0] < 10


def test_a_wordless_film_quickens_and_holds_its_last_shot():
    for seed in range(3):
        *body, last = (c.span.frames for c in cut_of(filmed(seed, lines=()), duration_s=30).clips)
        assert np.mean(body[:3]) > 1.2 * np.mean(body[-3:]) < last


def test_every_episode_is_drawn_on_and_they_intercut():
    weak = filmed(2)
    weak = replace(weak, candidates=[replace(c, score=c.score / 2) for c in weak.candidates])
    sources = [c.source for c in cut_of(filmed(0), filmed(1), weak, duration_s=30).clips]
    assert len(set(sources)) == 3
    assert np.mean([a != b for a, b in pairwise(sources)]) > 0.7


def test_it_opens_without_context_and_closes_on_a_question():
    lines = [(10, "And that is why he did it.", 0.9), (100, "Maria sold the farm today.", 0.8)]
    lines += [(200, "Who else knows about the fire?", 0.8), (300, "We leave at dawn, and...", 0.9)]
    first, *_, last = texts(written(lines), 12)
    assert (first, last) == ("Maria sold the farm today.", "Who else knows about the fire?")
    in_story_order = cut_of(written(lines), duration_s=12, order="story").clips
    assert sorted(c.span for c in in_story_order) == [c.span for c in in_story_order]


def test_an_accusation_keeps_its_comeback():
    lines = [(100, "You stole my money.", 0.9), (103, "You never earned any of it.", 0.05)]
    lines += [(start, f"Something happens at {start} today.", 0.6) for start in (200, 300, 400)]
    kinds = [Moment(lines=range(0, 1), grade=50, kind="accusation")]
    kinds.append(Moment(lines=range(1, 2), grade=1, kind="comeback"))
    assert "You stole my money. You never earned any of it." in texts(
        written(lines, read(*kinds)), 15
    )
    assert "You stole my money." in texts(written(lines), 15)
    kept = cut_of(written(lines, read(*kinds)), duration_s=15, keep=[1]).clips
    assert [clip.text[-10:] for clip in kept if clip.rank == 1] == ["any of it."]


def test_an_effect_never_plays_before_its_cause():
    lines = [(100, "Tell me where the money is.", 0.8), (106, "I buried the money.", 0.9)]
    lines += [(300, "Who else knows about the fire?", 0.9), (306, "Everyone in town knows.", 0.8)]
    played = texts(written(lines), 12)
    for (_, cause, _), (_, effect, _) in (lines[:2], lines[2:]):
        assert played.index(effect) == played.index(cause) + 1


def test_the_main_storylines_are_covered():
    lines = [(start, f"The farm burns at {start} today.", 0.9) for start in range(10, 400, 40)]
    lines += [(500, "Our wedding is off for good.", 0.7)]
    topics = Topic("farm", frozenset(range(10))), Topic("wedding", frozenset([10]))
    assert lines[-1][1] in texts(written(lines, read(storylines=topics)), 15)
    assert lines[-1][1] in texts(written(lines), 15)


@pytest.mark.parametrize("order", [(3, 0, 2, 1), (1, 4, 2, 0)])
def test_a_reading_s_plan_is_followed(order):
    lines = [(100 * n + 10, f"Line number {n} is said.", 0.5 + n / 20) for n in range(6)]
    opening, *build, last = (range(n, n + 1) for n in order)
    reading = read(plan=SuggestedPromo(opening=opening, build=tuple(build), last=last))
    assert texts(written(lines, reading), 12) == [lines[n][1] for n in order]


def test_a_graded_moment_is_one_candidate_as_far_as_it_fits():
    lines = [(10, "Lily!", 0.9), (14, "Get away from that door.", 0.6), (100, "Holden?", 0.95)]
    lines += [(110, "I know what you did.", 0.8), (200, "If I ever see you again,", 0.1)]
    lines += [(202.5, "I will kill you.", 0.85), (300, "That is quite good too.", 0.7)]
    graded = (Moment(lines=run, grade=50) for run in (range(2), range(2, 4), range(5, 6)))
    assert [c.text for c in written(lines, read(*graded)).candidates[:5]] == [
        "Lily! Get away from that door.",
        "If I ever see you again, I will kill you.",
        "I know what you did.",
        "Holden?",
        "That is quite good too.",
    ]


def test_kept_neighbours_keep_their_ids_and_run_on():
    ranking = written([(100, "You stole my money.", 0.9), (103.5, "You never earned it.", 0.2)])
    kept = [c.id for c in ranking.candidates if c.span.start < 3000]
    first, second = (c for c in cut_of(ranking, duration_s=15, keep=kept).clips if c.id in kept)
    assert Span(first.span.end, second.span.start).frames == 0


def test_strong_language_stays_out_even_where_the_spoiler_guard_gives_way():
    lines = [Cue(10, 12, "What the fuck is this?")]
    assert not any(c.text for c in cut_of(ranked(lines=lines, spoiler_percent=100, top=999)).clips)
    assert any(
        c.text for c in cut_of(ranked(lines=lines, allow_strong_language=True, top=999)).clips
    )
