"""What each NLE needs of its format, including the faults reported against other exporters."""

import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from PIL import Image
from support.cuts import (
    FILM,
    HOSTILE,
    HOSTILE_AS_TEXT,
    LAYOUTS,
    NTSC,
    clip,
    cut_of,
    music,
    source,
    upright,
    whole_episode,
    written,
)
from support.timeline_readers import READERS, csv_rows, seconds

from cliffhanger_otio.core.errors import OutputError
from cliffhanger_otio.edit.cut import Card, Cover, CropKey, Framing, Level
from cliffhanger_otio.export import SUFFIXES, check_format, write


def xml(cut, path):
    return ElementTree.parse(written(cut, path)).getroot()


def texts(root, path):
    return [element.text for element in root.findall(path)]


def varied_cut(still=None):
    """Every kind of sound, picture and path, at mixed rates, with runners-up.

    Given a path for its still, it is finished and vertical too.
    """
    sources = [source(f"/media/{n}.mov", channels=layout) for n, layout in enumerate(LAYOUTS)]
    sources += [
        source(r"D:\Épisodes\a b.mxf", rate=NTSC, start="01:00:00;00", reel="EP101"),
        source("/hdv.mov", width=1440, pixel_aspect=Fraction(4, 3), field_order="upper"),
        source("/slow.mov", rate=15),
    ]
    clips = [clip(media, rank=1, score=0.5, text="A line") for media in sources]
    plain = cut_of(*clips, runners_up=tuple(reversed(clips * 2)))
    if still is None:
        return plain
    Image.new("RGB", (64, 36)).save(still)
    pan = Framing((CropKey(100, upright(0), glides=True), CropKey(120, upright(0.5))))
    cover = Cover(clip(sources[2], 0, 9, framing=pan), 5)
    return replace(
        plain,
        format=replace(plain.format, width=1080, height=1920),
        clips=(*plain.clips, clip(sources[2], rank=9, covers=(cover,), gain_db=-3, framing=pan)),
        cards=(
            Card(name="Still", frames=9, still=still),
            Card(name="Clip", frames=9, clip=clips[2]),
            *[Card(name="Board", frames=9)] * 2,
        ),
        music=(music(0, 90, levels=(Level(0, 0), Level(9, -9))), music(80, 99)),
    )


def test_an_unknown_extension_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(OutputError, match=r"cut\.omf: .*\.otio, \.xml, \.fcpxml, \.edl, \.aaf"):
        check_format(tmp_path / "cut.omf")
    for suffix in SUFFIXES:
        check_format(tmp_path / f"cut{suffix.upper()}", [source()])


@pytest.mark.parametrize(
    ("name", "sources", "message"),
    [
        ("cut.EDL", [source(), source(rate=FILM)], "23.976 and 25 fps. Write .otio"),
        ("cut.xml", [source(rate=Fraction(25, 2))], "12.5 fps of ep01.mov. Write .otio"),
        ("cut.otio", [source("/caf\udce9/ep01.mov")], "not valid Unicode.*Rename"),
    ],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, name, sources, message):
    with pytest.raises(OutputError, match=message):
        check_format(tmp_path / name, sources)
    with pytest.raises(OutputError, match=message):
        write(cut_of(*map(clip, sources)), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_an_edl_is_refused_when_only_the_timeline_has_another_rate(tmp_path):
    with pytest.raises(OutputError, match="24 and 25 fps"):
        write(cut_of(clip(source()), like=source(rate=24)), tmp_path / "cut.edl")


def test_a_timeline_loads_no_other_format_and_no_media_library(tmp_path):
    program = (
        "import sys, pathlib, pickle, cliffhanger_otio.export as export\n"
        "export.write(pickle.load(sys.stdin.buffer), pathlib.Path(sys.argv[1]))\n"
        "print(*sys.modules)"
    )
    cut = pickle.dumps(cut_of(clip(source())))
    command = [sys.executable, "-c", program, tmp_path / "cut.EDL"]
    loaded = set(subprocess.check_output(command, input=cut).decode().split())
    assert "cliffhanger_otio.export.timelines.edl" in loaded
    assert not loaded & {
        "av",
        "PIL",
        "jinja2",
        "opentimelineio",
        "cliffhanger_otio.export.timelines.xmeml",
    }


@pytest.mark.parametrize("suffix", [".otio", ".xml", ".fcpxml", ".edl"])
def test_text_stays_text(tmp_path, suffix):
    media = source('/media/-<a>&"b"\n003  #?%20.mov', reel=HOSTILE)
    cut = cut_of(clip(media, text=HOSTILE, reasons=(HOSTILE,)), name=HOSTILE)
    timeline = READERS[suffix](written(cut, tmp_path / f"cut{suffix}"), cut)
    assert timeline.markers == [(0, f"#1 {HOSTILE_AS_TEXT} {HOSTILE_AS_TEXT} | {HOSTILE_AS_TEXT}")]
    assert timeline.name == (HOSTILE_AS_TEXT[:70] if suffix == ".edl" else HOSTILE_AS_TEXT)
    (event,) = timeline.events
    assert event.file == ('-<a>&"b" 003  #?%20.mov' if suffix == ".edl" else media.link)


@pytest.mark.parametrize("lead", ["=", "+", "-", "@", "\t=", "\r\n @"])
def test_a_spreadsheet_runs_no_cell_as_a_formula(tmp_path, lead):
    media = source(f"/media/{lead}1.mov", reel=f"{lead}2")
    cut = cut_of(clip(media, text=f"{lead}3", reasons=(f"{lead}4",)), clip(media, text=HOSTILE))
    first, second = csv_rows(written(cut, tmp_path / "cut.csv"))
    cells = [first[column] for column in ("source", "reel", "text", "reasons")]
    assert cells == [f"'{lead[-1]}{rest}" for rest in ("1.mov", "2", "3", "4")]
    assert second["text"] == f"'{HOSTILE_AS_TEXT}"


def test_a_table_row_holds_the_rank_the_line_and_the_frames(tmp_path):
    ranked = clip(
        source(), id="L7kq", rank=2, score=0.8765, text="Who, me?", reasons=("question", "loud")
    )
    path = written(cut_of(ranked, runners_up=(clip(source(), 0, 9),)), tmp_path / "cut.csv")
    assert path.read_bytes().startswith("\ufeffrank,score,source,".encode())
    assert path.read_text("utf-8").splitlines()[1:] == [
        '2,0.876,ep01.mov,01:00:04:00,01:00:06:00,01:00:00:00,01:00:02:00,"Who, me?",'
        '"question, loud",100,150,4.000,6.000,25,,/media/ep01.mov,L7kq,clip,,,'
    ]


@pytest.mark.parametrize("suffix", READERS)
def test_a_whole_episode_keeps_every_marker(tmp_path, suffix):
    cut = whole_episode(source(), [(start, start + 40) for start in range(0, 30000, 50)])
    timeline = READERS[suffix](written(cut, tmp_path / f"cut{suffix}"), cut)
    if suffix == ".csv":
        assert [event.record for event in timeline.events] == [m.span for m in cut.markers]
    else:
        assert [event.record for event in timeline.events] == [(0, 30000)]
        assert timeline.markers == [(m.span.start, f"{m.name} {m.note}") for m in cut.markers]


@pytest.mark.parametrize(
    ("link", "premiere", "final_cut"),
    [
        ("/My Show/ep #1.mov", "localhost/My%20Show/ep%20%231.mov", "/My%20Show/ep%20%231.mov"),
        (r"D:\media\ep 1.mov", "localhost/D%3a/media/ep%201.mov", "/D:/media/ep%201.mov"),
        (r"\\nas\my show\ep.mov", "nas/my%20show/ep.mov", "nas/my%20show/ep.mov"),
        ("/é/終.mov", "localhost/é/終.mov", "/%C3%A9/%E7%B5%82.mov"),
    ],
)
def test_each_format_spells_a_path_its_own_way(tmp_path, link, premiere, final_cut):
    cut = cut_of(clip(source(link)))
    assert xml(cut, tmp_path / "cut.xml").findtext(".//pathurl") == f"file://{premiere}"
    assert xml(cut, tmp_path / "cut.fcpxml").find(".//asset").get("src") == f"file://{final_cut}"
    picture, _ = otio.adapters.read_from_file(str(written(cut, tmp_path / "c.otio"))).find_clips()
    assert picture.media_reference.target_url == link
    assert picture.name == link.replace("\\", "/").rpartition("/")[2]


def test_source_timecode_is_written_and_kept_apart_from_record_time(tmp_path):
    cut = cut_of(clip(source(start="10:00:00:00")))
    assert texts(xml(cut, tmp_path / "cut.xml"), ".//timecode/string") == [
        "10:00:00:00",
        "01:00:00:00",
    ]
    root = xml(cut, tmp_path / "cut.fcpxml")
    edit = root.find(".//asset-clip")
    assert seconds(root.find(".//asset"), "start") == 36000
    assert [seconds(edit, name) for name in ("start", "offset", "duration")] == [36004, 3600, 2]
    reference = otio.adapters.read_from_file(str(written(cut, tmp_path / "c.otio"))).find_clips()[0]
    assert reference.available_range().start_time.to_timecode() == "10:00:00:00"


@pytest.mark.parametrize("rate", [NTSC, Fraction(30)])
def test_the_semicolon_means_drop_frame_even_at_a_whole_rate(tmp_path, rate):
    root = xml(cut_of(clip(source(rate=rate, start="01:00:00;00"))), tmp_path / "cut.fcpxml")
    assert seconds(root.find(".//asset"), "start") * rate == 107892
    assert [e.get("tcFormat") for e in root.findall(".//*[@tcFormat]")] == ["DF", "DF"]


def test_another_rate_starts_on_time_and_plays_at_its_own_speed(tmp_path):
    cut = cut_of(clip(source("/30.mov", rate=30)), clip(source("/25.mov"), 50, 100))
    item = xml(cut, tmp_path / "cut.xml").find(".//video/track/clipitem[2]")
    assert [item.findtext(tag) for tag in ("in", "out", "rate/timebase")] == ["60", "120", "30"]
    (conform,) = xml(cut, tmp_path / "cut.fcpxml").iter("conform-rate")
    assert conform.attrib == {"scaleEnabled": "0", "srcFrameRate": "25"}


@pytest.mark.parametrize(
    ("stored", "pixel", "rotation", "upright", "in_fcp7"),
    [
        ((1280, 720), Fraction(1), 0, (1280, 720), "1280 720 FALSE square"),
        ((1920, 1080), Fraction(1), 90, (1080, 1920), "1080 1920 FALSE square"),
        ((1440, 1080), Fraction(4, 3), 0, (1440, 1080), "1440 1080 FALSE HD-(1440x1080)"),
        ((720, 576), Fraction(64, 45), 0, (720, 576), "720 576 TRUE PAL-601"),
        ((960, 1080), Fraction(2), 0, (960, 1080), "1920 1080 FALSE square"),
    ],
)
def test_the_sequence_has_the_files_frame(tmp_path, stored, pixel, rotation, upright, in_fcp7):
    media = source(width=stored[0], height=stored[1], pixel_aspect=pixel, rotation=rotation)
    cut, tags = cut_of(clip(media)), ("width", "height", "anamorphic", "pixelaspectratio")
    pictures = xml(cut, tmp_path / "cut.xml").findall(".//samplecharacteristics[width]")
    assert [" ".join(map(picture.findtext, tags)) for picture in pictures] == [in_fcp7] * 2
    (shared_format,) = xml(cut, tmp_path / "cut.fcpxml").iter("format")
    numbers = [int(shared_format.get(name, 1)) for name in ("width", "height", "paspH", "paspV")]
    assert numbers == [*upright, *pixel.as_integer_ratio()]
    stack = json.loads(written(cut, tmp_path / "cut.otio").read_text())["tracks"]
    settings = stack["metadata"]["PremierePro_OTIO"]
    assert settings["VideoResolution"] == {"width": upright[0], "height": upright[1]}
    assert settings["PixelAspectRatio"]["numerator"] == pixel.numerator


@pytest.mark.parametrize(
    ("channels", "tracks"),
    [
        ((), []),
        ((1,), [("Mono", [(0, 0)])]),
        ((2, 6), [("Stereo", [(0, 0), (0, 1)]), ("5.1", [(1, n) for n in range(6)])]),
        ((1,) * 8, [("Mono", [(n, 0)]) for n in range(8)]),
        ((4,), [("Mono", [(0, n)]) for n in range(4)]),
    ],
)
def test_resolve_gets_a_track_of_the_right_type_for_each_source_track(tmp_path, channels, tracks):
    path = written(cut_of(clip(source(channels=channels))), tmp_path / "cut.otio")
    found = []
    for track in otio.adapters.read_from_file(str(path)).audio_tracks():
        routes = track[0].metadata["Resolve_OTIO"]["Channels"]
        pairs = [(route["Source Track ID"], route["Source Channel ID"]) for route in routes]
        found.append((track.metadata["Resolve_OTIO"]["Audio Type"], pairs))
    assert found == tracks


def test_mono_never_shares_a_track_with_one_side_of_stereo(tmp_path):
    cut = cut_of(clip(source("/stereo.mov")), clip(source("/mono.mov", channels=(1,))))
    assert [
        (track.get("premiereTrackType"), texts(track, "outputchannelindex"), texts(track, "*/name"))
        for track in xml(cut, tmp_path / "cut.xml").findall(".//audio/track")
    ] == [
        ("Stereo", ["1"], ["stereo.mov"]),
        ("Stereo", ["2"], ["stereo.mov"]),
        ("Mono", [], ["mono.mov"]),
    ]


def test_otio_holds_only_the_schemas_that_resolve_knows(tmp_path):
    schemas = set()
    text = written(varied_cut(tmp_path / "a.png"), tmp_path / "cut.otio").read_text()
    json.loads(text, object_hook=lambda value: schemas.add(value.get("OTIO_SCHEMA")))
    assert schemas - {None} == {
        *("Timeline.1", "Stack.1", "Track.1", "Gap.1", "Clip.2", "Marker.2"),
        *("MissingReference.1", "Effect.1", "ExternalReference.1", "TimeRange.1", "RationalTime.1"),
    }


def test_an_edl_has_exclusive_outs_at_the_real_rate_and_names_each_reel(tmp_path, caplog):
    first = source(rate=NTSC, start="01:00:00;00", reel="EP 101", channels=(1,) * 8)
    second = source("/b.mov", rate=NTSC, channels=())
    cut = cut_of(clip(first, 1799, 1801, text="Go."), clip(second, 0, 30))
    assert written(cut, tmp_path / "cut.edl").read_bytes().decode().split("\r\n") == [
        "TITLE: Promo",
        "FCM: DROP FRAME",
        "",
        "001  EP_101   AA/V  C        01:00:59;29 01:01:00;03 01:00:00;00 01:00:00;02",
        "AUD  3    4",
        "* FROM CLIP NAME: ep01.mov",
        "* SOURCE FILE: ep01.mov",
        "* LOC: 01:00:00;00 GREEN   #1 Go.",
        "* COMMENT: Go.",
        "",
        "FCM: NON-DROP FRAME",
        "002  AX       V     C        01:00:00:00 01:00:01:00 01:00:00;02 01:00:01;02",
        "* FROM CLIP NAME: b.mov",
        "* SOURCE FILE: b.mov",
        "* LOC: 01:00:00;02 GREEN   #2",
        "",
    ]
    assert "first four sound channels" in caplog.text


def test_a_long_reel_name_reaches_every_timeline_whole(tmp_path):
    cut = cut_of(clip(source(reel="A001C003_240101")))
    assert xml(cut, tmp_path / "c.xml").findtext(".//reel/name") == "A001C003_240101"
    assert xml(cut, tmp_path / "c.fcpxml").find(".//md").get("value") == "A001C003_240101"
    assert "001  A001C003_240101 AA/V " in written(cut, tmp_path / "c.edl").read_text()


@pytest.mark.skipif(not shutil.which("xmllint"), reason="needs xmllint")
def test_fcpxml_is_valid_by_apples_dtd(tmp_path, shared):
    path = written(varied_cut(tmp_path / "a.png"), tmp_path / "cut.fcpxml")
    dtd = shared / "nle-samples/dtd/FCPXMLv1_8.dtd"
    subprocess.run(["xmllint", "--nonet", "--noout", "--dtdvalid", dtd, path], check=True)


def xml_structure(*paths):
    """Each parent with each of its children's tags and its attributes."""
    return {
        (element.tag, name)
        for path in paths
        for element in ElementTree.parse(path).iter()
        for name in [*(child.tag for child in element), *(f"@{a}" for a in element.attrib)]
    }


def test_fcp7_xml_uses_only_what_premieres_own_exports_use(tmp_path, shared):
    real = xml_structure(*(shared / "nle-samples/premiere").glob("*.xml"))
    assert xml_structure(written(varied_cut(), tmp_path / "cut.xml")) <= real
    others = shared.glob("nle-samples/resolve/gpl/*.xml")
    finished = written(varied_cut(tmp_path / "a.png"), tmp_path / "cut.xml")
    in_no_sample = {("parameter", "keyframe"), ("keyframe", "when"), ("keyframe", "value")}
    assert xml_structure(finished) - real - xml_structure(*others) == in_no_sample


def test_fcpxml_uses_what_final_cuts_own_exports_use(tmp_path, shared):
    real = xml_structure(*(shared / "nle-samples/finalcut").glob("*.fcpxml"))
    only_in_the_dtd = {("asset", "@src"), ("conform-rate", "@scaleEnabled")}
    plain = cut_of(clip(source(reel="A"), text="A line"), clip(source("/b.mov", rate=24)))
    assert xml_structure(written(plain, tmp_path / "cut.fcpxml")) - real == only_in_the_dtd
    finished = written(varied_cut(tmp_path / "a.png"), tmp_path / "cut.fcpxml")
    unseen = xml_structure(finished) - xml_structure(written(varied_cut(), tmp_path / "b.fcpxml"))
    keyframes = {pair for pair in unseen if "keyframe" in "".join(pair)}
    assert unseen - real - keyframes == {
        *(("adjust-transform", "@scale"), ("adjust-transform", "param"), ("spine", "video")),
        *(("asset-clip", "@srcEnable"), ("asset-clip", "adjust-transform")),
    }


def test_otio_uses_the_keys_of_resolves_own_exports(tmp_path, shared):
    def resolve_keys(*paths):
        keys = set()

        def collect(value):
            if "OTIO_SCHEMA" in value:
                own = value.get("metadata", {}).get("Resolve_OTIO", {})
                keys.update((value["OTIO_SCHEMA"], key) for key in own)
                for parameter in own.get("Parameters", ()):
                    kind = own["Effect Name"], own["Name"], own["Type"], parameter["Parameter ID"]
                    keys.update((*kind, key) for key in parameter)
                    keys.update((*kind, *key) for key in parameter.get("Key Frames", {}).values())
            return value

        for path in paths:
            json.loads(path.read_text("utf-8"), object_hook=collect)
        return keys

    samples = shared / "nle-samples/resolve"
    real = resolve_keys(samples / "effects.otio", samples / "clip_embedded_tc.json")
    in_no_sample = {("Clip.2", "Link Group ID")}  # None of them has picture with linked sound.
    assert (
        resolve_keys(written(varied_cut(tmp_path / "a.png"), tmp_path / "cut.otio")) - real
        == in_no_sample
    )
