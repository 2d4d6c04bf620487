import subprocess
import sys
import threading
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from support.cuts import FILM, NTSC, clip, cut_of, written
from support.playback import PCM, beep_starts_s, pictures_of, sound_of
from support.synthetic import ffmpeg, numbered_video, numbers_in, read_number, write_video

from cliffhanger_otio.core.errors import InputError
from cliffhanger_otio.edit.cut import Delivery, Format
from cliffhanger_otio.export import write
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.seek import read_stills


@pytest.mark.parametrize("rate", [FILM, Fraction(25), NTSC])
def test_the_preview_has_exactly_the_cuts_frames_with_sound_in_step(tmp_path, rate):
    episode = probe(numbered_video(tmp_path / "ep.mov", 150, rate=rate, extra=PCM))
    spans = [(110, 131), (7, 38), (65, 100)]
    cut = cut_of(*(clip(episode, *span) for span in spans), runners_up=(clip(episode, 0, 5),))
    path = written(cut, tmp_path / "cut.MP4")
    assert numbers_in(path) == [number for span in spans for number in range(*span)]
    beeps_s = [
        float((placed.record.start - placed.clip.span.start) / rate + second)
        for placed in cut.track
        for second in range(7)
        if placed.clip.span.start <= second * rate < placed.clip.span.end
    ]
    assert beep_starts_s(path) == pytest.approx(beeps_s, abs=0.002)
    with av.open(path) as movie:
        assert movie.streams.video[0].average_rate == rate
        lengths_s = [float(stream.duration * stream.time_base) for stream in movie.streams]
    assert lengths_s == pytest.approx([float(87 / rate)] * 2, abs=0.002)


def test_sound_fades_at_each_cut_and_is_unbroken_through_a_long_clip(tmp_path):
    picture, tone = "testsrc=s=64x36:r=30000/1001:d=25", "aevalsrc=0.5*sin(2*PI*443*t):s=48000:d=25"
    ffmpeg("-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", tone, *PCM, tmp_path / "tone.mov")
    episode = probe(tmp_path / "tone.mov")
    sound = sound_of(
        written(cut_of(clip(episode, 1, 701), clip(episode, 0, 30)), tmp_path / "c.mp4")
    )
    join, level = 700 * 8008 // 5, np.abs(sound[5000:9000]).max()
    assert level > 0.3
    assert np.abs(sound[join - 48 : join + 48]).max() < level / 8
    steady = np.arange(2400, join - 2400)
    expected = level * np.sin(2 * np.pi * 443 * (steady / 48000 + 1001 / 30000))
    assert np.abs(sound[steady] - expected).max() < level / 8


def test_other_rates_and_shapes_keep_their_speed_and_get_black_bars(tmp_path):
    wide = probe(numbered_video(tmp_path / "wide.mp4", 20))
    square = probe(numbered_video(tmp_path / "sq.mp4", 40, size=(96, 96), rate=50, channels=()))
    scope = probe(
        numbered_video(tmp_path / "scope.mp4", 20, size=(192, 72), rate=15, channels=(6,))
    )
    cut = cut_of(clip(wide, 5, 7), clip(square, 11, 19), clip(scope, 2, 5))
    pictures = pictures_of(written(cut, tmp_path / "cut.mp4"), (192, 108))
    assert [read_number(picture) for picture in pictures[:2]] == [5, 6]
    assert [read_number(picture[:, 42:150]) for picture in pictures[2:6]] == [11, 13, 15, 17]
    assert [read_number(picture[18:90]) for picture in pictures[6:]] == [2, 2, 3, 3, 4]
    assert pictures[2:6, :, :38].mean() < 2 and pictures[2:6, :, 154:].mean() < 2
    assert pictures[6:, :14].mean() < 2 and pictures[6:, 94:].mean() < 2


def test_colours_are_kept_and_a_large_picture_is_made_smaller(tmp_path):
    orange = np.full((2, 1080, 1920, 3), (220, 110, 30), np.uint8)
    bt709 = ("-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709")
    episode = probe(write_video(tmp_path / "hd.mp4", orange, extra=bt709))
    pictures = pictures_of(written(cut_of(clip(episode, 0, 2)), tmp_path / "cut.mp4"), (1280, 720))
    assert len(pictures) == 2
    assert pictures.mean(axis=(0, 1, 2)) == pytest.approx([220, 110, 30], abs=5)


def test_a_shrunken_preview_is_close_to_its_source_in_every_frame(tmp_path):
    x264 = ("-c:v", "libx264", "-preset", "superfast", "-b_strategy", "0", "-pix_fmt", "yuv420p")
    episode = probe(numbered_video(tmp_path / "hd.mp4", 16, size=(1920, 1080), codec=x264))
    path = written(cut_of(clip(episode, 5, 14)), tmp_path / "cut.mp4")
    assert numbers_in(path) == list(range(5, 14))
    errors = pictures_of(path, (1280, 720)) - np.stack(
        list(read_stills(episode, range(5, 14), (1280, 720))), dtype=np.int16
    )
    assert np.abs(errors).mean(axis=(1, 2, 3)).max() < 3


@pytest.mark.parametrize(
    "finish",
    [
        {"delivery": Delivery(loudness_lufs=-23)},
        {"delivery": Delivery(burns_in_captions=True)},
        {"format": Format(rate=Fraction(25), width=192, height=108, aspect="16:9")},
    ],
)
def test_only_a_plain_preview_is_encoded_in_haste(tmp_path, finish):
    cut = cut_of(clip(probe(numbered_video(tmp_path / "ep.mp4", 50)), 0, 50))
    assert b"rc=cqp" in written(cut, tmp_path / "plain.mp4").read_bytes()
    assert b"crf=21.0" in written(replace(cut, **finish), tmp_path / "finished.mp4").read_bytes()


def test_an_odd_sized_picture_and_a_name_like_a_url_are_written(tmp_path, monkeypatch):
    odd = numbered_video(tmp_path / "odd.mov", 5, size=(191, 107), codec=("-c:v", "png"))
    (tmp_path / "pipe:1").mkdir()
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "pipe:1/-cut.mp4"
    write(cut_of(clip(probe(odd), 1, 4)), path.relative_to(tmp_path))
    assert numbers_in(path) == [1, 2, 3]


def test_a_failure_part_way_leaves_the_old_file_and_nothing_else(tmp_path):
    first, gone = (probe(numbered_video(tmp_path / name, 10)) for name in ("a.mp4", "b.mp4"))
    gone.path.unlink()
    (tmp_path / "cut.mp4").write_text("old")
    threads = threading.active_count()
    with pytest.raises(InputError, match=r"b\.mp4"):
        write(cut_of(clip(first, 0, 10), clip(gone, 0, 10)), tmp_path / "cut.mp4")
    assert (tmp_path / "cut.mp4").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mp4", "cut.mp4"]
    assert threading.active_count() == threads


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_disk_that_fills_is_one_named_error(tmp_path):
    program = (
        "import resource, sys\n"
        "from pathlib import Path\n"
        "from cliffhanger_otio import OutputError, Span, export\n"
        "from cliffhanger_otio.edit.cut import Clip, Cut\n"
        "from cliffhanger_otio.export.render import movie\n"
        "from cliffhanger_otio.media.probe import probe\n"
        "clip = Clip(source=probe(Path('ep.mp4').absolute()), span=Span(0, 60))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
        "try:\n"
        "    export.write(Cut(name='', clips=(clip,)), Path('cut.mp4'))\n"
        "except OutputError as error:\n"
        "    print(error)\n"
    )
    numbered_video(tmp_path / "ep.mp4", 60)
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert said.startswith("cut.mp4: cannot be written (File too large)")
    assert [path.name for path in tmp_path.iterdir()] == ["ep.mp4"]
