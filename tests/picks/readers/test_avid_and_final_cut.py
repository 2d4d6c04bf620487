"""Picks from the timelines of Avid and Final Cut, and what is said of the clips left out."""

import pytest
from support.timelines import FILM, NTSC, clip, episode_of, fcpxml, item, xmeml

from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.picks.readers import read_picks

TEN = "10:00:00:00"


@pytest.fixture
def read(tmp_path):
    def read_text(suffix, text, name="ep01.mov", **fields):
        path = tmp_path / f"p{suffix}"
        path.write_text(text)
        return read_picks(path, episode_of(name, **{"start": TEN, "frames": 600, **fields}))

    return read_text


def line(number, reel, start_s, end_s, *comments, kind="C", tracks="V"):
    times = f"10:00:{start_s:02}:00 10:00:{end_s:02}:00 01:00:00:00 01:00:{end_s - start_s:02}:00"
    return "".join(
        [f"{number:03} {reel} {tracks} {kind} {times}\n", *(f"*{c}\n" for c in comments)]
    )


def dissolve(number, going, coming, *comments):
    return line(number, going, 4, 4) + line(number, coming, 15, 19, *comments, kind="D 012")


FIRST = line(1, "TAPE_A", 2, 4, "FROM CLIP NAME: ROW", "SOURCE FILE: ep01")
OTHER = line(1, "TAPE_B", 2, 4, "FROM CLIP NAME: CAR", "SOURCE FILE: ep02")
ROW_TO_CAR = ("FROM CLIP NAME: ROW", "TO CLIP NAME: CAR")
CAR_TO_ROW = ("FROM CLIP NAME: CAR", "TO CLIP NAME: ROW")
CUT, DISSOLVED = (50, 100), (375, 475)
EDLS = {
    "to another episode": (
        FIRST + dissolve(2, "TAPE_A", "TAPE_B", *ROW_TO_CAR, "SOURCE FILE: ep01"),
        [CUT],
    ),
    "to an end board": (
        line(1, "ep01", 2, 4) + dissolve(2, "ep01", "endboard", "SOURCE FILE: ep01"),
        [CUT],
    ),
    "within one tape": (
        FIRST + dissolve(2, "TAPE_A", "TAPE_A", *ROW_TO_CAR, "SOURCE FILE: ep01"),
        [CUT, DISSOLVED],
    ),
    "from another episode": (
        dissolve(1, "TAPE_B", "TAPE_A", *CAR_TO_ROW, "SOURCE FILE: ep02") + FIRST,
        [DISSOLVED, CUT],
    ),
    "a file for each side": (
        OTHER + dissolve(2, "AX", "AX", "SOURCE FILE: ep02", "SOURCE FILE: ep01"),
        [DISSOLVED],
    ),
    "the incoming side's file": (
        dissolve(1, "AX", "AX", "FROM CLIP NAME: x", "TO CLIP NAME: ep01", "SOURCE FILE: ep01.mov"),
        [DISSOLVED],
    ),
    "up from black": (
        OTHER + dissolve(2, "BL", "TAPE_A", "TO CLIP NAME: ROW", "SOURCE FILE: ep01"),
        [DISSOLVED],
    ),
    "up from black, with one name": (
        OTHER + dissolve(2, "BL", "AX", "FROM CLIP NAME: ep01.mov"),
        [DISSOLVED],
    ),
    "down to black": (FIRST + dissolve(2, "TAPE_A", "BL", "SOURCE FILE: ep01"), [CUT]),
    "the file outweighs the name": (
        FIRST + line(2, "AX", 9, 11, "FROM CLIP NAME: ep01", "SOURCE FILE: ep02"),
        [CUT],
    ),
    "picture and sound under one number": (
        OTHER + line(2, "AX", 2, 4) + line(2, "AX", 2, 4, "FROM CLIP NAME: ep01.mov", tracks="A"),
        [CUT],
    ),
    "a table of sources": (
        line(1, "A1", 2, 4) + line(2, "A2", 5, 6) + ">>> SOURCE A1 ep01\n>>> SOURCE A2 ep02\n",
        [CUT],
    ),
}


@pytest.mark.parametrize("name", EDLS)
def test_each_side_of_a_transition_has_its_own_source(read, name):
    text, expected = EDLS[name]
    assert read(".edl", text) == expected


@pytest.mark.parametrize(
    "tail", [".NEW.01", ".NEW.01.SUB.01", ".MOV.new.02", ".Copy.01", ".sync.01", ".mov.Subclip"]
)
def test_clips_made_from_the_episode_count_and_a_shortened_reel_does_not(read, caplog, tail):
    names = ["harbour_ep01.mov", f"HARBOUR_EP02{tail}", f"HARBOUR_EP01{tail}", "HARBOUR_EP010"]
    lines = (line(n, "HARBOUR_", n, n + 1, f"FROM CLIP NAME: {x}") for n, x in enumerate(names))
    assert read(".edl", "".join(lines), "harbour_ep01.mov") == [(0, 25), (50, 75)]
    assert f"HARBOUR_EP02{tail}, HARBOUR_EP010." in caplog.text


def angle(name, *, is_active, sync=0):
    inner = item(0, 0, 600, f"<file><name>{name}</name></file>")
    media = f"<media><video><track>{inner}</track></video></media>"
    flag = f"<activevideoangle>{is_active}</activevideoangle>"
    return f"<angle>{flag}<clip><in>{sync}</in>{media}</clip></angle>"


@pytest.mark.parametrize(
    ("is_active", "wide_sync", "expected"),
    [(True, 0, [CUT, (300, 375)]), (True, 20, [CUT, (280, 355)]), (False, 0, [CUT])],
)
def test_a_multiclip_plays_its_active_angle(read, is_active, wide_sync, expected):
    angles = angle("wide.mov", is_active=not is_active, sync=wide_sync)
    angles += angle("ep01.mov", is_active=is_active)
    multiclip = f"<multiclip><synctype>1</synctype>{angles}</multiclip>"
    assert read(".xml", xmeml(item(0, 50, 100), item(50, 300, 375, multiclip))) == expected


def time_map(*points):
    knots = (f'<timept time="{36000 + t}s" value="{36000 + v}s"/>' for t, v in points)
    return f"<timeMap>{''.join(knots)}</timeMap>"


WHOLE_VIDEO = clip(0, 24, tag="video", offset_s=36000)
COMPOUND = f"""<sequence tcStart="3600s"><spine>{clip(1, 2, offset_s=3600)}
    {clip(10, 4, "", clip(20, 3, 'lane="1"', offset_s=36010), offset_s=3602)}</spine></sequence>"""
MULTICAM = f"""<multicam><mc-angle angleID="a"><gap duration="1s"/>{clip(0, 24, offset_s=1)}
    </mc-angle><mc-angle angleID="b">{clip(0, 24, ref="wide")}</mc-angle></multicam>"""


def multicam(start_s, picture, sound):
    angles = f'<mc-source angleID="{sound}" srcEnable="audio"/>'
    angles += f'<mc-source angleID="{picture}" srcEnable="video"/>'
    return f'<mc-clip ref="m" start="{start_s}s" duration="2s">{angles}</mc-clip>'


FCPXMLS = {
    "asset clip": (fcpxml(clip(2, 2)), [CUT]),
    "clip": (fcpxml(f'<clip start="36002s" duration="2s">{WHOLE_VIDEO}</clip>'), [CUT]),
    "synchronised": (
        fcpxml(f'<sync-clip start="36002s" duration="2s">{WHOLE_VIDEO}</sync-clip>'),
        [CUT],
    ),
    "compound": (
        fcpxml('<ref-clip ref="m" start="3601s" duration="2s"/>', media=COMPOUND),
        [(50, 75), (250, 275), (500, 525)],
    ),
    "multicam": (fcpxml(multicam(3, "a", "b") + multicam(9, "b", "a"), media=MULTICAM), [CUT]),
    "audition": (fcpxml(f'<audition offset="0s">{clip(2, 2)}{clip(9, 2)}</audition>'), [CUT]),
    "connected, outlasting a disabled clip": (
        fcpxml(clip(9, 1, 'enabled="0"', clip(2, 2, 'lane="1"', offset_s=36009))),
        [CUT],
    ),
    "storyline over a gap": (
        fcpxml(f'<gap duration="1s"><spine lane="1">{clip(2, 2)}{clip(15, 4)}</spine></gap>'),
        [CUT, DISSOLVED],
    ),
    "sound alone": (fcpxml(clip(2, 2) + clip(9, 2, 'srcEnable="audio"')), [CUT]),
    "half speed": (fcpxml(clip(4, 4, "", time_map((0, 0), (48, 24)))), [CUT]),
    "reversed": (fcpxml(clip(20, 2, "", time_map((0, 24), (24, 0)))), [CUT]),
    "held": (fcpxml(clip(3, 2, "", time_map((0, 0), (2, 2), (9, 2)))), [(50, 51)]),
    "frame for frame at 24": (
        fcpxml(clip(2, 2, "", '<conform-rate srcFrameRate="25"/>'), frame="1/24s"),
        [(50, 98)],
    ),
    "in real time at 30": (
        fcpxml(clip(2, 2, "", '<conform-rate srcFrameRate="25"/>'), frame="1/30s"),
        [CUT],
    ),
    "a master with a line-up": (fcpxml(clip(2, 2), start_s=35970, length_s=54), [CUT]),
    "a master with another timecode": (fcpxml(clip(12, 2), start_s=36010), [CUT]),
}


@pytest.mark.parametrize("name", FCPXMLS)
def test_what_plays_in_fcpxml(read, name):
    text, expected = FCPXMLS[name]
    assert read(".fcpxml", text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<fcpxml/>", "holds 0 projects"),
        (fcpxml(clip(2, 2, ref="gone")), "'gone', which it never declares"),
        (fcpxml(clip(2, "1/0")), "'1/0s' where the duration of <asset-clip> needs a time"),
        (
            fcpxml(
                loop := '<ref-clip ref="m" duration="2s"/>',
                media=f"<sequence><spine>{loop}</spine></sequence>",
            ),
            "nests more than 100 deep",
        ),
    ],
    ids=["empty", "undeclared", "time", "loop"],
)
def test_bad_fcpxml_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(".fcpxml", text)


def test_every_clip_that_is_not_counted_is_named(read, caplog):
    clips = [clip(2, 2), clip(5, 1, ref="wide"), clip(7, 1, ref="wide"), clip(23, 2)]
    clips += [clip(9, 1, 'enabled="0"'), clip(12, 1, 'srcEnable="audio"')]
    assert read(".fcpxml", fcpxml("".join(clips))) == [CUT, (575, 600)]
    assert caplog.messages == [
        "p.fcpxml: not counted for ep01.mov: wide.mov (2); disabled ep01.mov; its sound without "
        "its picture at 10:00:12:00; what lies beyond its ends of the picks at 10:00:23:00."
    ]


@pytest.mark.parametrize(
    ("sample", "name", "rate", "expected"),
    [
        # The second clip ends where its 25 fps file does, though it plays at 24.
        ("finalcut/24With25Media.fcpxml", "TestVideo.m4v", 25, [(684, 738)]),
        ("finalcut/24With25Media.fcpxml", "TestVideo2.mp4", 25, [(0, 3551)]),
        # The third is sped up, and was cut from between its neighbours.
        ("finalcut/23.98.fcpxml", "TestVideo.mp4", FILM, [(0, 760), (2086, 2710), (2710, 4288)]),
        ("finalcut/29.97d.fcpxml", "TestVideo.mp4", NTSC, [(0, 103), (214, 320), (452, 560)]),
        ("finalcut/Occlusion3.fcpxml", "B003C008_200304_RO6B.mov", 25, [(327, 410)]),
        ("resolve/gpl/v1_9.fcpxml", "input.mov", 25, [(0, 346), (346, 626), (626, 630)]),
    ],
)
def test_real_fcpxml(shared, sample, name, rate, expected):
    spans = read_picks(shared / "nle-samples" / sample, episode_of(name, rate, frames=200000))
    assert spans[: len(expected)] == expected
