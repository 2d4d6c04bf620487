"""Small pictures share the packs of a program stream, and the timestamps that go with them."""

import numpy as np
import pytest
from support.synthetic import H264, ffmpeg, numbered_video, read_number
from support.video_kinds import heard_beeps_s, numbers

from cliffhanger_otio import InputError
from cliffhanger_otio.media import seek
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_stills

FRAMES, PACK_BYTES = 240, 2048
SMALL_H264 = (*H264, "-g", "25")
MPEG2 = ("-c:v", "mpeg2video", "-bf", "2")
LARGE_MPEG2 = (*MPEG2, "-q:v", "2", "-s", "720x576")
KINDS = {
    "h264": {"codec": SMALL_H264},
    "h264 without B-frames": {"codec": (*SMALL_H264, "-bf", "0")},
    "h264 of mixed sizes": {"codec": (*SMALL_H264, "-crf", "6"), "rate": "24000/1001"},
    "mpeg2": {"codec": (*MPEG2, "-q:v", "25")},
    "mpeg2 for DVD": {"codec": (*MPEG2, "-q:v", "4", "-g", "3", "-f", "vob"), "rate": "30000/1001"},
    "mpeg2 of large pictures": {"codec": LARGE_MPEG2},
}


def sought_numbers(source, frames):
    return [read_number(np.asarray(still)) for still in read_stills(source, frames)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_frame_has_its_number(tmp_path, kind):
    source = probe(numbered_video(tmp_path / "ep.mpg", FRAMES, **KINDS[kind]))
    assert numbers(source) == list(range(FRAMES))
    frames = list(range(FRAMES - 1, 0, -21))
    assert sought_numbers(source, frames) == frames
    assert heard_beeps_s(source)[1] == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("kind", ["h264 of mixed sizes", "mpeg2 of large pictures"])
def test_a_stream_that_was_cut_counts_from_its_first_whole_picture(tmp_path, kind):
    path = numbered_video(tmp_path / "ep.mpg", 120, **KINDS[kind])
    path.write_bytes(path.read_bytes()[21 * PACK_BYTES :])
    source = probe(path)
    found = numbers(source)
    assert found == list(range(found[0], 120))
    assert sought_numbers(source, [60, 30, 0]) == [found[60], found[30], found[0]]


def test_large_pictures_are_sought_without_reading_from_the_top(tmp_path, monkeypatch):
    source, starts = probe(numbered_video(tmp_path / "ep.mpg", 150, codec=LARGE_MPEG2)), []

    class Watching(seek.PictureDecoder):
        def __init__(self, *arguments, from_the_top):
            starts.append(from_the_top)
            super().__init__(*arguments, from_the_top=from_the_top)

    monkeypatch.setattr(seek, "PictureDecoder", Watching)
    assert sought_numbers(source, [140]) == [140]
    assert not any(starts)


def test_a_gap_among_small_pictures_is_refused(clean, tmp_path):
    path = tmp_path / "gap.mpg"
    with_gap = ("-vf", "select='not(between(n,30,34))'", "-fps_mode", "passthrough")
    ffmpeg("-i", clean, "-an", *with_gap, *SMALL_H264, "-crf", "30", path)
    with pytest.raises(InputError, match=r"program stream has too few timestamps.*MOV or MP4"):
        numbers(probe(path))


def test_joined_streams_are_refused(clean, tmp_path):
    path = tmp_path / "joined.mpg"
    ffmpeg("-i", clean, "-an", *MPEG2, "-q:v", "2", path)
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(InputError, match="timestamps jump"):
        numbers(probe(path))
