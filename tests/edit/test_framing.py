"""--aspect and --frame."""

import importlib.util
import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from support.commands import RAW, short_episode
from support.synthetic import ffmpeg, write_video

from cliffhanger_otio.analysis.picture import sightings
from cliffhanger_otio.analysis.picture.sightings import FACE, Sightings
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.edit.cut import Clip, Cover, Crop, Cut
from cliffhanger_otio.edit.framing import Reframing
from cliffhanger_otio.edit.framing.camera import Viewport, takes
from cliffhanger_otio.export import write
from cliffhanger_otio.export.saved_cut.restoring import restore
from cliffhanger_otio.media.probe import probe

UPRIGHT = Viewport.inside(Crop(0, 0, 1, 1), 81 / 256)


def ball(places, size=(192, 108), shade=110):
    """A red ball on a textured ground, at each of these shares across the picture."""
    width, height = size
    ground = np.random.default_rng(0).normal(shade, 4, (height, width, 1)).clip(0).repeat(3, 2)
    rows, columns = np.indices((height, width))
    for place in places:
        picture = ground.astype(np.uint8)
        picture[np.hypot(columns - place * width, rows - height / 2) < 9] = 230, 30, 30
        yield picture


def barred(pictures, rows=(0, 0), columns=(0, 0)):
    return (np.pad(picture, (rows, columns, (0, 0))) for picture in pictures)


def video(folder, pictures):
    return write_video(folder / "ball.mov", pictures, codec=RAW, channels=())


def reframed(path, aspect="9:16", shots=(0,), span=None):
    source = probe(path)
    cut = Cut(name="Ball", clips=(Clip(source=source, span=span or Span(0, source.frames)),))
    return Reframing(aspect).apply(cut, lambda _: np.array(shots))


def centres(clip):
    return [crop.left + crop.width / 2 for crop in map(clip.framing.at, range(*clip.span))]


def rendered(cut, folder):
    write(cut, folder / "out.mp4")
    with av.open(folder / "out.mp4") as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


def seen(*people, samples=30):
    """Each person is a place across the picture, a size, and how far their lips move."""
    frames, nothing = np.arange(samples) * 5, np.zeros((samples, 48), np.float32)
    faces = [
        (frame, (x, 0.3), (size, size * 16 / 9), 0.9, lips)
        for person in people
        for frame, x, size, lips in np.broadcast(frames, *person)
    ]
    return Sightings(frames, np.array(faces, FACE), (nothing, nothing), (nothing, nothing))


def followed(*people, view=UPRIGHT, is_spoken=True):
    return takes(seen(*people), view, np.full(30, is_spoken))


def test_the_frame_holds_still_while_a_head_sways():
    (take,) = followed((0.7 + 0.06 * np.sin(np.arange(30)), 0.12, np.nan))
    assert np.ptp(take) == 0
    assert take[0] == pytest.approx(0.7, abs=0.02)


def test_it_follows_a_walk_smoothly_and_rests_at_both_ends():
    walk = np.interp(np.arange(30), [8, 20], [0.2, 0.8])
    (take,) = followed((walk, 0.1, np.nan))
    assert abs(take - walk).max() < (UPRIGHT.length - 0.1) / 2
    assert np.ptp(take[:5]) == np.ptp(take[-5:]) == 0
    assert np.diff(take).min() >= 0
    assert abs(np.diff(take, 2)).max() < 0.02


def test_the_speaker_is_chosen_over_a_larger_listener_but_only_during_speech():
    people = (0.2, 0.15, 0.001), (0.8, 0.1, 0.03)
    assert followed(*people)[0] == pytest.approx(0.8, abs=0.02)
    assert followed(*people, is_spoken=False)[0] == pytest.approx(0.2, abs=0.02)


def test_it_cuts_to_an_answer_but_not_to_an_interjection():
    at = np.arange(30)
    first, second = followed((0.2, 0.1, 0.03 * (at < 15)), (0.8, 0.1, 0.03 * (at >= 15)))
    assert (len(first), np.ptp(first), np.ptp(second)) == (15, 0, 0)
    assert (first[0], second[0]) == pytest.approx((0.2, 0.8), abs=0.02)
    brief = abs(at - 15) <= 1
    assert len(followed((0.2, 0.1, 0.03 * ~brief), (0.8, 0.1, 0.03 * brief))) == 1


def test_it_does_not_stay_on_the_place_that_someone_has_left():
    sighted = seen((0.2, 0.1, np.nan))
    salient = np.zeros((30, 48), np.float32)
    salient[:10, 8:12] = salient[10:, 32:36] = 10
    left = replace(sighted, faces=sighted.faces[:10], salience=(salient, salient))
    (take,) = takes(left, UPRIGHT, np.full(30, True))
    assert (take[0], take[-1]) == pytest.approx((0.2, 0.7), abs=0.04)


def test_a_square_keeps_both_of_two_people_who_fit():
    square = Viewport.inside(Crop(0, 0, 1, 1), 9 / 16)
    (take,) = followed((0.35, 0.1, 0.03), (0.62, 0.1, 0), view=square)
    assert take[0] - square.length / 2 < 0.3
    assert take[0] + square.length / 2 > 0.665


def test_each_shot_is_framed_alone_and_changes_on_its_first_frame(tmp_path):
    path = video(tmp_path, ball([0.25] * 13 + [0.75] * 2 + [0.4] * 15))
    (clip,) = reframed(path, shots=(0, 13, 15), span=Span(3, 29)).clips
    assert centres(clip) == pytest.approx([0.25] * 10 + [0.75] * 2 + [0.4] * 14, abs=0.04)
    assert len(clip.framing.keys) == 3


def test_with_no_face_it_follows_what_moves(tmp_path):
    places = np.interp(np.arange(75), [15, 60], [0.2, 0.8])
    (clip,) = reframed(video(tmp_path, ball(places))).clips
    assert abs(centres(clip) - places).max() < 0.11
    assert max(abs(b - a) for a, b in pairwise(centres(clip))) < 0.02


@pytest.mark.parametrize(
    ("aspect", "size", "bars"),
    [
        ("9:16", (192, 80), {"rows": (14, 14)}),
        ("4:5", (192, 102), {"rows": (6, 0)}),
        ("1:1", (144, 108), {"columns": (24, 24)}),
        ("1:1", (60, 108), {"columns": (66, 66)}),
    ],
)
def test_no_bar_is_left_in_the_render(tmp_path, aspect, size, bars):
    cut = reframed(video(tmp_path, barred(ball([0.2] * 5, size), **bars)), aspect)
    assert rendered(cut, tmp_path).max(axis=3).min() > 60


def test_a_dark_scene_is_not_taken_for_bars_but_has_those_of_its_episode(tmp_path):
    lit, dark = list(ball([0.3] * 20, (192, 80))), list(ball([0.3] * 5, (192, 80), shade=-20))
    for rows, top in ((0, 0), (14, 14 / 108)):
        path = video(tmp_path, barred(lit + dark, (rows, rows)))
        (clip,) = reframed(path, shots=(0, 20), span=Span(20, 25)).clips
        assert clip.framing.at(20).top == pytest.approx(top, abs=0.015)


@pytest.mark.parametrize("stored", ["anamorphic", "rotated"])
def test_a_ball_comes_out_round_and_in_the_middle(tmp_path, stored):
    plain, path = video(tmp_path, ball([0.75] * 5)), tmp_path / "stored.mp4"
    if stored == "anamorphic":
        ffmpeg("-i", plain, "-vf", "scale=128:108,setsar=3/2", path)
    else:
        ffmpeg("-i", plain, "-vf", "transpose=clock", tmp_path / "turned.mp4")
        ffmpeg("-display_rotation", 90, "-i", tmp_path / "turned.mp4", "-c", "copy", path)
    picture = rendered(reframed(path), tmp_path)[2]
    rows, columns = np.nonzero(picture[..., 0] > 180)
    assert picture.shape[1] / picture.shape[0] == pytest.approx(9 / 16, abs=0.01)
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), rel=0.08)
    assert columns.mean() / picture.shape[1] == pytest.approx(0.5, abs=0.12)


def test_a_cover_is_framed_and_can_be_corrected(tmp_path):
    source = probe(video(tmp_path, ball([0.25] * 10 + [0.75] * 10)))
    cover = Cover(Clip(source=source, span=Span(12, 18), id="F12ab"), 2)
    cut = Cut(name="Ball", clips=(Clip(source=source, span=Span(0, 10), covers=(cover,)),))
    for by_hand, wanted in (({}, 0.75), ({"f12AB": 0.4}, 0.4)):
        made = Reframing("9:16", by_hand).apply(cut, lambda _: np.array([0, 10]))
        assert centres(made.clips[0].covers[0].picture) == pytest.approx([wanted] * 6, abs=0.04)


def test_no_picture_is_read_twice_or_for_its_own_shape(tmp_path, monkeypatch):
    path = video(tmp_path, ball([0.3] * 30))
    first = reframed(path)
    monkeypatch.setattr(sightings, "read_stills", lambda *_: pytest.fail("It read a picture."))
    assert reframed(path) == first
    assert reframed(path, "1:1", span=Span(4, 20)).clips[0].framing
    upright = reframed(video(tmp_path, ball([0.3] * 5, (108, 192))))
    assert (upright.format.width, upright.clips[0].framing) == (1080, None)


def test_the_shape_and_a_correction_last_through_revisions(cli, tmp_path):
    saved = tmp_path / "promo.cut"

    def run(*arguments):
        result = cli(*arguments, "-o", saved)
        assert result.code == 0, result.err
        return restore(saved)[0]

    episode = short_episode(tmp_path)
    cut = run("draft", episode, "--top", 1, "--max-length", 3, "--aspect", "9:16")
    assert (cut.format.width, cut.format.height, cut.format.pixel_aspect) == (1080, 1920, 1)
    name = cut.clips[0].id
    assert run("revise", saved, "--frame", f"{name}=right").clips[0].framing.at(0).left > 0.68
    cut = run("revise", saved, "--trim", f"{name}=0:01-0:04", "--add", "0:08-0:09")
    assert [clip.framing.made_for for clip in cut.clips] == [clip.span for clip in cut.clips]
    cut = run("revise", saved, "--aspect", "1:1")
    assert cut.format.display_size == (1080, 1080)
    assert centres(cut.clips[0]) == pytest.approx([1 - 9 / 32] * 75, abs=0.01)
    assert run("revise", saved, "--frame", f"{name}=auto").clips[0].framing.by_hand is None
    result = cli("revise", saved, "--frame", "L99zz=left")
    assert result.code and "L99zz is not in the cut" in result.err
    cut = run("revise", saved, "--aspect", "source")
    assert cut.format.display_size == (192, 108)
    assert not any(clip.framing for clip in cut.clips + cut.runners_up)
    result = cli("revise", saved, "--frame", f"{name}=left")
    assert result.code and "Add --aspect" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--aspect", "3:2"), "Choose from 9:16, 1:1, 4:5"),
        (("--frame", "L1ab=left"), "Add --aspect"),
        *((("--frame", typed), "from 0 to 1") for typed in ("left", "L1ab=35", "L1ab=nan", "=0")),
    ],
)
def test_a_bad_option_is_refused_before_any_work(cli, tmp_path, empty_cache, arguments, message):
    result = cli("draft", short_episode(tmp_path), *arguments, "-o", tmp_path / "promo.otio")
    assert result.code and message in result.err
    assert not list(empty_cache.glob("picture-*"))


def test_real_faces_stay_whole(shared):
    path = Path(__file__).parents[2] / "benchmarks/framing.py"
    spec = importlib.util.spec_from_file_location("framing_benchmark", path)
    spec.loader.exec_module(benchmark := importlib.util.module_from_spec(spec))
    labels = json.loads((shared / "media/reality.faces.json").read_text())
    faces = {int(frame): boxes for frame, boxes in labels.items()}
    source = probe(shared / "media/reality.mp4")
    # Each tenth label, as a shot of its own, so that no episode has to be analysed.
    frames = sorted(faces)[::10]
    clips = tuple(Clip(source=source, span=Span(frame, frame + 1)) for frame in frames)
    shots = np.array([0, *(edge for clip in clips for edge in clip.span)])
    cut = Reframing("9:16").apply(Cut(name="Faces", clips=clips), lambda _: shots)
    crops = {clip.span.start: clip.framing.at(clip.span.start) for clip in cut.clips}
    assert benchmark.with_a_face(crops, faces) >= 0.9
