"""The cut as a value: where its parts lie, and what it refuses."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from support.cuts import clip, cut_of, source, written
from support.rankings import ranked

from cliffhanger_otio import CutOptions, OutputError, Span
from cliffhanger_otio.edit.assembly.assemble import assemble
from cliffhanger_otio.edit.cut import (
    Card,
    Cover,
    Crop,
    CropKey,
    Delivery,
    Framing,
    Level,
    Music,
    paper_source,
)
from cliffhanger_otio.edit.ranking import rank_segments

EPISODE = source()
LEFT, RIGHT = Crop(0, 0, 0.5, 1), Crop(0.5, 0, 0.5, 1)
REACTION = clip(source(rate=50), 0, 40)


def music(**fields):
    bed = {"channels": 2, "sample_rate": 48000, "samples": 4 * 48000, "record": Span(0, 50)}
    return Music(path=Path("bed.wav"), **{**bed, **fields})


def test_covers_move_with_their_clip_and_cards_count():
    plain, covered = clip(EPISODE, 0, 30), clip(EPISODE, covers=(Cover(REACTION, 10),))
    board = Card(name="Tonight", frames=25)
    cut = cut_of(plain, covered, cards=(board,), music=(music(record=Span(5, 105)),))
    assert [(p.clip, p.record) for p in cut.cover_track] == [(REACTION, (40, 60))]
    assert (cut.card_track, cut.frames) == ([(board, (80, 105))], 105)
    assert cut.sources == [EPISODE, REACTION.source]
    assert [p.record for p in cut_of(covered, plain).cover_track] == [(10, 30)]
    assert covered.part(Span(104, 150)).covers == (Cover(REACTION, 6),)
    assert covered.part(Span(100, 129)).covers == ()


def test_a_framing_holds_or_glides():
    framing = Framing((CropKey(10, LEFT, glides=True), CropKey(20, RIGHT), CropKey(30, LEFT, True)))
    lefts = [framing.at(frame).left for frame in (0, 10, 15, 20, 29, 30, 99)]
    assert lefts == [0, 0, 0.25, 0.5, 0.5, 0, 0]


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: cut_of(), "at least one clip"),
        (lambda: clip(EPISODE, 0, 30001), "not inside"),
        (lambda: clip(EPISODE, handles=(25, 25)), "handles"),
        (lambda: clip(EPISODE, role="tag"), "unknown role"),
        (lambda: clip(EPISODE, covers=(Cover(REACTION, 31),)), "before its cover"),
        (lambda: clip(EPISODE, covers=(Cover(REACTION, 0), Cover(REACTION, 19))), "overlap"),
        (lambda: cut_of(*[clip(EPISODE, id="L1aa")] * 2), "share an id"),
        (lambda: cut_of(clip(EPISODE), marked=(clip(EPISODE),)), "whole episode"),
        (lambda: Framing((CropKey(5, LEFT), CropKey(5, RIGHT))), "in order"),
        (lambda: Framing((CropKey(0, Crop(0.6, 0, 0.5, 1)),)), "leaves the picture"),
        (lambda: music(levels=(Level(51, -6),)), "outside it"),
        (lambda: cut_of(clip(EPISODE), music=(music(start_frame=51),)), "too short"),
        (lambda: cut_of(clip(EPISODE), music=(music(record=Span(1, 51)),)), "after the cut"),
        (lambda: cut_of(REACTION, cards=(Card(name="", frames=41, clip=REACTION),)), "longer"),
        (lambda: Delivery(loudness_lufs=float("nan")), "LUFS"),
    ],
)
def test_what_makes_no_sense_is_refused(make, fault):
    with pytest.raises(ValueError, match=fault):
        make()


def test_a_paper_cut_is_a_table_and_no_timeline(tmp_path):
    filmed = ranked(seconds=60)
    episode = replace(filmed.episode, path=Path("/show/ep.srt"), source=None, footage=None)
    ranking = rank_segments(episode, filmed.scores, filmed.options)
    paper = paper_source(episode.path, episode.clock, episode.frames)
    cut = assemble("cut", [ranking], [paper], CutOptions(duration_s=15))
    assert (cut.format.rate, cut.frames) == (Fraction(25), 375)
    assert all(clip.text == " ".join(line.text for line in clip.lines) for clip in cut.clips)
    assert cut.clips[0].id in written(cut, tmp_path / "cut.csv").read_text("utf-8")
    for suffix in (".otio", ".edl", ".mp4"):
        with pytest.raises(OutputError, match=r"ep\.srt is subtitles alone"):
            written(cut, tmp_path / f"cut{suffix}")
