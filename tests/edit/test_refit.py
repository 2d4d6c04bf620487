"""Given clips, brought to a length."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, product

from hypothesis import given, settings
from hypothesis import strategies as st
from support.rankings import cut_of, ranked

from cliffhanger_otio import Clip, Span
from cliffhanger_otio.edit.assembly.refit import cut_down, refit
from cliffhanger_otio.edit.assembly.slot import Berth, Take, fill
from cliffhanger_otio.edit.cut import Cover

RATE = Fraction(25)


def listed(seed):
    ranking = ranked(seed, seconds=120, top=6)
    clips = list(cut_of(ranking).clips)
    return clips, [ranking.leeways[clip.id] for clip in clips], sum(c.span.frames for c in clips)


gains = st.dictionaries(st.integers(1, 12), st.integers(-3, 9), min_size=1, max_size=3)


@given(st.lists(st.tuples(gains, st.booleans()), min_size=1, max_size=5), st.integers(1, 40))
def test_filling_finds_what_trying_everything_does(offers, frames):
    berths = [
        Berth(
            takes={length: Take(Span(0, length), gain) for length, gain in takes.items()},
            natural=next(iter(takes)),
            is_required=is_required,
            is_wordless=False,
        )
        for takes, is_required in offers
    ]

    def clash(earlier, later):
        return (3 * earlier + later) % 4

    def judged(lengths):
        used = [place for place, length in enumerate(lengths) if length]
        gain = sum(offers[place][0][lengths[place]] for place in used)
        over = sum(lengths) - frames
        return over <= 0, -abs(over), gain - sum(map(clash, [-1, *used], used))

    spans = fill(berths, frames, clash=clash)
    every = product(*([*takes] + [0] * (not is_required) for takes, is_required in offers))
    found = [spans[place].frames if place in spans else 0 for place in range(len(berths))]
    assert judged(found) == max(map(judged, every))


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(-5, 20))
def test_refitting_moves_only_unlocked_edges_within_their_leeways(seed, change):
    clips, leeways, frames = listed(seed)
    clips[0] = replace(clips[0], locked=True)
    assert refit(clips, leeways, frames, RATE) == clips
    fitted = refit(clips, leeways, frames + change, RATE)
    assert sum(clip.span.frames for clip in fitted) == frames + change
    assert fitted[0] == clips[0]
    for old, new, leeway in zip(clips, fitted, leeways, strict=True):
        assert replace(new, span=old.span) == old
        assert new.span.start in leeway.starts
        assert new.span.end in leeway.ends


def test_refitting_prefers_beats_and_comes_as_near_as_it_can():
    clips, leeways, frames = listed(1)
    fitted = refit(clips, leeways, frames, RATE, range(0, frames, 12))
    assert sum(end % 12 == 0 for end in accumulate(c.span.frames for c in fitted[:-1])) >= 4
    shortest = refit(clips, leeways, 1, RATE)
    assert [clip.id for clip in shortest] == [clip.id for clip in clips]
    assert sum(clip.span.frames for clip in shortest) < frames


def test_a_cut_down_keeps_the_order_and_the_button():
    clips, leeways, frames = listed(2)
    clips[-1] = replace(clips[-1], role="button")
    shorter = cut_down(clips, leeways, frames // 2, RATE)
    ids = [clip.id for clip in shorter]
    assert sum(clip.span.frames for clip in shorter) == frames // 2
    assert ids == [clip.id for clip in clips if clip.id in ids]
    assert shorter[-1].role == "button"


@given(st.integers(-40, 40))
@settings(max_examples=8)
def test_a_cover_still_reaches_the_edge_that_it_hid(change):
    clips, leeways, frames = listed(3)
    cover = Cover(Clip(source=clips[0].source, span=Span(0, 30)), 0)
    covered = [replace(clip, covers=(cover,)) for clip in clips]
    for clip in refit(covered, leeways, frames + change, RATE):
        ((picture, offset),) = clip.covers
        assert offset == 0
        assert 20 <= picture.span.frames <= 30
