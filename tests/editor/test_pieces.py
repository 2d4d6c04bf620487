"""The pieces that the page plays."""

import io
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from support.synthetic import numbered_video, read_number
from support.video_kinds import DNXHR, GOP, PCM

from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.editor.pieces import Pieces, piece_frames
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_sound

MPEG2 = ("-c:v", "mpeg2video", "-g", "12", "-bf", "2", "-q:v", "3", *PCM)


@pytest.mark.parametrize(
    ("name", "codec"), [("dnx.mxf", DNXHR), ("long-gop.mxf", MPEG2), ("h264.mp4", GOP)]
)
def test_pieces_hold_their_frames_in_whatever_order_they_are_asked_for(tmp_path, name, codec):
    source, pieces = probe(numbered_video(tmp_path / name, 75, codec=codec)), Pieces()
    size = piece_frames(source)
    for number in [3, 4, 6, 0, *np.random.default_rng(0).permutation(11).tolist()]:
        jpegs = map(io.BytesIO, pieces.pictures(source, number))
        shown = [read_number(np.asarray(Image.open(jpeg))) for jpeg in jpegs]
        assert shown == list(range(75))[number * size :][:size]


def test_pieces_of_sound_join_to_the_sample_at_an_ntsc_rate(tmp_path):
    path = numbered_video(tmp_path / "a.mxf", 150, rate=Fraction(30000, 1001), codec=MPEG2)
    source, pieces = probe(path), Pieces()
    parts = [np.frombuffer(pieces.sound(source, n), "<f4").reshape(2, -1) for n in range(4)]
    whole = read_sound(source, Span(0, 150))
    assert np.abs(whole).max() > 0.3
    np.testing.assert_array_equal(np.hstack(parts), whole)
