"""What a file's headers are taken to say."""

import subprocess
import sys
from fractions import Fraction

import pytest
from support.synthetic import (
    H264,
    ffmpeg,
    numbered_video,
)
from support.video_kinds import HEVC, PRORES, numbers

from cliffhanger_otio import InputError
from cliffhanger_otio.media.probe import probe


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


def test_the_timecode_sample_counts_where_there_is_no_tag(tmp_path):
    path = numbered_video(tmp_path / "camera.mov", 5, timecode="10:00:00:05")
    content = bytearray(path.read_bytes())
    entry = content.rindex(b"tmcd")
    content[entry + 20 : entry + 29] = bytes(9)  # FFmpeg makes no tag without the track's rate.
    path.write_bytes(content)
    assert probe(path).clock.timecode(0) == "10:00:00:05"


def test_tags_rule_out_commentary_and_other_languages(tmp_path):
    tags = ("-metadata:s:a:0", "title=Commentary", "-metadata:s:a:1", "language=eng")
    tags += ("-metadata:s:a:2", "language=dut")
    path = numbered_video(tmp_path / "tracks.mkv", 5, channels=(2, 2, 2), extra=tags)
    assert probe(path).dialogue_tracks == (1,)
    assert probe(path, language="nl").dialogue_tracks == (2,)
    assert probe(path, audio_track=1).dialogue_tracks == (0,)
    with pytest.raises(InputError, match=r"no sound track 4\. Choose from 1 to 3"):
        probe(path, audio_track=4)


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
