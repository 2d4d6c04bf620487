"""Covers, music, levels, cards and framing come back from each timeline format."""

import logging
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

import numpy as np
import opentimelineio as otio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support.cuts import (
    COUNTINGS,
    HOSTILE,
    HOSTILE_AS_TEXT,
    clip,
    cut_of,
    music,
    source,
    upright,
    written,
)
from support.timeline_readers import READERS, csv_rows
from support.timelines import episode_of

from cliffhanger_otio.core.errors import OutputError
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.cut import Card, Cover, Crop, CropKey, Format, Framing, Level
from cliffhanger_otio.picks.readers import read_picks

LAYERED = [".otio", ".xml", ".fcpxml"]
DECIBELS = st.integers(-400, 120).map(lambda tenths: tenths / 10)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    Image.new("RGB", (1920, 1080)).save(folder / "board.png")
    return folder


@st.composite
def finished_cuts(draw, still):
    rate, drop_frame = draw(st.sampled_from(COUNTINGS))
    layout = draw(st.sampled_from([(), (1,), (2,), (1, 1)]))
    episode = source(clock=Clock(rate, draw(st.integers(0, 10**6)), drop_frame), channels=layout)
    sting = replace(episode, remapped_path="/media/sting.mov")

    def piece(frames, media=episode, **fields):
        start = draw(st.integers(0, 9000))
        return clip(media, start, start + frames, **fields)

    def covered():
        frames = draw(st.integers(2, 60))
        edges = sorted(draw(st.lists(st.integers(0, frames), max_size=4)))
        pairs = zip(edges[::2], edges[1::2], strict=False)
        covers = tuple(Cover(piece(end - start), start) for start, end in pairs if end > start)
        return piece(frames, covers=covers, gain_db=draw(st.just(0) | DECIBELS))

    boards = st.sampled_from([{}, {"still": still}, {"clip": piece(90, sting)}])
    cards = [Card(name="Board", frames=draw(st.integers(1, 90)), **draw(boards))]
    cut = cut_of(
        *(covered() for _ in range(draw(st.integers(1, 3)))),
        cards=tuple(cards * draw(st.integers(0, 1))),
        runners_up=(piece(2),),
    )
    bed = []
    for _ in range(draw(st.integers(0, 3))):
        start, end = sorted(draw(st.sets(st.integers(0, cut.frames), min_size=2, max_size=2)))
        frames = sorted(draw(st.sets(st.integers(1, end - start), max_size=3)))
        gains = draw(st.lists(DECIBELS, min_size=4, max_size=4, unique=True))
        levels = tuple(map(Level, [0, *frames], gains))
        bed.append(music(start, end, start_frame=draw(st.integers(0, 999)), levels=levels))
    return replace(cut, music=tuple(bed))


def frames_of(events, rate):
    """The file and source frame at each frame of the timeline. Later events hide earlier ones."""
    return {
        frame: (event.file.rpartition("/")[2], event.start_s * rate + frame - event.record[0])
        for event in events
        if event.enabled
        for frame in range(*event.record)
    }


def intended(cut, *, with_covers):
    shown, origin = [], cut.sources[0].clock.start_frame
    for each in cut.clips:
        frames = list(range(*each.span))
        for picture, offset in each.covers * with_covers:
            frames[offset : offset + picture.span.frames] = range(*picture.span)
        shown += [("ep01.mov", origin + frame) for frame in frames]
    for card in cut.cards:
        name = "sting.mov" if card.clip else "board.png" * bool(card.still)
        first = origin + card.clip.span.start if card.clip else 0
        shown += [(name, first + frame) for frame in range(card.frames)]
    return dict(enumerate(shown))


def rounded(levels):
    return [(frame, round(db, 1)) for frame, db in levels]


@pytest.mark.parametrize("suffix", [*LAYERED, ".csv"])
@settings(max_examples=20)
@given(data=st.data())
def test_any_finished_cut_survives(folder, suffix, data):
    cut = data.draw(finished_cuts(folder / "board.png"))
    timeline, rate = READERS[suffix](written(cut, folder / f"cut{suffix}"), cut), cut.format.rate
    assert frames_of(timeline.events, rate) == intended(cut, with_covers=True)
    count, covers = len(cut.clips), len(cut.cover_track)
    first_cover = count if suffix == ".csv" else count + len(cut.cards)
    above = timeline.events[first_cover : first_cover + covers]
    assert not any(event.channels or event.levels for event in above)
    del timeline.events[first_cover : first_cover + covers]
    assert frames_of(timeline.events, rate) == intended(cut, with_covers=False)
    assert [event.enabled for event in timeline.events].count(False) == (suffix != ".csv")
    for event, each in zip(timeline.events, cut.clips, strict=False):
        assert rounded(event.levels) == [(0, each.gain_db)] * bool(
            each.gain_db and each.source.audio
        )
    assert sorted(
        (event.file, event.record, event.start_s * rate, rounded(event.levels))
        for event in timeline.unlinked_sound
    ) == sorted((str(m.path), m.record, m.start_frame, list(m.levels)) for m in cut.music)


@settings(max_examples=20)
@given(data=st.data())
def test_an_edl_has_the_picture_that_shows_over_unbroken_sound(folder, data):
    cut = data.draw(finished_cuts(folder / "board.png"))
    cut = replace(cut, music=cut.music[:1])
    timeline, rate = READERS[".edl"](written(cut, folder / "cut.edl"), cut), cut.format.rate
    ends = list(accumulate(event.record[1] - event.record[0] for event in timeline.events))
    assert ends == [event.record[1] for event in timeline.events]
    for event in timeline.events:
        event.file = event.file.replace("Board (placeholder)", "")
    assert frames_of(timeline.events, rate) == intended(cut, with_covers=True)
    events = timeline.events + timeline.unlinked_sound
    dialogue = [event for event in events if 1 in event.channels and event.file == "ep01.mov"]
    in_sync = intended(replace(cut, cards=(), music=()), with_covers=False)
    assert frames_of(dialogue, rate) == (in_sync if cut.sources[0].audio else {})
    bed = [(e.file, e.record, e.start_s * rate) for e in events if e.channels == [3, 4]]
    assert bed == [("bed.wav", piece.record, piece.start_frame) for piece in cut.music]
    assert timeline.markers == [(marker.span.start, marker.name) for marker in cut.markers]


def promo(episode, **fields):
    covered = clip(episode, 100, 150, covers=(Cover(clip(episode, 900, 920), 30),), gain_db=-3)
    finish = {
        "cards": (Card(name="ep01", frames=25),),
        "music": (music(0, 100, levels=(Level(0, -6), Level(50, -18))),),
        "runners_up": (clip(episode, 500, 520),),
    }
    return cut_of(covered, clip(episode, 300, 325), **{**finish, **fields})


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("has_still", [False, True])
def test_picks_are_the_frames_that_play(folder, suffix, has_still):
    episode = episode_of(start="10:00:00:00")
    board = Card(name="ep01", frames=25, still=folder / "board.png" if has_still else None)
    path = written(promo(episode.source, cards=(board,)), folder / f"promo{suffix}")
    heard_to = 130 if suffix == ".edl" else 150
    assert sorted(read_picks(path, episode)) == [(100, heard_to), (300, 325), (900, 920)]


@pytest.mark.parametrize(("suffix", "adapter"), [(".xml", "fcp_xml"), (".edl", "cmx_3600")])
def test_the_stock_adapters_read_a_finished_cut_at_its_full_length(folder, suffix, adapter):
    path, rate = written(promo(source()), folder / f"stock{suffix}"), {"rate": 25}
    timeline = otio.adapters.read_from_file(str(path), adapter, **rate if suffix == ".edl" else {})
    lengths = [item.duration().value for item in timeline.video_tracks()[0]]
    assert lengths == ([30, 20, 25, 25] if suffix == ".edl" else [50, 25, 25])


@st.composite
def framings(draw):
    keys = []
    for frame in sorted(draw(st.sets(st.integers(90, 160), min_size=1, max_size=4))):
        height = draw(st.sampled_from([1, 0.75, 0.5]))
        width = height * 81 / 256
        left, top = (draw(st.integers(0, 4)) / 4 * (1 - side) for side in (width, height))
        keys.append(CropKey(frame, Crop(left, top, width, height), draw(st.booleans())))
    return Framing(tuple(keys))


@pytest.mark.parametrize("suffix", LAYERED)
@settings(max_examples=20)
@given(framing=framings(), rate=st.sampled_from([25, 50]))
def test_a_transform_shows_the_crop_on_every_frame(folder, suffix, framing, rate):
    vertical = Format(rate=Fraction(25), width=1080, height=1920)
    cut = cut_of(clip(source(), 0, 7), clip(source(rate=rate), framing=framing), format=vertical)
    fitted, framed = READERS[suffix](written(cut, folder / f"tall{suffix}"), cut).events
    assert fitted.motion == ([] if suffix == ".fcpxml" else [(0, 1080, 0, 0)])
    keyed, *columns = np.transpose(framed.motion)
    for frame, number in enumerate(range(100, 150, rate // 25)):
        width, right, down = (np.interp(frame, keyed, column) for column in columns)
        height = width * 9 / 16
        left, top = 0.5 - (right + 540) / width, 0.5 - (down + 960) / height
        shown = left, top, 1080 / width, 1920 / height
        assert shown == pytest.approx(framing.at(number), abs=0.001)


@pytest.mark.parametrize("suffix", LAYERED)
def test_a_framing_has_no_more_keyframes_than_it_needs(folder, suffix):
    keys = (110, 0, True), (120, 0.5, False), (130, 0.2, False), (400, 0.6, False)
    framing = Framing(tuple(CropKey(n, upright(left), glides) for n, left, glides in keys))
    clips = (clip(source(), start, start + 50, framing=framing) for start in (100, 200))
    cut = cut_of(*clips, format=Format(rate=Fraction(25), width=1080, height=1920))
    events = READERS[suffix](written(cut, folder / f"few{suffix}"), cut).events
    assert [[key[0] for key in event.motion] for event in events] == [[0, 10, 20, 29, 30, 49], [0]]


@pytest.mark.parametrize("suffix", READERS)
def test_roles_and_flags_are_shown(folder, suffix):
    facts = {"id": "L7kq", "role": "button", "spoiler": True, "flags": ("strong language",)}
    cut = cut_of(clip(source(), **facts))
    path = written(cut, folder / f"flags{suffix}")
    if suffix == ".csv":
        assert [(r["role"], r["flags"]) for r in csv_rows(path)] == [
            ("button", "spoiler, strong language")
        ]
    else:
        assert READERS[suffix](path, cut).markers == [
            (0, "#1 L7kq button [spoiler] [strong language]")
        ]
    assert ("RED" in path.read_text("utf-8")) == (suffix in (".otio", ".edl"))


@pytest.mark.parametrize("suffix", READERS)
def test_a_boards_name_stays_text_and_music_is_found_where_the_nle_has_it(folder, suffix):
    bed = music(0, 9, remapped_path="/nas/the bed.wav")
    cut = cut_of(clip(source()), cards=(Card(name=HOSTILE, frames=5),), music=(bed,))
    timeline = READERS[suffix](path := written(cut, folder / f"name{suffix}"), cut)
    assert [event.record for event in timeline.events] == [(0, 50), (50, 55)]
    assert timeline.unlinked_sound[0].file == "/nas/" * (suffix != ".edl") + "the bed.wav"
    assert f"{HOSTILE_AS_TEXT[-12:]} (placeholder)" in path.read_text("utf-8")


def test_music_that_no_nle_could_link_to_is_refused(folder):
    cut = cut_of(clip(source()), music=(music(0, 9, remapped_path="/caf\udce9.wav"),))
    with pytest.raises(OutputError, match="not valid Unicode"):
        written(cut, folder / "never.xml")


FRAMED = {"clips": (clip(source(), framing=Framing((CropKey(0, upright(0)),))),), "music": ()}


@pytest.mark.parametrize(
    ("suffix", "change", "said"),
    [
        (".edl", {}, "each cover replaces the picture under it"),
        (".edl", {}, "levels only as comments"),
        (
            ".edl",
            {"music": (music(0, 60), music(50, 99))},
            "01:00:02:00 to 01:00:03:24, which overlaps",
        ),
        (".edl", {"clips": (clip(source(channels=(6,)), 0, 99),)}, "leaves out the music, since"),
        (".edl", FRAMED, "holds no framing"),
        (".csv", FRAMED, "holds no framing"),
        (".xml", {"music": (music(0, 9, levels=(Level(0, 13),)),)}, "no gain over 12 dB"),
        (".xml", {"format": Format(rate=Fraction(25), width=1080)}, "Give Resolve an .otio"),
    ],
)
def test_a_format_says_what_it_left_out(folder, caplog, suffix, change, said):
    caplog.set_level(logging.INFO, "cliffhanger")
    written(cut_of(clip(source())), folder / f"said{suffix}")
    assert not caplog.text
    written(replace(promo(source()), **change), folder / f"said{suffix}")
    assert said in caplog.text
