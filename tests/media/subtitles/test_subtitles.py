import struct
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.subtitle_files import ttml, write_stl
from support.synthetic import write_srt

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.media.subtitles import read_subtitles

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\nWaar is je café?\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nIk weet het écht niet, Zoë.\n"
)
CUES = [Cue(1, 2.5, "Waar is je café?"), Cue(3, 4, "Ik weet het écht niet, Zoë.")]
ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,Ik weet het\\N{\\i1}écht{\\i0} niet, Zoë.
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Anna,0,0,0,,Waar is{check this} je café?
Dialogue: 1,0:00:01.00,0:00:02.50,Outline,,0,0,0,,{\\blur2}Waar is je café?
Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,Not shown
Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,{\\p1}m 0 0 l 100 0{\\p0}
Dialogue: 0,0:00:05.00,0:00:06.00,Signs,,0,0,0,,Police station
"""
VTT = """WEBVTT

NOTE made by hand

opening
00:01.000 --> 00:02.500 line:80%
<v Anna>Waar <00:01.200>is <00:01.500><c.yellow>je</c> caf&eacute;?

00:02.600 --> 00:02.900

NOTE after an empty cue

reply
00:03.000 --> 00:04.000
Ik weet het écht niet, Zoë.
"""
TTML = ttml(
    '<div begin="1s"><p begin="0s" dur="1500ms">Waar is\n  <span>je</span> café?</p>'
    '<p><span begin="2s" end="3s">Ik weet het<br/>écht niet, Zoë.</span></p></div>'
)


def read(folder, content, name="ep.srt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_subtitles(folder / name)


def texts(folder, *shown):
    cues = [(3 * number, 3 * number + 2, text) for number, text in enumerate(shown)]
    return [cue.text for cue in read_subtitles(write_srt(folder / "ep.srt", cues))]


@pytest.mark.parametrize("text", [SRT, ASS, VTT, TTML], ids=["srt", "ass", "vtt", "ttml"])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_formats_are_known_by_content_in_any_encoding(tmp_path, text, encoding, newline):
    assert read(tmp_path, text.replace("\n", newline).encode(encoding), "EP.SRT") == CUES


@pytest.mark.parametrize(
    "typed",
    [
        SRT.replace(",000", ".000"),
        SRT.replace(",000", "").replace(",500", ",5"),
        SRT.replace(",000", ":000"),
        SRT.replace("00:00:0", "0:00:0"),
        SRT.replace(" --> ", "->"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n", "  \n"),
        SRT.replace("1\n0", "0").replace("2\n0", "0"),
        SRT.replace("2,500", "2,500  X1:10 X2:20 Y1:1 Y2:2"),
        "Episode 1\n\n" + SRT + "\x1a",
    ],
)
def test_srt_as_people_type_it(tmp_path, typed):
    assert read(tmp_path, typed) == CUES


def test_the_draft_ttml_namespace_is_read(tmp_path):
    draft = TTML.replace("www.w3.org/ns/ttml", "www.w3.org/2006/10/ttaf1")
    assert read(tmp_path, draft) == CUES


@pytest.mark.parametrize(
    ("shown", "said"),
    [
        ('{\\an8}<font color="#fff"><i>Go.</i></font>', "Go."),
        ("- Who?\n- Me.", "Who? Me."),
        ("- [door slams]\n- Who is it?", "Who is it?"),
        ("JOHN: Get out.\nDR. NO: Never.", "Get out. Never."),
        ("MAN (on radio): Come in.", "Come in."),
        ("[Alba] In 1928,", "In 1928,"),
        (">> Good evening.", "Good evening."),
        ("Well (sighs), fine.", "Well, fine."),
        ("(phone\nringing) Hello?", "Hello?"),
        ("PHONE RINGS\nHello?", "Hello?"),
        ("♪ La la la ♪\nStop singing.", "Stop singing."),
        ("♪ Down by the river\nNORA: Turn it off.", "Turn it off."),
        ("♪ Down by the river\nTurn it off.", "Turn it off."),
        ("- ♪ Down by the river\n- Enough", "Enough"),
        ("♪ Down by\nNORA: Stop.\n♪ the river", "Stop."),
        ("♪～\n行くぞ", "行くぞ"),
        ("♪ ♪ This way.", "This way."),
        ("# Down by the river # Bye.", "Bye."),
        ("[door slams\nWho is it?", "Who is it?"),
        ("(sighs\nWho is it?", "Who is it?"),
        ("ON PHONE] Who is it?", "Who is it?"),
        ("(Don't let him in.)", "Don't let him in."),
        ("McCOY: Go.", "Go."),
        ("THE MAYOR ON RADIO: Go.", "Go."),
        ("Hello. ANN: Go.", "Hello. Go."),
        ("（母）鍵(かぎ)はどこ？", "鍵はどこ？"),
        ("네(웃음)", "네"),
        ("<ruby>鍵<rp>(</rp><rt.small><i>かぎ</i></rt><rp>)</rp></ruby>は", "鍵は"),
        ("<ruby><rb>港<rt>みなと</ruby>で", "港で"),
        ("♪ Down by the river\n♪ we go", None),
        ("♪ Down by the river\nAnd over the hill", None),
        ("#Down by the river #", None),
        ("(صوت الباب)", None),
        ("(Er lacht.)", None),
        ("[thunder]", None),
        ("♪ Happy birthday\nto you ♪", None),
        ("# Happy birthday #", None),
        ("*Musik*", None),
        ("DOOR SLAMS", None),
        ("...", None),
        *[
            (kept, kept)
            for kept in (
                "Listen: it is over.",
                "GET OUT!",
                "HELP HIM",
                "THE TRUTH IS: HE LIED.",
                "(سامي) رأى (ليلى) أمس",
                "أين (ليلى)؟",
                "CCTV 확인해 봐",
                "NHKの番組です",
                "My brother (the tall one) did it.",
                "A) Leopard, B) Tiger.",
                "#1 is the best.",
                "1984",
                "At 10:30 it was -5 degrees.",
                "a < b & c > d, {so} it goes --> there",
                "=SUM(A1) <script>x</script>",
                "What the f*** is that s***?",
                "I was going to--",
            )
        ],
        ("Bell\x07 and\u202e \x1b[32mmore", "Bell and more"),
    ],
)
def test_only_speech_is_kept(tmp_path, shown, said):
    assert texts(tmp_path, "Hello.", "Yes.", shown, "Bye.")[2:-1] == ([said] if said else [])


def test_a_name_that_keeps_coming_before_a_colon_is_a_speaker(tmp_path):
    assert texts(tmp_path, "Jeff: Come in.", "Fine.", "Jeff: Sit.") == ["Come in.", "Fine.", "Sit."]


def test_captions_all_in_capitals_are_speech(tmp_path):
    assert texts(tmp_path, "HELPING THE TOWN", "ANN: AND US") == ["HELPING THE TOWN", "AND US"]


@pytest.mark.parametrize(
    "shown",
    [
        ["Listen: It is over.", "No.", "Listen: I mean it."],
        ["Luister: Het is voorbij.", "Nee.", "Luister: Ik meen het."],
        ["Kuule: se on ohi.", "Ei.", "Kuule: olen tosissani."],
        ["Behold: A boat.", "What is there to behold?", "Behold: Another."],
        ["THE TRUTH IS: HE LIED.", "ONE MORE THING: GO.", "LISTEN: RUN.", "LISTEN: HIDE."],
        ["DIE SACHE LIEGT SO: ER LOG.", "NEIN."],
        ["أين (ليلى)؟", "(ليلى)"],
    ],
)
def test_words_before_a_colon_and_names_in_a_sentence_are_speech(tmp_path, shown):
    assert texts(tmp_path, *shown) == shown


def test_a_description_may_run_into_the_next_subtitle(tmp_path):
    assert texts(tmp_path, "Go! (loud shouts", "of joy) Hold on.") == ["Go!", "Hold on."]


def test_an_unnumbered_srt_keeps_a_line_that_is_a_number(tmp_path):
    content = "00:00:01,000 --> 00:00:02,000\n1984\n\n00:00:03,000 --> 00:00:04,000\nYes.\n"
    assert [cue.text for cue in read(tmp_path, content)] == ["1984", "Yes."]


@pytest.mark.parametrize("first_ticks", [0, 900_000, 2**33 - 600_000])
@pytest.mark.parametrize("joint", ["\n", "", "\ufeff"])
def test_joined_hls_segments_follow_their_timestamp_maps(tmp_path, first_ticks, joint):
    segments = [
        (0, "00:00.000", "00:01.000 --> 00:06.000\nOne."),
        (6, "00:00.000", "00:00.000 --> 00:00.400\nOne.\n\n00:00.500 --> 00:03.000\nTwo."),
        (12, "00:10.000", "00:12.000 --> 00:15.000\nThree."),
    ]
    content = joint.join(
        f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{(first_ticks + at_s * 90_000) % 2**33},LOCAL:{local}"
        f"\n\n{cues}\n"
        for at_s, local, cues in segments
    )
    assert read(tmp_path, content) == [
        Cue(1, 6.4, "One."),
        Cue(6.5, 9, "Two."),
        Cue(14, 17, "Three."),
    ]


@pytest.mark.parametrize(
    ("rate", "mark"),
    [
        ('"30" ttp:frameRateMultiplier="999 1000" ttp:dropMode="dropNTSC"', ":"),
        ('"30" ttp:frameRateMultiplier="1000 1001" ttp:dropMode="dropNTSC"', ";"),
        ('"30" ttp:dropMode="dropNTSC"', ":"),
        ('"29.97"', ";"),
    ],
)
def test_drop_frame_ttml_however_its_rate_is_written(tmp_path, rate, mark):
    times = [("00:00:05", "00:00:07"), ("00:40:00", "00:40:02")]
    body = "".join(f'<p begin="{a}{mark}00" end="{b}{mark}00">Go.</p>' for a, b in times)
    cues = read(tmp_path, ttml(f"<div>{body}</div>", f'ttp:timeBase="smpte" ttp:frameRate={rate}'))
    assert [cue.start_s for cue in cues] == pytest.approx([5, 2400], abs=0.01)


@pytest.mark.parametrize("role", ['style="b"', 'style="x c"', 'tts:ruby="text"'])
def test_ttml_ruby_readings_are_left_out(tmp_path, role):
    styles = '<style xml:id="c" style="b"/><style xml:id="b" tts:ruby="text"/>'
    ruby = f'<span tts:ruby="container">\n <span>港</span>\n <span {role}>みなと</span>\n</span>'
    content = ttml(
        f'<div><p begin="1s" end="2s">あの{ruby}で</p></div>',
        'xmlns:tts="http://www.w3.org/ns/ttml#styling"',
    ).replace("<body>", f"<head><styling>{styles}</styling></head><body>")
    assert read(tmp_path, content) == [Cue(1, 2, "あの港で")]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (VTT + "\nA stray row.\n", "left out 'A stray row.', which has no timing"),
        (
            TTML.replace("</div>", "</div><div><p>Untimed</p></div>"),
            "1 of its subtitles, which have no",
        ),
        (ASS + "Dialogue: 0,0:00:07.00,0:00:08.00,Default,Cut short\n", "1 of its Dialogue lines"),
        (ASS, "1 of its subtitles, which hold only sounds, signs or song"),
    ],
    ids=["vtt", "ttml", "ass", "signs"],
)
def test_lines_that_are_left_out_are_told_of(tmp_path, caplog, content, said):
    caplog.set_level("INFO", "cliffhanger")
    assert read(tmp_path, content) == CUES
    assert said in caplog.text


def test_lines_that_end_as_they_start_are_kept(tmp_path):
    blocks = [("10:00:01:00", "10:00:01:00", b"One."), ("10:00:05:00", "09:00:07:00", b"Two.")]
    stl = read_subtitles(write_stl(tmp_path / "ep.stl", blocks))
    assert stl == [Cue(36001, 36002.4, "One."), Cue(36005, 36007, "Two.")]
    assert read(tmp_path, ttml('<div><p begin="1s" end="1s">One.</p></div>')) == [
        Cue(1, 2.4, "One.")
    ]


def test_a_line_said_twice_stays_twice(tmp_path):
    cues = [(1, 2, "No."), (2, 3, "No."), (3, 4, "Why?")]
    assert read_subtitles(write_srt(tmp_path / "ep.srt", cues)) == [Cue(*cue) for cue in cues]


def test_rolling_and_growing_rows_are_merged(tmp_path):
    shown = ["We have", "We have to go", "We have to go\nright now", "right now\nor never."]
    path = write_srt(tmp_path / "ep.srt", [(n, n + 1, text) for n, text in enumerate(shown)])
    merged = [Cue(0, 2, "We have to go"), Cue(2, 3, "right now"), Cue(3, 4, "or never.")]
    assert read_subtitles(path) == merged


def test_stl_keeps_overlaps_and_spaces_and_skips_comments(tmp_path):
    blocks = [
        ("10:00:01:00", "10:00:05:00", b"\x0d\x0b\x0bOne \x03 caf\xc2e.\x0a\x0a"),
        ("10:00:02:00", "10:00:03:05", b"It is \x80very\x81 late."),
        ("10:00:06:00", "10:00:07:00", b"Check this name", 1),
    ]
    assert read_subtitles(write_stl(tmp_path / "ep.stl", blocks)) == [
        Cue(36001, 36005, "One café."),
        Cue(36002, 36003.2, "It is very late."),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Just some notes.\n", "no timed subtitles"),
        (struct.pack("256I", *range(256)), "no timed subtitles"),
        (SRT.replace("04,000", "0x,000"), "line 6 has a damaged timing"),
        (SRT.replace("00:00:03,000 --> 00:00:04,000\n", ""), "subtitle 2 has no timing"),
        (SRT.replace("00:00:01,000 --> 00:00:02,500\n", ""), "subtitle 1 has no timing"),
        (SRT.replace(" --> ", " ", 1), "line 2 has a damaged timing"),
        (SRT.replace("00:00:01", "O0:00:01"), "line 2 has a damaged timing"),
        ((SRT + "\n3\n0:5 --> 0:6\nA\n\n4\n0:7 --> 0:8\nB\n\n") * 2, "two files were joined"),
        (b"850STL25.01".ljust(1100), "cut off"),
        ("Scenarist_SCC V1.0\n\n00:00:01:00\t9420 zzzz", "SCC file is damaged"),
        ("Scenarist_SCC V1.0\n\n00:0x:01:00\t9420 9420", "line 3 has a damaged timecode"),
        (TTML[:-9], "XML is damaged"),
        (TTML.replace('"2s"', '"soon"'), "Bad begin"),
        ("<xmeml/>", "not TTML"),
        (ttml("<div><p>Untimed</p></div>"), "no times"),
        (ttml('<div begin="1s" end="2s"><image src="1.png"/></div>'), "pictures, not text"),
        (ASS.replace("0:00:03.00", "soon"), "SubStation file is damaged"),
        (ttml("<div>" * 100_000 + "</div>" * 100_000), "nests more than 64"),
        ('<!DOCTYPE tt [<!ENTITY a "aaaa">]>' + ttml("&a;"), "entities"),
        (SRT + "[" * 6000, "more than 5,000 characters"),
        (SRT.replace("00:00:04", "999:00:04"), "after 100 hours"),
        ("0:1 --> 0:2\nA\n" * 50_001, "more than 50,000 subtitles"),
        (ttml("<p/>" * 50_001), "more than 50,000 subtitles"),
        ("Scenarist_SCC\n" + "00:00:01:00\t942c\n" * 100_002, "more than 50,000 subtitles"),
        (b"A" * 20_000_001, "limit of 20 MB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"ep\.srt: .*({cause})") as refusal:
        read(tmp_path, content)
    assert "\n" not in str(refusal.value)


@given(
    st.lists(
        st.tuples(st.integers(1, 4_000_000), st.integers(1, 9000), st.integers(0, 9999)),
        min_size=1,
        max_size=20,
    )
)
def test_any_times_survive_srt(steps):
    cues, end_ms = [], 0
    for gap_ms, length_ms, number in steps:
        start_ms, end_ms = end_ms + gap_ms + 300, end_ms + gap_ms + 300 + length_ms
        cues.append((start_ms / 1000, end_ms / 1000, str(number)))
    with tempfile.TemporaryDirectory() as folder:
        assert read_subtitles(write_srt(Path(folder) / "ep.srt", cues)) == [Cue(*c) for c in cues]


@given(st.sampled_from([SRT, ASS, VTT, TTML]), st.integers(0, 600), st.text(max_size=6))
def test_damage_gives_sound_cues_or_a_refusal(text, place, noise):
    place %= len(text)
    with tempfile.TemporaryDirectory() as folder:
        try:
            cues = read(Path(folder), text[:place] + noise + text[place + 3 :])
        except InputError as error:
            assert "ep.srt" in str(error)
        else:
            assert all(cue.start_s < cue.end_s and "\n" not in cue.text for cue in cues)


def test_five_languages_have_the_same_cues(shared):
    files = sorted((shared / "media/subtitles").glob("steel.*.srt"))
    versions = [read_subtitles(path) for path in files]
    assert [len(cues) for cues in versions] == [76] * 5
    assert versions[3][1].text == "Celia, vi må følge våre lidenskaper;"


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("scc/mix-rows-roll-up.scc", ["HI.", "I'M KEVIN CUNNING AND AT"]),
        ("scc/paint-on.scc", ["Lorem ipsum dolor sit amet,", "consectetur adipiscing elit."]),
        ("webvtt-py/youtube_dl.vtt", ["yeah", "what", "this will happen is I'm telling"]),
        ("stl/sandflow/multi_tti_subtitle.stl", ["Foo Bar Baz"]),
        ("stl/sandflow/cumulative_set.stl", ["Not part of cumulative set.", "1 2 3 4"]),
    ],
)
def test_real_captions_hold_each_line_once(shared, name, opening):
    lines = [cue.text for cue in read_subtitles(shared / "media/subtitles" / name)]
    assert lines[: len(opening)] == opening
    assert len(set(lines)) == len(lines)


def test_of_the_public_test_files_only_the_faulty_are_refused(shared):
    refused = set()
    for path in (shared / "media/subtitles").rglob("*.*"):
        if path.suffix in (".srt", ".vtt", ".stl", ".scc", ".ttml"):
            try:
                read_subtitles(path)
            except InputError:
                refused.add(path.name)
    assert refused == {
        *("empty.vtt", "invalid_timeframe.vtt", "missing_timeframe.srt"),
        *(f"invalid_format{number}.srt" for number in (1, 2, 3)),
        *("lwsp_default.ttml", "lwsp_preserve.ttml", "referential_styling.ttml"),
    }
