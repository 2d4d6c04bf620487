"""Picks read from timelines and tables."""

from dataclasses import replace
from pathlib import Path

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.timelines import FILM, NTSC, episode_of, item, sequence, xmeml

from cliffhanger_otio import export
from cliffhanger_otio.analysis.episode import Episode
from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.edit.cut import Clip, Cut
from cliffhanger_otio.picks.readers import read_picks

STARTS = [(25, "10:00:00:00"), (25, "00:00:00:00"), (FILM, "00:59:58:00"), (NTSC, "01:00:00;00")]
STARTS += [(NTSC, "01:00:00:00"), (2 * NTSC, "00:00:00;00"), (50, "23:55:00:00")]


@pytest.fixture
def read(tmp_path):
    def read_text(suffix, text, episode=None, encoding="utf-8"):
        path = tmp_path / f"ep01.promo{suffix}"
        path.write_bytes(text.encode(encoding))
        return read_picks(path, episode or episode_of())

    return read_text


spans = st.builds(lambda a, n: Span(a, a + n), st.integers(0, 39000), st.integers(1, 900))


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".fcpxml", ".edl", ".csv"])
@given(st.lists(spans, min_size=1, max_size=4, unique=True), st.sampled_from(STARTS))
def test_only_the_episodes_playing_clips_come_back(tmp_path_factory, suffix, picks, start):
    episode, other = episode_of("Aflevering é 1.mov", *start), episode_of("ep10.mov", *start)
    clips = [Clip(source=episode.source, span=span) for span in picks]
    cut = Cut(
        name="Promo",
        clips=(*clips, Clip(source=other.source, span=Span(5, 500))),
        runners_up=(Clip(source=episode.source, span=Span(39950, 39990)),),
    )
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    export.write(cut, path)
    assert read_picks(path, episode) == picks


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".fcpxml"])
def test_mixed_rates(tmp_path, suffix):
    first, episode = episode_of("other.mov", NTSC), episode_of(rate=25, start="10:00:00:00")
    clips = (
        Clip(source=first.source, span=Span(0, 9)),
        Clip(source=episode.source, span=Span(9000, 9100)),
    )
    export.write(Cut(name="Promo", clips=clips), tmp_path / f"p{suffix}")
    [span] = read_picks(tmp_path / f"p{suffix}", episode)
    assert span == pytest.approx((9000, 9100), abs=1)


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".fcpxml", ".edl"])
def test_a_master_timeline_fits_a_proxy_and_subtitles_alone(tmp_path, suffix):
    master = episode_of("EP01_master.mxf", start="10:00:00:00")
    path = tmp_path / f"p{suffix}"
    export.write(Cut(name="Promo", clips=(Clip(source=master.source, span=Span(50, 99)),)), path)
    alone = Episode(path=Path("ep01.nl.srt"), key="", frames=9000, cues=())
    assert read_picks(path, episode_of("ep01.mp4")) == read_picks(path, alone) == [(50, 99)]
    with pytest.raises(InputError, match=r"no enabled clip of ep0\.mp4.*EP01_master\.mxf"):
        read_picks(path, episode_of("ep0.mp4"))


@pytest.mark.parametrize(
    ("sample", "episode", "expected"),
    [
        ("premiere/one_clip.xml", episode_of("blue.mov", 24), [(5, 25)]),
        ("premiere/premiere_example.xml", episode_of("sc01_sh010_anim.mov", 30), [(0, 100)]),
        (
            "premiere/premiere_example.xml",
            episode_of("sc01_sh030_anim.mov", 30),
            [(0, 235), (0, 220)],
        ),
        (
            "finalcut/fcp7_dropframe.xml",
            episode_of("marc_phillipson_032310.mov", NTSC, frames=50000),
            [(0, 44275)],
        ),
        (
            "resolve/gpl/linked_audio.xml",
            episode_of("2021-04-17_15-01-18.mp4", 60, frames=714415),
            [(306, 122014)],
        ),
        (
            "premiere/audio_follows_video.edl",
            episode_of("mad.men.714.hdtv-lol.mp4", FILM, frames=90000),
            [(0, 81982)],
        ),
        (
            "avid/locators.edl",
            episode_of("x.mxf", 24, "09:08:00:00", reel="B047C007"),
            [(1426, 1492)],
        ),
    ],
)
def test_real_exports(shared, sample, episode, expected):
    assert read_picks(shared / "nle-samples" / sample, episode)[: len(expected)] == expected


def test_a_resolve_clip_at_another_rate_than_its_timeline(shared, read):
    clip = otio.adapters.read_from_file(
        str(shared / "nle-samples/resolve/clip_24_in_25.json"), "otio_json"
    )
    text = otio.adapters.write_to_string(
        otio.schema.Timeline(tracks=[otio.schema.Track(children=[clip])])
    )
    assert read(".otio", text, episode_of("qt_embedded_tc.mov", 24, "01:00:00:00")) == [(31, 73)]


def test_otio_nesting_trims_speed_and_disabled_clips(read):
    def frames(start, count):
        return otio.opentime.TimeRange(*(otio.opentime.RationalTime(n, 25) for n in (start, count)))

    def clip(start, count):
        media = otio.schema.ExternalReference("file:///D:/My%20Show/ep01.mov")
        return otio.schema.Clip(media_reference=media, source_range=frames(start, count))

    slow, muted = clip(500, 40), clip(700, 10)
    slow.effects.append(otio.schema.LinearTimeWarp(time_scalar=0.5))
    muted.enabled = False
    inner = otio.schema.Track(children=[clip(100, 50), clip(200, 50), clip(300, 50)])
    nest = otio.schema.Stack(children=[inner], source_range=frames(40, 30))
    timeline = otio.schema.Timeline(tracks=[otio.schema.Track(children=[slow, muted, nest])])
    expected = [(500, 520), (140, 150), (200, 220)]
    assert read(".otio", otio.adapters.write_to_string(timeline)) == expected


def test_xml_nesting_trims_speed_and_disabled_clips(read):
    speed = "<parameter><parameterid>speed</parameterid><value>50</value></parameter>"
    slow = f"<filter><effect><effectid>timeremap</effectid>{speed}</effect></filter>"
    inner = sequence(item(0, 100, 150), item(50, 200, 250), item(100, 300, 350), name="inner")
    text = xmeml(
        item(0, 1000, 1040, more=slow),
        item(40, 700, 710, more="<enabled>FALSE</enabled>"),
        item(50, 40, 70, inner),
    )
    assert read(".xml", text) == [(500, 520), (140, 150), (200, 220)]


def test_edl_dissolves_speed_black_and_sound(read):
    text = """TITLE: Promo
001  AX  V  C      10:00:04:00 10:00:06:00 01:00:00:00 01:00:02:00
* FROM CLIP NAME: ep01.mov
002  AX  V  C      10:00:06:00 10:00:06:00 01:00:02:00 01:00:02:00
002  AX  V  D 012  10:00:20:00 10:00:21:00 01:00:02:00 01:00:03:00
* FROM CLIP NAME: ep01.mov
* TO CLIP NAME: ep02.mov
003  BL  V  C      00:00:00:00 00:00:01:00 01:00:03:00 01:00:04:00
004  AX  V  C      10:00:40:00 10:00:42:00 01:00:04:00 01:00:06:00
M2   AX     012.5  10:00:40:00
* FROM CLIP NAME: ep01.mov
005  AX  A  C      10:01:00:00 10:01:06:00 01:00:00:00 01:00:06:00
* FROM CLIP NAME: ep01.mov
"""
    assert read(".edl", text, episode_of(start="10:00:00:00")) == [(100, 150), (1000, 1025)]
    with pytest.raises(InputError, match=r"outside ep01\.mov, which runs from 01:00:00:00"):
        read(".edl", text, episode_of(start="01:00:00:00"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "start_s,end_s\n12.4,15\n1203.2,1210.8\n",
        "Für Folge 1;;\r\nStart (s);End (s);note\r\n12,4;15;a\r\n;;\r\n1.203,2;1.210,8;b\r\n",
        'sep=,\nnote,END_S, start_s\n"a, b","15,0","12,4"\nc,"1210,8","1203,2"',
        'start_s,end_s\n12.400,15.000\n"1,203.200","1,210.800"\n',
        "start_s;end_s\n12,400;15,000\n1203,200;1210,800\n",
        "start_s\tend_s\n10:00:12:10\t10:00:15:00\n10:20:03:05\t10:20:10:20\n",
        "start_s,end_s\n00:00:12:10,00:00:15:00\n00:20:03:05,00:20:10:20\n",
        "start;end\n0:12,4;0:15\n00:20:03.2;00:20:10.8\n",
        "start_frame,end_frame\n310,375\n30080,30270\n",
    ],
)
def test_tables_as_spreadsheets_save_them(read, text, encoding):
    episode = episode_of(start="10:00:00:00")
    assert read(".csv", text, episode, encoding) == [(310, 375), (30080, 30270)]


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".csv", "12,15\n", "no columns named start_s and end_s"),
        (".csv", "start_s,end_s\n1,2\n#REF!,#REF!\n", "line 3: '#REF!' is not a time"),
        (".csv", "start_s,end_s\n1,\n", "line 2: an empty cell"),
        (".csv", "start_s,end_s\n12,5,15,25\n", "line 2 has more cells"),
        (".csv", "start_s,end_s\n15,12\n", "line 2: 15 to 12 is not a range"),
        (".csv", "start_s;end_s\n1.203;1.290\n", "could be 1.203 or 1203 seconds"),
        (".csv", "start_s,end_s\n9000,9001\n", "outside ep01.mov"),
        (".edl", "TITLE: nothing\n", "holds no events"),
        (".edl", "001 AX V C 00:00:01:00 00:00:02:00 01:00\n", "line 1 is not a whole event"),
        (".otio", '{"OTIO_SCHEMA": "Timeline.1", "tracks": 3', "cannot be read as OTIO"),
        (".otio", "[" * 200 + "]" * 200, "nests more than 100 deep"),
        (".otio", "[" * 200_000, "nests more than 100 deep"),
        (".xml", "<svg/>", "not Final Cut Pro 7 XML"),
        (".xml", "<xmeml><sequence>", "XML is damaged"),
        (".xml", "<a>" * 200_000, "nests more than 100 deep"),
        (".xml", '<!DOCTYPE x [<!ENTITY a "b">]><xmeml>&a;</xmeml>', "declares XML entities"),
        (".xml", xmeml(item(0, "soon", 5)), "'soon' where <in> needs a number"),
        (
            ".xml",
            xmeml(item(0, 0, 9, sequence(item(0, 0, 9, '<sequence id="b"/>'), name="b"))),
            "nests more than 100 deep",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_bad_files_get_one_line_with_the_cause(read, suffix, text, message):
    with pytest.raises(InputError) as refusal:
        read(suffix, text)
    assert message in str(refusal.value)
    assert f"ep01.promo{suffix}: " in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_an_oversized_timeline_is_refused_unread(tmp_path):
    with (tmp_path / "big.xml").open("wb") as file:
        file.truncate(60_000_000)
    with pytest.raises(InputError, match="over the limit of 50 MB"):
        read_picks(tmp_path / "big.xml", episode_of())


def test_picks_after_the_last_subtitle_are_no_fault(read):
    alone = replace(episode_of(frames=500), source=None)
    assert read(".csv", "start_s,end_s\n18,22\n30,31\n", alone) == [(450, 500)]


def test_a_table_names_its_rows_that_are_not_the_episodes_picks(read, caplog):
    assert read(".csv", "episode,in,out\nep01,2,4\nep01,tbc,tbc\nep02,5,6\n") == [(50, 100)]
    assert "hold no times, and are not counted: 3." in caplog.text
    assert "not counted for ep01.mov: ep02." in caplog.text
    assert read(".csv", "source,in,out\nthe kitchen,2,4\n") == [(50, 100)]
    with pytest.raises(InputError, match="only of ep02"):
        read(".csv", "source,in,out\nep02,2,4\n")
