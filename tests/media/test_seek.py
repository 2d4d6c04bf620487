"""Chosen frames are the decoding pass's own, whatever is passed over on the way to them."""

import numpy as np
import pytest
from support.synthetic import ffmpeg, numbered_video
from support.video_kinds import HEVC

from cliffhanger_otio import InputError
from cliffhanger_otio.media import seek
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_stills

X264 = ("-c:v", "libx264", "-pix_fmt", "yuv420p", "-bf", "3", "-b_strategy", "0", "-g", "40")
OPEN_GOP = (*X264, "-x264-params", "open-gop=1:scenecut=0")
MPEG2 = ("-c:v", "mpeg2video", "-q:v", "2", "-bf", "2", "-g", "15")
KINDS = {
    "pyramid.mp4": {"codec": X264},
    "open-gop.ts": {"codec": OPEN_GOP},
    "milliseconds.mkv": {"codec": OPEN_GOP, "rate": "24000/1001"},
    "stored-order.avi": {"codec": X264},
    "some-timestamps.mpg": {"codec": MPEG2},
    "long-gop.mxf": {"codec": MPEG2},
    "hevc.mp4": {"codec": (*HEVC, "-pix_fmt", "yuv420p")},
}


def assert_exact(source):
    frames = range(85)
    whole = [np.asarray(still) for still in read_stills(source, frames)]
    patterns = [frames[start::5] for start in range(5)]
    for sought in (*patterns, [*frames[::-9], 37, 37, 38, 39, 40, 41]):
        for frame, still in zip(sought, read_stills(source, sought), strict=True):
            assert np.array_equal(still, whole[frame]), frame


@pytest.mark.parametrize("name", KINDS)
def test_scattered_frames_have_the_pixels_of_an_unbroken_read(tmp_path, name):
    assert_exact(probe(numbered_video(tmp_path / name, 90, channels=(), **KINDS[name])))


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_a_picture_that_stays_up_is_not_passed_over(tmp_path, suffix):
    steady, path = numbered_video(tmp_path / "steady.mp4", 90), tmp_path / f"varying{suffix}"
    with_gaps = ("-vf", "select='lt(mod(n,13),10)'", "-fps_mode", "passthrough")
    ffmpeg("-i", steady, "-an", *with_gaps, *X264, path)
    assert_exact(probe(path))


def test_a_run_up_decodes_only_what_is_predicted_from(tmp_path, monkeypatch):
    source, decoded = probe(numbered_video(tmp_path / "ep.mp4", 40, codec=X264)), []

    class Counting(seek.PictureDecoder):
        def feed(self, packet):
            for held in super().feed(packet):
                decoded.append(held.span.start)
                yield held

    monkeypatch.setattr(seek, "PictureDecoder", Counting)
    next(read_stills(source, [35]))
    assert decoded == [*range(0, 35, 2), 35]


def test_a_frame_past_the_end_is_refused(tmp_path):
    source = probe(numbered_video(tmp_path / "ep.mp4", 20, codec=X264))
    with pytest.raises(InputError, match="ends before 00:00:01:00"):
        list(read_stills(source, [19, 25]))


@pytest.mark.parametrize("name", ["pyramid.mp4", "open-gop.ts", "hevc.mp4"])
def test_decoding_stops_soon_after_the_last_wanted_frame(tmp_path, monkeypatch, name):
    source, sizes = probe(numbered_video(tmp_path / name, 40, **KINDS[name])), []

    class Counting(seek.PictureDecoder):
        def feed(self, packet):
            sizes.append(packet.size)
            return super().feed(packet)

    monkeypatch.setattr(seek, "PictureDecoder", Counting)
    assert len(list(read_stills(source, range(9)))) == 9
    assert len(sizes) <= 12 and sizes[-1] == 0
