"""The .mp4 at full size."""

from dataclasses import replace

import av
import numpy as np
import pytest
from support.cuts import clip, cut_of, written
from support.synthetic import ffmpeg

from cliffhanger_otio.edit.cut import Delivery
from cliffhanger_otio.media.probe import probe


def posted(folder, picture, *encoding):
    ffmpeg("-f", "lavfi", "-i", picture, "-frames:v", 6, *encoding, folder / "ep.mov")
    cut = cut_of(clip(probe(folder / "ep.mov"), 0, 6))
    return written(replace(cut, delivery=Delivery(is_full_size=True)), folder / "a.mp4")


def frames_of(path, layout):
    with av.open(path) as movie:
        return np.stack([frame.to_ndarray(format=layout) for frame in movie.decode(video=0)])


def test_it_has_the_masters_size_its_tags_and_its_index_first(tmp_path):
    path = posted(tmp_path, "color=red:1440x64,setsar=4/3", "-c:v", "mjpeg")
    with av.open(path) as movie:
        frame = next(movie.decode(video=0))
    assert (frame.width, frame.height, frame.format.name) == (1920, 64, "yuv420p")
    assert {frame.colorspace, frame.color_primaries, frame.color_trc, frame.color_range} == {1}
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@pytest.mark.parametrize(
    "conversion",
    [
        "m=170m:p=170m:t=601",
        "m=709:p=709:t=709",
        "m=709:p=709:t=709:r=full",
        "m=2020_ncl:p=2020:t=2020_10",
        "m=2020_ncl:p=2020:t=smpte2084:npl=203",
    ],
)
def test_a_colour_survives_each_kind_of_source(tmp_path, conversion):
    picture = (
        f"color=0x30A050:64x36,format=gbrp,zscale=pin=709:tin=709:{conversion},format=yuv420p10"
    )
    path = posted(tmp_path, picture, "-c:v", "libx264", "-qp", 0)
    assert frames_of(path, "rgb24")[3, 18, 32].tolist() == pytest.approx([0x30, 0xA0, 0x50], abs=10)


def test_combing_goes_and_still_detail_stays(tmp_path):
    """Fine still lines at the left, and a bar that moves between fields at the right."""
    luma = "if(lt(X,32),if(eq(mod(Y,8),3),200,40),if(between(X-N*6,40,60),200,40))"
    picture = (
        f"color=s=160x64:r=50,format=yuv420p,geq=lum='{luma}':cb=128:cr=128,interlace=lowpass=0"
    )
    path = posted(tmp_path, picture, "-c:v", "libx264", "-qp", 0, "-flags", "+ildct")
    before, after = (frames_of(each, "gray").astype(int) for each in (tmp_path / "ep.mov", path))
    combing = [abs(np.diff(each[:, 8:56, 36:], axis=1)).mean() for each in (before, after)]
    assert len(after) == 6
    assert combing[1] < combing[0] / 10
    assert after[2, 11, 16] > 180
