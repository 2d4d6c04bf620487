"""Scenes and graphics, told without a network."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from support.synthetic import ffmpeg

from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.analysis.picture.looks import look, plainness, spread
from cliffhanger_otio.edit.candidates.scenes import scene_changes

NEW_PLACES = [2, 9, 18, 44, 50, 53, 60, 62, 67, 76]
"""The shots of reality.mp4 that plainly open a scene. Model-labelled, from a contact sheet."""


def still(*source):
    raw = ffmpeg(
        *source, "-frames:v", 1, "-s", "224x224", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"
    )
    return np.frombuffer(raw, np.uint8).reshape(224, 224, 3)


def test_real_scenes_are_told_apart_and_shot_and_reverse_are_not(shared):
    episode = analyse(shared / "media/reality.mp4")
    found = set(episode.footage.shot_of_frame[scene_changes(episode)].tolist())
    assert found >= set(NEW_PLACES)
    assert found.isdisjoint([*range(10, 18), *range(19, 43), *range(68, 74)])


def test_bars_and_cards_are_plain_and_a_letterboxed_scene_is_not(shared):
    card = Image.new("RGB", (224, 224), "navy")
    ImageDraw.Draw(card).text((40, 100), "Episode 12", font_size=28)
    boxed = ("-ss", 40, "-i", shared / "media/reality.mp4", "-vf", "pad=iw:ih*1.33:0:-1")
    assert plainness(np.asarray(card)) > 0.5
    assert plainness(still("-f", "lavfi", "-i", "smptehdbars")) > 0.5
    assert plainness(still(*boxed)) < 0.25


@pytest.mark.parametrize("count", [1, 2, 80])
@pytest.mark.parametrize("level", [0, 128, 255])
def test_flat_pictures_all_look_the_same(count, level):
    looks = np.array([look(np.full((224, 224, 3), level, np.uint8))] * count)
    looks = spread(looks, np.ones(count))
    assert looks.astype(float) @ looks[0] == pytest.approx(1, abs=0.01)
