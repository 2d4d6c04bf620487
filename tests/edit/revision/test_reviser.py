"""Any run of changes, on made-up episodes."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.rankings import cut_of, ranked

from cliffhanger_otio import InputError, Span
from cliffhanger_otio.edit.cut import Clip, Cover
from cliffhanger_otio.edit.held_cues import cues_starting_in
from cliffhanger_otio.edit.revision.changes import Change, apply
from cliffhanger_otio.edit.revision.recipe import Origin, Recipe
from cliffhanger_otio.edit.revision.reviser import Reviser
from cliffhanger_otio.edit.revision.rushes import Rushes
from cliffhanger_otio.edit.revision.trimming import trimmed

RATES = [(Fraction(25),), (Fraction(30000, 1001),), (Fraction(24000, 1001), Fraction(25))]


@cache
def drafted(rates):
    rankings = [ranked(n, rate, seconds=150, skip=["40-50"]) for n, rate in enumerate(rates)]
    origins = [Origin(path=r.episode.path, source=r.episode.source) for r in rankings]
    return cut_of(*rankings, duration_s=30), list(map(Rushes, origins, rankings))


def opened(rates=RATES[0]):
    cut, episodes = drafted(rates)
    recipe = Recipe(origins=tuple(each.origin for each in episodes), slot_s=30)
    return Reviser(cut, recipe, lambda _: episodes)


def typed(reviser, kind, value):
    return apply(Change(kind, value), reviser, lambda _: None)


def some_change(reviser, draw):
    """Makes it, and gives the ids that it names."""
    clips = reviser.cut.clips
    clip, number = draw(st.sampled_from(clips)), draw(st.integers(0, len(reviser.episodes) - 1))
    rushes = reviser.episodes[number]
    new = f"{number + 1}:{draw(st.sampled_from([*rushes.transcript, *rushes.ranking.segments])).id}"
    nudge, start = st.integers(-40, 40), draw(st.integers(0, rushes.episode.frames - 1))
    kinds = ["drop", "add", "range", "swap", "move", "trim", "lines", "lock", "unlock"]
    match draw(st.sampled_from(kinds)):
        case "drop":
            reviser.drop(clip.id)
        case "add":
            reviser.add(new)
            return []
        case "range":
            reviser.add_range(Span(start, start + draw(st.integers(1, 90))), number)
            return []
        case "swap":
            reviser.swap(clip.id, new)
            return [clip.id, new, new[2:]]
        case "move":
            reviser.move(clip.id, draw(st.integers(1, len(clips))))
        case "trim":
            reviser.trim(clip.id, Span(clip.span.start + draw(nudge), clip.span.end + draw(nudge)))
        case "lines":
            reviser.trim_lines(
                clip.id, start=draw(st.integers(-1, 1)), end=draw(st.integers(-1, 1))
            )
        case kind:
            reviser.lock(clip.id, kind == "lock")
    return [clip.id]


@settings(max_examples=40)
@given(st.sampled_from(RATES), st.data())
def test_any_run_of_changes_leaves_the_other_clips_alone(rates, data):
    reviser = opened(rates)
    for _ in range(8):
        before = reviser.cut, reviser.recipe
        try:
            named = some_change(reviser, data.draw)
        except InputError:
            assert (reviser.cut, reviser.recipe) == before
            continue
        others = [replace(c, role=None) for c in before[0].clips if c.id not in named]
        ids = {clip.id for clip in others}
        assert [replace(c, role=None) for c in reviser.cut.clips if c.id in ids] == others
        assert len(reviser.cut.clips) - len(before[0].clips) in (-1, 0, 1)

        unfitted, changed = reviser.cut, reviser.cut.clips
        said = " ".join(note.text for note in reviser.fit())
        assert reviser.faults_since(unfitted) == []
        assert [clip.id for clip in reviser.cut.clips] == [clip.id for clip in changed]
        if excess := reviser.excess_frames:
            assert reviser.cut.clips == changed
            assert f"is {abs(excess)} frame" in said
            assert ("long" if excess > 0 else "short") in said
        for old, new in zip(changed, reviser.cut.clips, strict=True):
            ranking = reviser.rushes_of(new).ranking
            assert ranking.allowed[new.span.slice].all()
            assert (f"{new.id} " in said) == (new.span != old.span)
            assert not old.locked or new == old
            lines = (list(cues_starting_in(ranking.episode, clip.span)) for clip in (old, new))
            assert next(lines) == next(lines)
            guarded = (ranking.guarded[clip.span.slice].sum() for clip in (old, new))
            assert next(guarded) >= next(guarded)


@given(st.sampled_from(RATES), st.integers(3, 29), st.integers(0, 20))
def test_a_shorter_slot_is_a_cut_down_that_keeps_what_is_locked(rates, seconds, pick):
    reviser = opened(rates)
    approved = reviser.cut.clips
    locked = approved[pick % len(approved)]
    reviser.lock(locked.id)
    said = " ".join(note.text for note in reviser.set_duration(seconds))
    kept = [clip.id for clip in reviser.cut.clips]
    assert kept == [clip.id for clip in approved if clip.id in kept]
    assert reviser.clip(locked.id).span == locked.span
    assert all(f"leaves out {clip.id} " in said for clip in approved if clip.id not in kept)
    assert reviser.cut.frames == reviser.slot_frames or "The cut is" in said


def test_a_small_trim_is_made_up_by_other_edges_and_stays_as_typed():
    reviser = opened()
    clip = reviser.cut.clips[1]
    wanted = Span(clip.span.start, clip.span.end - 5)
    typed(reviser, "trim", f"{clip.id}=-{clip.source.clock.timecode(wanted.end)}")
    notes = reviser.fit()
    assert (reviser.cut.frames, reviser.cut.clips[1].span) == (750, wanted)
    assert notes
    assert all(note.text.startswith("To fit the slot") for note in notes)


@given(st.integers(-30, 60), st.integers(-60, 30))
def test_a_cover_stays_over_the_same_frames_through_a_trim(head, tail):
    source = opened().cut.clips[0].source
    cover = Cover(Clip(source=source, span=Span(900, 950)), 40)
    clip = Clip(source=source, span=Span(100, 230), covers=(cover,))
    new = trimmed(clip, Span(100 + head, 230 + tail))
    left = new.span.overlap(Span(140, 190))
    assert [picture.span.frames for picture, _ in new.covers] == [left] * (left >= 12)
    for picture, offset in new.covers:
        assert picture.span.start - (new.span.start + offset) == 900 - 140


def test_a_cover_is_dropped_by_its_id_and_a_repeat_is_said():
    reviser = opened()
    first, *rest = reviser.cut.clips
    picture = Clip(source=first.source, span=Span(1300, 1320), id="F1300ab")
    covered = replace(first, covers=(Cover(picture, 0),))
    reviser.cut = before = replace(reviser.cut, clips=(covered, *rest))
    reviser.add_range(Span(1305, 1310))
    assert "show some of the same frames" in reviser.faults_since(before)[-1].text
    reviser.drop("F1300ab")
    assert reviser.clip(first.id) == replace(first, covers=())


def test_a_longer_slot_adds_no_clip():
    reviser = opened()
    clips = reviser.cut.clips
    [note] = reviser.set_duration(60)
    assert reviser.cut.clips == clips
    assert "750 frames short" in note.text


def test_a_dropped_clip_is_never_suggested_and_comes_back_as_it_was():
    reviser = opened()
    clip, other = reviser.cut.clips[1:3]
    reviser.trim(clip.id, span := Span(clip.span.start + 3, clip.span.end))
    reviser.drop(clip.id)
    offers = reviser.alternatives(other.id, 100)
    assert offers
    for offer in offers:
        assert not offer.spoiler
        assert not any(offer.span.overlap(c.span) for c in (*reviser.cut.clips, clip))
    reviser.add(clip.id, 2)
    assert (reviser.cut.clips[1].span, reviser.recipe.dropped) == (span, ())


def test_what_was_skipped_stays_out_and_a_spoiler_is_said():
    reviser = opened()
    lines = reviser.episodes[0].transcript
    skipped = next(line for line in lines if line.is_ruled_out)
    for wanted in (skipped.id, "45-55"):
        with pytest.raises(InputError, match="ruled that out with --skip"):
            typed(reviser, "add", wanted)
    notes = reviser.add(lines[-1].id)
    assert notes[-1].is_warning
    assert "holds a spoiler" in notes[-1].text


def test_every_line_that_is_not_ruled_out_can_be_added_under_its_own_id():
    for line in opened().episodes[0].transcript:
        reviser, is_held = opened(), False
        with suppress(InputError):
            is_held = bool(reviser.clip(line.id))
        if not (is_held or line.is_ruled_out):
            reviser.add(line.id)
            clip = reviser.clip(line.id)
            assert clip.id == line.id
            assert clip.span.overlap(line.span) == line.span.frames


@pytest.mark.parametrize(
    ("kind", "value", "message"),
    [
        ("drop", "L9999aa", "is not in the cut, whose clips are"),
        ("add", "L9999aa", "from none of the cut's episodes"),
        ("add", "FIRST", "in the cut already"),
        ("add", "900-910", "lies outside 0.mov"),
        ("move", "FIRST=99", "no place 99"),
        ("move", "FIRST=soon", "A place is a number"),
        ("trim", "FIRST=140-141", "keeps none of it"),
        ("trim", "FIRST=9-3", "it is empty"),
    ],
)
def test_a_change_that_cannot_be_made_is_named(kind, value, message):
    reviser = opened()
    value = value.replace("FIRST", reviser.cut.clips[0].id)
    with pytest.raises(InputError, match=f"^--{kind} {value}: .*{message}"):
        typed(reviser, kind, value)


def test_both_edges_of_a_joined_clip_can_move():
    ranking = ranked(seconds=100, lines=[], cuts=[0, 300, 1500])
    rushes = Rushes(Origin(path=ranking.episode.path, source=ranking.episode.source), ranking)
    lead = next(c for c in ranking.candidates if 600 < c.span.start < 1000)
    start, end = lead.span.start - 60, lead.span.end + 60
    leeway = rushes.leeway(replace(rushes.clip_of(lead), span=Span(start, end)), ())
    assert {start - 1, start + 1} <= set(leeway.starts)
    assert {end - 1, end + 1} <= set(leeway.ends)


def test_a_cut_down_that_loses_its_hook_gets_another():
    reviser = opened()
    hook, second, *_, button = reviser.cut.clips
    frames = second.span.frames + button.span.frames
    reviser.set_duration(frames / 25, keep=[second.id, button.id])
    assert hook.role == "hook"
    assert [(c.id, c.role) for c in reviser.cut.clips] == [
        (second.id, "hook"),
        (button.id, "button"),
    ]
