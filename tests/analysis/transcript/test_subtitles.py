import logging
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from support.subtitle_files import ttml, write_stl
from support.synthetic import ffmpeg, numbered_video, write_srt

from cliffhanger_otio.analysis.analyse import analyse, check_options_apply
from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.analysis.sound.meter import measure_sound
from cliffhanger_otio.analysis.transcript.subtitles import find_transcript, fit_cues
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.source import Source, SubtitleTrack
from cliffhanger_otio.media.subtitles import read_subtitles

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)


@pytest.fixture(autouse=True)
def _all_messages(caplog):
    caplog.set_level(logging.INFO, "cliffhanger")


def picture(folder, timecode="00:00:00:00", rate=Fraction(25), minutes=25):
    clock, frames = Clock.starting_at(timecode, rate), round(minutes * 60 * rate)
    return Source(path=folder / "ep.mxf", clock=clock, frames=frames, width=16, height=9)


def cues_of(source, sound=None, **settings):
    options = AnalysisOptions(**settings)
    return fit_cues(find_transcript(source.path, source, options), source, sound, options)


def cues_alone(path, **settings):
    options = AnalysisOptions(**settings)
    return fit_cues(find_transcript(path, None, options), None, None, options)


def starts(cues):
    return [cue.start_s for cue in cues]


def lines_at(path, *starts_s):
    return write_srt(path, [(start, start + 1, f"Line {n}.") for n, start in enumerate(starts_s)])


def beside(folder, *names):
    for name in names:
        write_srt(folder / name, [(1, 2, f"From {name}")])


@pytest.mark.parametrize(
    ("timecode", "origin_s"),
    [
        ("10:00:00:00", 36000),
        ("01:00:00:00", 3600),
        ("00:00:00:00", 36000),
        ("00:00:00:00", 3600),
        ("01:00:00:00", 36000),
        ("10:00:00:00", 3600),
        ("10:00:00:00", 0),
        ("00:00:10:00", 0),
        ("09:59:30:00", 35970),
        ("00:58:00:00", 3480),
        ("14:32:10:00", 52330),
    ],
)
def test_subtitles_line_up_from_any_origin(tmp_path, timecode, origin_s):
    lines_at(tmp_path / "ep.srt", *(origin_s + start for start in (125, 300, 1200)))
    assert starts(cues_of(picture(tmp_path, timecode))) == [125, 300, 1200]


def test_an_excerpt_takes_its_own_part_of_the_programmes_subtitles(tmp_path):
    lines_at(tmp_path / "ep.srt", 36001, 36005, 36010, 36020, 36610)
    assert starts(cues_of(picture(tmp_path, "10:10:00:00", minutes=1))) == [10]


def test_a_long_film_is_not_taken_for_one_that_starts_at_one_hour(tmp_path):
    path = lines_at(tmp_path / "ep.srt", 200, 3700, 3800, 5000)
    film = picture(tmp_path, "01:00:00:00", minutes=90)
    assert starts(cues_of(film)) == starts(cues_alone(path)) == [200, 3700, 3800, 5000]


def test_stl_counts_from_its_programme_start_without_its_label(tmp_path):
    blocks = [("00:00:00:00", "00:00:00:08", b"Ep 1"), ("10:00:02:00", "10:00:03:00", b"Go.")]
    path = write_stl(tmp_path / "ep.stl", blocks)
    assert cues_of(picture(tmp_path)) == cues_alone(path) == (Cue(2, 3, "Go."),)
    write_stl(path, blocks, programme_start="09595000")
    assert cues_of(picture(tmp_path)) == (Cue(12, 13, "Go."),)


@pytest.mark.parametrize(
    ("fps", "rate", "timecode", "frame"),
    [
        (24, FILM, "01:00:00:00", 28800),
        (23, FILM, "00:00:00:00", 28800),
        (30, NTSC, "01:00:00:00", 36000),
        (30, NTSC, "01:00:00;00", 35964),
        (25, Fraction(50), "01:00:00:00", 60000),
    ],
)
def test_stl_timecode_counts_the_pictures_frames(tmp_path, fps, rate, timecode, frame):
    write_stl(tmp_path / "ep.stl", [("01:20:00:00", "01:20:01:00", b"Go.")], fps=fps)
    assert cues_of(picture(tmp_path, timecode, rate))[0].span(rate).start == frame


@pytest.mark.parametrize(("mark", "frame"), [(":", 36000), (";", 35964)])
@pytest.mark.parametrize("timecode", ["00:00:00:00", "01:00:00:00", "01:00:00;00"])
def test_scc_says_itself_whether_it_drops_frames(tmp_path, mark, frame, timecode):
    rows = [
        f"01:19:59{mark}00 9420 9470 c7ef",
        f"01:20:00{mark}00\t942f",
        f"01:20:02{mark}00\t942c",
    ]
    (tmp_path / "ep.scc").write_text("\n\n".join(["Scenarist_SCC V1.0", *rows]))
    (cue,) = cues_of(picture(tmp_path, timecode, NTSC))
    assert (cue.text, cue.span(NTSC).start) == ("Go", pytest.approx(frame, abs=1))


def test_clock_time_is_not_stretched_at_ntsc_rates_but_smpte_time_is(tmp_path):
    source = picture(tmp_path, "01:00:00:00", FILM)
    assert starts(cues_of(source, subtitles=lines_at(tmp_path / "a.srt", 4800))) == [1200]
    smpte = 'ttp:timeBase="smpte" ttp:frameRate="24" ttp:frameRateMultiplier="1000 1001"'
    body = '<div><p begin="01:20:00:00" end="01:20:01:00">Go.</p></div>'
    (tmp_path / "ep.itt").write_text(ttml(body, smpte))
    assert starts(cues_of(source)) == [1201.2]


@pytest.mark.parametrize(("offset_s", "start_s"), [(2.5, 12.5), (-4, 6), (-36000, 10)])
def test_an_offset_moves_the_cues(tmp_path, offset_s, start_s):
    path = lines_at(tmp_path / "ep.srt", 36010)
    assert starts(cues_of(picture(tmp_path), subtitle_offset_s=offset_s)) == [start_s]
    assert starts(cues_alone(path, subtitle_offset_s=offset_s)) == [start_s]


def test_cues_past_the_end_are_dropped_with_a_warning(tmp_path, caplog):
    lines_at(tmp_path / "ep.srt", 5, 59.5, 70, 80)
    assert [cue.end_s for cue in cues_of(picture(tmp_path, minutes=1))] == [6, 60]
    assert "dropped 2 of 4 subtitles, which lie past the end" in caplog.text


@pytest.mark.parametrize(
    ("names", "language", "used"),
    [
        ("ep.en.srt ep.nl.srt", "dut", "ep.nl.srt"),
        ("ep.srt ep.Dutch.srt", "nl", "ep.Dutch.srt"),
        ("ep.srt ep.en.srt", "nl", "ep.srt"),
        ("ep.de.srt ep.srt", None, "ep.srt"),
        ("ep.forced.srt ep.promo.srt ep.nl.sdh.SRT", None, "ep.nl.sdh.SRT"),
    ],
)
def test_the_choice_among_files_is_announced(tmp_path, caplog, names, language, used):
    beside(tmp_path, *names.split())
    assert cues_of(picture(tmp_path), language=language)[0].text == f"From {used}"
    assert f"dialogue from {used}" in caplog.text


@pytest.mark.parametrize(
    ("language", "cause"), [("nl", "only in de, en"), ("12", "not a language")]
)
def test_a_language_that_is_not_there_is_refused(tmp_path, language, cause):
    beside(tmp_path, "ep.en.srt", "ep.de.srt", "ep.nl.forced.srt")
    with pytest.raises(InputError, match=cause):
        cues_of(picture(tmp_path), language=language)


def test_picture_subtitles_are_named_as_such(tmp_path, caplog):
    track = SubtitleTrack(stream_index=2, codec="pgssub", is_text=False)
    assert cues_of(replace(picture(tmp_path), subtitles=(track,))) == ()
    assert "pictures, not text" in caplog.text
    with pytest.raises(InputError, match="pictures, not text"):
        cues_of(picture(tmp_path), subtitles=tmp_path / "ep.sup")


def test_subtitles_without_speech_stop_only_a_file_alone(tmp_path, caplog):
    path = write_srt(tmp_path / "ep.srt", [(1, 2, "[birds sing]")])
    assert cues_of(picture(tmp_path)) == ()
    assert "no spoken line in ep.srt" in caplog.text
    with pytest.raises(InputError, match="no spoken line"):
        cues_alone(path)
    with pytest.raises(InputError, match=r"no spoken line.*--subtitles"):
        cues_of(picture(tmp_path), subtitles=path)


def test_an_option_must_serve_some_episode(tmp_path):
    video, alone = numbered_video(tmp_path / "a.mp4", 5), lines_at(tmp_path / "b.srt", 1)
    for idle, served, setting, option in (
        (alone, video, {"audio_track": 1}, "--audio-track"),
        (alone, video, {"allow_truncated": True}, "--allow-truncated"),
        (video, alone, {"subtitle_offset_s": 0}, "--subtitle-offset"),
    ):
        with pytest.raises(InputError, match=option):
            check_options_apply([idle], AnalysisOptions(**setting))
        check_options_apply([idle, served], AnalysisOptions(**setting))
    lines_at(tmp_path / "a.srt", 0)
    check_options_apply([video], AnalysisOptions(subtitle_offset_s=0))


def test_an_offset_that_leaves_no_line_is_refused(tmp_path):
    lines_at(tmp_path / "ep.srt", 5)
    with pytest.raises(InputError, match="no line is left"):
        cues_of(picture(tmp_path, minutes=1), subtitle_offset_s=100)


def test_a_language_is_checked_on_subtitles_alone(tmp_path, cli):
    result = cli("rank", lines_at(tmp_path / "ep.srt", 5), "--language", "xyzzy1")
    assert result.code and "is not a language" in result.err


def twenty_minutes(origin_s=0):
    starts_s = range(origin_s + 125, origin_s + 1325, 6)
    return [[start, start + 2.5, f"Line {start - origin_s}."] for start in starts_s]


@pytest.mark.parametrize("origin_s", [0, 36000])
@pytest.mark.parametrize("line", [0, 1, 100, -2, -1])
@pytest.mark.parametrize("wrong", [[0], [1], [0, 1]], ids=["start", "end", "both"])
def test_a_mistyped_time_gives_the_clean_result(tmp_path, caplog, origin_s, line, wrong):
    clean = cues_alone(write_srt(tmp_path / "ep.srt", twenty_minutes(origin_s)))
    assert clean[0].start_s == 125 and not caplog.text
    for error_s in (36000, 3600, 1800, 600, 60, -60, -600, -3600):
        typed = twenty_minutes(origin_s)
        for place in wrong:
            typed[line][place] += error_s
        # A first line that is merely early, or a last that is merely late, may well be meant.
        plausible = (line == 0 and -600 <= error_s < 0) or (line == -1 and error_s == 60)
        if min(typed[line][:2]) < 0 or (plausible and len(wrong) == 2):
            continue
        path = write_srt(tmp_path / "ep.srt", typed)
        caplog.clear()
        assert cues_alone(path) == cues_of(picture(tmp_path)) == clean, error_s
        assert caplog.text.count("seems mistyped") == 2  # The second reading is cached.


def test_a_mistyped_end_does_not_lengthen_the_episode(tmp_path, caplog):
    typed = twenty_minutes()
    clean = analyse(write_srt(tmp_path / "clean.srt", typed))
    typed[3][1] += 36000
    mended = analyse(write_srt(tmp_path / "ep.srt", typed))
    assert (mended.frames, mended.key) == (clean.frames, clean.key)
    assert "10:02:25.500 seems mistyped, and is read as 00:02:23.000 to 00:02:25.500" in caplog.text


def test_a_late_scene_and_a_line_added_out_of_turn_stay(tmp_path, caplog):
    typed = [*twenty_minutes(), [1500, 1502, "After the credits."]]
    typed.insert(150, [38, 40, "Forgotten."])
    assert cues_alone(write_srt(tmp_path / "ep.srt", typed)) == tuple(
        Cue(*c) for c in sorted(typed)
    )
    assert not caplog.text


@pytest.mark.parametrize("origin_s", [3600, 36000, 35820, 3420, 52320 - 120])
def test_subtitles_alone_last_as_long_as_their_story(tmp_path, origin_s):
    episode = analyse(write_srt(tmp_path / "ep.srt", twenty_minutes(origin_s)))
    assert len(episode.cues) == 200
    assert 1196 * 25 < episode.frames < 1322 * 25


def test_corrected_subtitles_are_read_again(tmp_path):
    assert starts(cues_alone(lines_at(tmp_path / "ep.srt", 5))) == [5]
    assert starts(cues_alone(lines_at(tmp_path / "ep.srt", 7))) == [7]


@pytest.mark.parametrize(
    ("name", "codec", "late_s"),
    [
        ("ep.mp4", "mov_text", 0),
        ("ep.mkv", "srt", 0),
        ("ep.mkv", "ass", 7),
        ("ep.mkv", "webvtt", 0),
    ],
)
def test_tracks_inside_the_video(tmp_path, caplog, name, codec, late_s):
    arguments = ["-i", numbered_video(tmp_path / "plain.mp4", 100, channels=())]
    for text in ("Sortie", "Well, <i>hello</i>\nthere.", "Hallo, Zoë."):
        arguments += ["-i", write_srt(tmp_path / f"{len(arguments)}.srt", [(1, 2.5, text)])]
    for index, language in enumerate(("dut", "eng", "dut")):
        arguments += ["-map", index + 1, f"-metadata:s:s:{index}", f"language={language}"]
    arguments += ["-map", 0, "-disposition:s:0", "forced", "-c:v", "copy", "-c:s", codec]
    ffmpeg(*arguments, "-output_ts_offset", late_s, tmp_path / name)
    source = probe(tmp_path / name)
    assert cues_of(source) == (Cue(1, 2.5, "Well, hello there."),)
    assert cues_of(source, language="nl") == (Cue(1, 2.5, "Hallo, Zoë."),)
    assert "track 3 (" in caplog.text


def test_a_closed_caption_track_is_timed_by_when_it_shows(tmp_path):
    rows = ["00:00:00:00\t9420 9470 c7ef", "00:00:02:00\t942f", "00:00:03:00\t942c"]
    rows.append("00:00:04:00\t9420")  # FFmpeg leaves the last row out of the track.
    (tmp_path / "a.scc").write_text("\n\n".join(["Scenarist_SCC V1.0", *rows, ""]))
    video = numbered_video(tmp_path / "plain.mp4", 120, channels=())
    inputs = ("-i", video, "-i", tmp_path / "a.scc")
    ffmpeg(*inputs, "-map", 0, "-map", 1, "-c", "copy", tmp_path / "ep.mov")
    (cue,) = cues_of(probe(tmp_path / "ep.mov"))
    assert (cue.text, cue.start_s, cue.end_s) == pytest.approx(("Go", 2, 3), abs=0.1)


def test_a_repeat_call_loads_no_reader_or_model(tmp_path):
    ffmpeg(
        *("-i", numbered_video(tmp_path / "plain.mp4", 50), "-i", lines_at(tmp_path / "a.srt", 1)),
        tmp_path / "ep.mkv",
    )
    script = """
import sys
from pathlib import Path
from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.analysis.transcript.subtitles import find_transcript
from cliffhanger_otio.media.probe import probe
video, file = map(Path, sys.argv[1:])
assert find_transcript(video, probe(video), AnalysisOptions())
assert find_transcript(file, None, AnalysisOptions())
heavy = {"chardet", "torch", "onnxruntime", "cliffhanger_otio.media.subtitles.embedded"}
print(len(heavy & set(sys.modules)))
"""
    command = [sys.executable, "-c", script, tmp_path / "ep.mkv", tmp_path / "a.srt"]
    assert [int(subprocess.check_output(command)) for _ in range(2)] == [2, 0]


def test_real_speech_keeps_moves_or_refuses_subtitles(shared, tmp_path):
    source = probe(shared / "media/sintel-trailer.mp4")
    sound, right = measure_sound(source), read_subtitles(shared / "media/sintel-trailer.vtt")
    assert cues_of(source, sound) == tuple(right)
    late = write_srt(tmp_path / "late.srt", [(c.start_s + 3, c.end_s + 3, c.text) for c in right])
    assert starts(cues_of(source, sound, subtitles=late)) == pytest.approx(starts(right), abs=0.3)
    other = shared / "media/steel-opening.srt"
    with pytest.raises(InputError, match="another episode"):
        cues_of(source, sound, subtitles=other)
    assert cues_of(source, sound, subtitles=other, subtitle_offset_s=0)[0].start_s == 23


def test_a_film_without_speech_takes_subtitles_as_given(shared):
    source, other = probe(shared / "media/bunny.mp4"), shared / "media/steel-opening.srt"
    assert cues_of(source, measure_sound(source), subtitles=other) == tuple(read_subtitles(other))
