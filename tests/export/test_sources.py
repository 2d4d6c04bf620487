"""Each file in a timeline can be told from the others, and is described as it is."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.cuts import clip, cut_of, source, written

from cliffhanger_otio.export.timelines.edl_reels import reel_names
from cliffhanger_otio.media.source import AudioTrack


def reels(tmp_path, *sources):
    text = written(cut_of(*map(clip, sources)), tmp_path / "cut.edl").read_text("utf-8")
    return re.findall(r"^\d{3}  (\S+)", text, re.MULTILINE)


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        (["/a/ep01.mov", "/a/ep01.mov"], ["AX", "AX"]),
        (["/a/ep01.mov", "/a/ep02.mov", "/a/ep01.mov"], ["EP01", "EP02", "EP01"]),
        (["/The Long Show.S01E05.mov", "/The Long Show.S01E06.mov"], ["S01E05", "S01E06"]),
        (["/s1/ep01.mov", r"D:\s2\ep01.mov"], ["S1_EP01", "S2_EP01"]),
        (["/a/ax.mov", "/a/bl.mov"], ["A_AX", "A_BL"]),
    ],
)
def test_files_with_no_reel_are_named_after_themselves(tmp_path, links, expected):
    assert reels(tmp_path, *map(source, links)) == expected


NAMES = ["ep01", "EP01", "ép01", "ep 01", "第一話", "第二話", "Eastenders1", "Eastenders2", "-"]


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b", "季"]), st.sampled_from(NAMES)),
        min_size=2,
        unique=True,
    )
)
def test_any_files_get_distinct_reels_that_every_reader_takes(files):
    sources = [source(f"/{folder}/{name}.mov") for folder, name in files]
    names = reel_names([*sources, source("/own.mov", reel="ep01")])
    assert len({name.upper() for name in names.values()}) == len(files) + 1
    assert all(re.fullmatch(r"[A-Z0-9_]{1,8}", names[media.link]) for media in sources)
    assert reel_names([source("/own.mov", reel="ep01"), *reversed(sources)]) == names


@pytest.mark.parametrize(
    ("starts", "expected"),
    [
        (("01:00:00:00", "01:19:59:24"), ["EP1", "EP2"]),
        (("00:01:00:00", "23:50:00:00"), ["EP1", "EP2"]),
        (("01:00:00:00", "01:20:00:00"), ["TAPE", "TAPE"]),
    ],
)
def test_a_shared_reel_is_kept_unless_timecodes_overlap(tmp_path, caplog, starts, expected):
    sources = [source(f"/ep{n}.mov", reel="TAPE", start=s) for n, s in enumerate(starts, 1)]
    assert reels(tmp_path, *sources) == expected
    assert ("the EDL calls it EP2" in caplog.text) == ("EP2" in expected)


def test_an_edl_gives_the_folders_of_two_files_of_one_name(tmp_path):
    cut = cut_of(*(clip(source(link)) for link in ("/s1/ep.mov", "/s2/ep.mov", "/s2/b.mov")))
    found = re.findall(r"SOURCE FILE: (.*)", written(cut, tmp_path / "cut.edl").read_text())
    assert found == ["/s1/ep.mov", "/s2/ep.mov", "b.mov"]


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ((1,), [[1]]),
        ((2,), [[]]),
        ((1,) * 8, [[n] for n in range(1, 9)]),
        ((2, 6), [[1, 2], [3, 4, 5, 6, 7, 8]]),
        ((2,) * 4, [[1, 2], [3, 4], [5, 6], [7, 8]]),
    ],
)
def test_sound_tracks_are_described_as_the_file_has_them(tmp_path, layout, numbers):
    cut = cut_of(clip(source(channels=layout)))
    tracks = ElementTree.parse(written(cut, tmp_path / "c.xml")).findall(".//file/media/audio")
    assert tuple(int(track.findtext("channelcount")) for track in tracks) == layout
    assert [[int(e.text) for e in track.iter("sourcechannel")] for track in tracks] == numbers
    asset = ElementTree.parse(written(cut, tmp_path / "c.fcpxml")).find(".//asset")
    assert int(asset.get("audioSources")) == len(layout)
    assert int(asset.get("audioChannels")) == sum(layout)


def test_each_sound_track_keeps_its_sample_rate(tmp_path):
    audio = tuple(AudioTrack(stream_index=0, channels=2, sample_rate=r) for r in (48000, 44100))
    root = ElementTree.parse(written(cut_of(clip(source(audio=audio))), tmp_path / "c.xml"))
    assert [e.text for e in root.findall(".//file//samplerate")] == ["48000", "44100"]


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".fcpxml"])
def test_a_runner_up_that_fits_on_no_track_is_named(tmp_path, caplog, suffix):
    spare = clip(source(), 0, 51), clip(source(), 200, 250)
    written(cut_of(clip(source()), runners_up=spare), tmp_path / f"cut{suffix}")
    (message,) = caplog.messages
    assert "runner-up from 01:00:00:00 to 01:00:02:01 is longer than the cut" in message


@pytest.mark.parametrize(("dialogue", "lost"), [((0,), False), ((2,), True)])
def test_an_edl_says_when_it_cannot_carry_the_dialogue(tmp_path, caplog, dialogue, lost):
    reels(tmp_path, source(channels=(2, 2, 2), dialogue_tracks=dialogue))
    assert "ep01.mov: an EDL carries only the first four sound channels of its 6" in caplog.text
    assert ("the dialogue is not among them" in caplog.text) == lost
