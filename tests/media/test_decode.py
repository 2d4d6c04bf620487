"""Frames and sound keep their places, in every kind of file."""

from fractions import Fraction

import numpy as np
import pytest
from support.synthetic import (
    ffmpeg,
    numbered_video,
    read_number,
)
from support.video_kinds import (
    DNXHR,
    GOP,
    HEVC,
    PCM,
    PRORES,
    XDCAM,
    beeps_s,
    heard_beeps_s,
    numbers,
)

from cliffhanger_otio import InputError, Span
from cliffhanger_otio.core.spans import runs
from cliffhanger_otio.media.decode import decode
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_sound, read_stills

FRAMES = 75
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


def test_an_edit_list_hides_the_frames_before_its_start(clean, tmp_path):
    ffmpeg("-ss", "1", "-i", clean, "-c", "copy", tmp_path / "trimmed.mov")
    source = probe(tmp_path / "trimmed.mov")
    assert numbers(source) == list(range(25, 200))
    assert source.frames == 175


def test_cover_art_as_the_first_stream(clean, tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc=s=640x640", "-frames:v", 1, tmp_path / "art.png")
    path = tmp_path / "cover.mkv"
    ffmpeg("-i", tmp_path / "art.png", "-i", clean, "-map", 0, "-map", 1, "-c", "copy", path)
    assert numbers(probe(path)) == list(range(200))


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
