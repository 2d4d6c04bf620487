"""One contract for every kind of file: the right frames, and the sound in the right place."""

import socket
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from support.synthetic import (
    H264,
    ffmpeg,
    numbered_pictures,
    numbered_video,
    read_number,
    write_video,
)

from cliffhanger_otio import InputError, Span
from cliffhanger_otio.core.spans import runs
from cliffhanger_otio.media.decode import SAMPLE_RATE, Picture, decode, decode_sound
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.scaling import Scaler
from cliffhanger_otio.media.seek import read_sound, read_stills

pytestmark = pytest.mark.filterwarnings("error::DeprecationWarning:cliffhanger_otio.media")

FRAMES = 75
PCM = ("-c:a", "pcm_s24le")
GOP = (*H264, "-g", "20")
DNXHR = ("-c:v", "dnxhd", "-profile:v", "dnxhr_lb", "-pix_fmt", "yuv422p", "-s", "384x216", *PCM)
PRORES = ("-c:v", "prores", "-pix_fmt", "yuv422p10le", "-profile:v", "0", *PCM)
XDCAM = (
    *("-s", "1920x1080", "-vf", "setfield=tff", "-flags", "+ildct+ilme", "-c:v", "mpeg2video"),
    *("-pix_fmt", "yuv422p", "-b:v", "50M", "-g", "12", "-bf", "2", *PCM),
)
HEVC = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "keyint=20:log-level=none")
KINDS = {
    "prores.mov": {"codec": PRORES, "rate": "24000/1001", "timecode": "01:00:00:00"},
    "prores.mxf": {"codec": PRORES, "timecode": "10:00:00:00"},
    "dnxhr.mov": {"codec": DNXHR, "channels": (6,)},
    "dnxhr.mxf": {"codec": DNXHR, "rate": "30000/1001", "timecode": "00:59:58;00"},
    "xdcam.mxf": {"codec": XDCAM, "channels": (1,) * 8, "timecode": "10:00:00:00"},
    "open-gop-10-bit.mp4": {"codec": (*HEVC, "-pix_fmt", "yuv420p10le")},
    "50.mp4": {"codec": GOP, "rate": 50, "timecode": "01:00:00:30"},
    "59.94.mov": {"codec": GOP, "rate": "60000/1001", "timecode": "01:00:00;00"},
    "late.ts": {"codec": GOP, "extra": ("-output_ts_offset", "5000")},
    "wraps.ts": {"codec": GOP, "extra": ("-output_ts_offset", "95441")},
    "program.mpg": {"codec": ("-c:v", "mpeg2video", "-q:v", "2", "-bf", "2")},
    "milliseconds.mkv": {"codec": (*GOP, *PCM), "rate": "24000/1001", "timecode": "01:00:00:00"},
    "no-timestamps.avi": {"codec": (*GOP, *PCM)},
    "palette.mov": {"codec": ("-c:v", "png", "-pix_fmt", "pal8", *PCM)},
    "ycgco.mp4": {"codec": (*GOP, "-bsf:v", "h264_metadata=matrix_coefficients=8")},
    "sixteen-channels.mov": {"codec": (*GOP, *PCM), "channels": (16,)},
}


def numbers(source):
    scale = Scaler(source, (192, 108))
    return [read_number(scale(item.full)) for item in decode(source, sound=False)]


def beeps_s(samples, rate):
    loud = np.flatnonzero(np.abs(samples) > 0.1)
    return loud[np.diff(loud, prepend=-rate) > rate // 4] / rate


def heard_beeps_s(source):
    return beeps_s(np.concatenate(list(decode_sound(source))), SAMPLE_RATE)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    path = tmp_path_factory.mktemp("media") / "clean.mov"
    return numbered_video(path, 200, codec=(*GOP, *PCM))


@pytest.mark.parametrize("name", KINDS)
def test_frames_sound_and_timecode(tmp_path, name):
    settings = KINDS[name]
    source = probe(numbered_video(tmp_path / name, FRAMES, **settings))
    assert source.rate == Fraction(settings.get("rate", 25))
    assert source.clock.timecode(0) == settings.get("timecode", "00:00:00:00")
    assert [track.channels for track in source.audio] == list(settings.get("channels", (2,)))
    assert source.field_order == ("upper" if "xdcam" in name else "progressive")
    assert numbers(source) == list(range(FRAMES))
    sought = [74, 19, 20, 0, 58, 39]
    assert [read_number(np.asarray(still)) for still in read_stills(source, sought)] == sought
    beep_s = heard_beeps_s(source)
    assert beep_s[np.argmin(abs(beep_s - 1))] == pytest.approx(1, abs=0.03)
    played = read_sound(source, Span(15, FRAMES))
    assert beeps_s(played[0], 48000)[0] == pytest.approx(1 - 15 / source.rate, abs=0.03)


@pytest.mark.parametrize("delay_s", [0.4, -0.4])
@pytest.mark.parametrize("suffix", [".mkv", ".mov"])
def test_sound_that_starts_before_or_after_the_picture(clean, tmp_path, delay_s, suffix):
    path = tmp_path / f"offset{suffix}"
    inputs = (
        "-itsoffset",
        max(0, -delay_s),
        "-i",
        clean,
        "-itsoffset",
        max(0, delay_s),
        "-i",
        clean,
    )
    ffmpeg(*inputs, "-map", "0:v", "-map", "1:a", "-c", "copy", path)
    source = probe(path)
    assert numbers(source) == list(range(200))
    assert heard_beeps_s(source)[:2] == pytest.approx(np.arange(2) + delay_s % 1, abs=0.005)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_a_variable_rate_maps_by_timestamp(clean, tmp_path, suffix):
    path = tmp_path / f"variable{suffix}"
    thinned = r"select=not(between(n\,50\,99)*mod(n\,25))"
    ffmpeg("-i", clean, "-vf", thinned, "-fps_mode", "vfr", *GOP, path)
    source = probe(path)
    assert source.rate == 25
    assert numbers(source) == [n - n % 25 if 50 <= n < 100 else n for n in range(200)]
    assert not any(item.damaged for item in decode(source, sound=False))


@pytest.mark.parametrize(
    ("name", "rate", "codec"),
    [
        ("a.dv", "25", ("-s", "720x576", "-pix_fmt", "yuv420p")),
        ("a.dv", "30000/1001", ("-s", "720x480", "-pix_fmt", "yuv411p")),
        ("a.h264", "24000/1001", H264),
        ("a.h264", "30000/1001", (*H264, "-flags", "+ildct")),
        ("a.h264", "50", H264),
        ("a.hevc", "24", (*HEVC, "-pix_fmt", "yuv420p")),
        ("a.m2v", "24000/1001", ("-q:v", 2, "-bf", 2)),
        ("a.m2v", "60000/1001", ("-q:v", 2)),
    ],
)
def test_a_bare_stream_runs_at_the_rate_that_it_states(tmp_path, name, rate, codec):
    source = probe(numbered_video(tmp_path / name, 30, rate=rate, codec=codec, channels=()))
    assert source.rate == Fraction(rate)
    assert type(source.rate) is type(source.first_picture_s) is Fraction
    assert numbers(source) == list(range(30))


def test_a_bare_stream_that_states_no_rate_says_so(tmp_path, caplog):
    untimed = (*HEVC[:-1], "log-level=none:vui-timing-info=0", "-pix_fmt", "yuv420p")
    assert probe(numbered_video(tmp_path / "a.hevc", 5, codec=untimed, channels=())).rate == 25
    assert "states no frame rate" in caplog.text


@pytest.mark.parametrize(("flag", "order"), [("tff", "upper"), ("bff", "lower")])
@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mxf", ("-c:v", "mpeg2video")),
        ("a.mov", PRORES),
        ("a.mov", ("-c:v", "v210")),
        ("a.mkv", H264),
        ("a.h264", H264),
    ],
)
def test_field_order_is_that_of_the_pictures(tmp_path, name, codec, flag, order):
    fields = ("-vf", f"setfield={flag}", "-flags", "+ildct+ilme")
    path = numbered_video(tmp_path / name, 3, codec=codec, channels=(), extra=fields)
    assert probe(path).field_order == order


def test_tags_that_are_not_utf_8_become_text(tmp_path):
    tags = ("-metadata", "reel_name=caf\udce91", "-metadata:s:a:0", "title=caf\udce92")
    tags += ("-metadata:s:a:0", "language=f\udce93")
    numbered_video(tmp_path / "a.mkv", 5, extra=tags)
    source = probe(tmp_path / "a.mkv", language="fr")
    texts = source.reel, source.audio[0].title, source.audio[0].language
    assert texts == ("caf\ufffd1", "caf\ufffd2", "f\ufffd3")


def test_an_edit_list_hides_the_frames_before_its_start(clean, tmp_path):
    ffmpeg("-ss", "1", "-i", clean, "-c", "copy", tmp_path / "trimmed.mov")
    source = probe(tmp_path / "trimmed.mov")
    assert numbers(source) == list(range(25, 200))
    assert source.frames == 175


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotated_picture_comes_out_upright(tmp_path, turns):
    lying = (np.rot90(picture, -turns) for picture in numbered_pictures(10))
    write_video(tmp_path / "lying.mp4", lying)
    path = tmp_path / "turned.mp4"
    ffmpeg("-display_rotation", 90 * turns, "-i", tmp_path / "lying.mp4", "-c", "copy", path)
    source = probe(path)
    assert source.display_size == (192, 108)
    assert numbers(source) == list(range(10))


def test_anamorphic_stills_have_square_pixels(tmp_path):
    source = probe(
        numbered_video(tmp_path / "a.mov", 5, size=(144, 108), extra=("-aspect", "16:9"))
    )
    assert next(read_stills(source, [3])).size == (192, 108)


@pytest.mark.parametrize("transfer", ["smpte2084", "arib-std-b67"])
def test_hdr_is_seen_much_as_its_standard_version(clean, tmp_path, transfer):
    to_hdr = f"zscale=tin=bt709:pin=bt709:min=bt470bg:t={transfer}:p=bt2020:m=bt2020nc:npl=203"
    path = tmp_path / "hdr.mp4"
    ffmpeg("-i", clean, "-frames:v", 3, "-vf", to_hdr, *HEVC, "-pix_fmt", "yuv420p10le", path)
    standard, hdr = (np.asarray(next(read_stills(probe(p), [1])), float) for p in (clean, path))
    assert np.abs(hdr - standard).mean() < 8


def test_cover_art_as_the_first_stream(clean, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=640x640", "-frames:v", 1, tmp_path / "art.png")
    path = tmp_path / "cover.mkv"
    ffmpeg("-i", tmp_path / "art.png", "-i", clean, "-map", 0, "-map", 1, "-c", "copy", path)
    assert numbers(probe(path)) == list(range(200))


def test_the_timecode_sample_counts_where_there_is_no_tag(tmp_path):
    path = numbered_video(tmp_path / "camera.mov", 5, timecode="10:00:00:05")
    content = bytearray(path.read_bytes())
    entry = content.rindex(b"tmcd")
    content[entry + 20 : entry + 29] = bytes(9)  # FFmpeg makes no tag without the track's rate.
    path.write_bytes(content)
    assert probe(path).clock.timecode(0) == "10:00:00:05"


@pytest.mark.parametrize("suffix", [".mov", ".mkv", ".mxf", ".avi"])
def test_truncation_is_refused_unless_allowed(clean, tmp_path, suffix):
    path = tmp_path / f"cut{suffix}"
    index_first = ("-movflags", "faststart") if suffix == ".mov" else ()
    ffmpeg("-i", clean, "-c:v", "mpeg2video", "-q:v", 2, *PCM, *index_first, path)
    assert probe(path).frames == pytest.approx(200, abs=1)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"truncated.*--allow-truncated"):
        probe(path)
    source = probe(path, allow_truncated=True)
    assert read_number(np.asarray(next(read_stills(source, [70])))) == 70
    found = numbers(source)
    assert 80 < len(found) < 120
    assert found[:80] == list(range(80))


@pytest.mark.parametrize("suffix", [".mp4", ".ts", ".mkv"])
def test_damage_is_marked_and_moves_no_frame(clean, tmp_path, suffix):
    path = tmp_path / f"damaged{suffix}"
    ffmpeg("-i", clean, "-an", "-c", "copy", path)
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 1500] = np.random.default_rng(0).bytes(1500)
    path.write_bytes(content)
    source = probe(path)
    damaged = np.array([item.damaged for item in decode(source)])
    assert len(damaged) == 200
    assert 0 < sum(span.frames for span in runs(damaged)) < 90
    assert (np.array(numbers(source)) == np.arange(200))[~damaged].all()


def test_joined_transport_streams_are_refused(clean, tmp_path):
    path = tmp_path / "joined.ts"
    ffmpeg("-i", clean, "-an", "-c", "copy", path)
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(InputError, match="timestamps jump"):
        numbers(probe(path))


def test_tags_rule_out_commentary_and_other_languages(tmp_path):
    tags = ("-metadata:s:a:0", "title=Commentary", "-metadata:s:a:1", "language=eng")
    tags += ("-metadata:s:a:2", "language=dut")
    path = numbered_video(tmp_path / "tracks.mkv", 5, channels=(2, 2, 2), extra=tags)
    assert probe(path).dialogue_tracks == (1,)
    assert probe(path, language="nl").dialogue_tracks == (2,)
    assert probe(path, audio_track=1).dialogue_tracks == (0,)
    with pytest.raises(InputError, match=r"no sound track 4\. Choose from 1 to 3"):
        probe(path, audio_track=4)


@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{url}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile '{url}'\n",
        "ffconcat version 1.0\nfile clean.mov\n",
    ],
)
@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
def test_a_playlist_opens_nothing(clean, playlist, name):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        path = clean.with_name(name)
        path.write_text(playlist.format(url=f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"))
        with pytest.raises(InputError, match="not a video file"):
            probe(path)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids such names")
@pytest.mark.parametrize("name", ["concat:a|b.mov", "-i.mov", "pipe:0", "100%d.mov"])
def test_a_name_is_only_a_name(clean, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(clean.read_bytes())
    assert sum(isinstance(item, Picture) for item in decode(probe(name))) == 200


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with ulimit")
@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        (("color=s=64x64:r=1/3600:d=50000",), "over the limit of 12"),
        (("color=s=8400x4400:d=0.04",), "limit of 8192x4352"),
    ],
)
def test_limits_are_refused_under_a_cap(tmp_path, recipe, message):
    path = tmp_path / "huge.mkv"
    ffmpeg("-f", "lavfi", "-i", *recipe, *H264, path)
    capped = ["sh", "-c", 'ulimit -d 1000000; ulimit -t 10; exec "$@"', "-", sys.executable]
    done = subprocess.run([*capped, "-m", "cliffhanger_otio", "rank", path], capture_output=True)
    assert done.returncode == 1
    assert message in done.stderr.decode()
