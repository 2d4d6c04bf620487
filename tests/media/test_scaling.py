"""Pictures come out upright, square and in standard range."""

import numpy as np
import pytest
from support.synthetic import (
    ffmpeg,
    numbered_pictures,
    numbered_video,
    write_video,
)
from support.video_kinds import HEVC, numbers

from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_stills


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
