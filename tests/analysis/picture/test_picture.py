import json
import random

import imagehash
import numpy as np
import pytest
from PIL import Image
from support.synthetic import numbered_pictures, numbered_video, write_video

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.analysis.picture.fingerprints import load_fingerprints
from cliffhanger_otio.encoders import transnet
from cliffhanger_otio.media.probe import probe

UNSPOKEN = AnalysisOptions(transcribe=False)


def test_cuts_and_a_dissolve_are_found_across_blocks(tmp_path):
    pictures = list(numbered_pictures(1100, shot_frames=100))
    for step in range(12):
        share = (step + 1) / 13
        blend = (1 - share) * pictures[293] + share * pictures[306]
        pictures[294 + step] = blend.astype(np.uint8)
    footage = analyse(write_video(tmp_path / "a.mp4", pictures, channels=())).footage
    assert footage.shots.tolist() == pytest.approx(list(range(0, 1100, 100)), abs=4)
    assert footage.shots[4:].tolist() == list(range(400, 1100, 100))
    assert (
        footage.shot_of_frame[footage.key_frames][footage.key_of_frame] == footage.shot_of_frame
    ).all()


def test_a_picture_that_does_not_change_has_one_key_frame(tmp_path):
    still = next(numbered_pictures(1))
    footage = analyse(write_video(tmp_path / "a.mp4", [still] * 600, channels=())).footage
    assert len(footage.key_frames) == 1


@pytest.mark.parametrize("name", ["bunny.mp4", "steel-opening.mp4", "sintel-trailer.mp4"])
def test_cuts_agree_with_stock_transnet(shared, name):
    stock = json.loads((shared / "media/transnetv2-cuts.json").read_text())[name]
    found = analyse(shared / "media" / name, UNSPOKEN).footage.shots[1:]
    agreed = sum(np.abs(found - cut).min() <= 2 for cut in stock)
    assert 2 * agreed / (len(stock) + len(found)) >= 0.95


def test_hashes_are_those_of_imagehash(tmp_path):
    prints = load_fingerprints(probe(numbered_video(tmp_path / "a.mp4", 120, shot_frames=10)))
    theirs = np.array([imagehash.phash(Image.fromarray(t)).hash.ravel() for t in prints.thumbs])
    assert (np.unpackbits(prints.hashes, axis=1) != theirs).sum(axis=1).mean() < 1


def test_loading_transnet_leaves_the_process_as_it_was():
    import torch

    before = random.getstate(), torch.random.get_rng_state()
    transnet.load_network.__wrapped__("cpu")
    assert random.getstate() == before[0]
    assert torch.equal(torch.random.get_rng_state(), before[1])
    assert not torch.are_deterministic_algorithms_enabled()


def test_the_flattened_transnet_gives_the_originals_answers(monkeypatch):
    import torch

    monkeypatch.setattr(transnet, "pick_dtype", lambda _: torch.float32)
    thumbs = np.array(list(numbered_pictures(24, size=(48, 27), shot_frames=10)))
    ours = transnet.load_network.__wrapped__("cpu")(thumbs)
    monkeypatch.setattr(transnet, "_FlatBlock", lambda block: block)
    assert ours.max() > 0.5
    assert ours == pytest.approx(transnet.load_network.__wrapped__("cpu")(thumbs), abs=1e-4)


def test_flat_colours_are_shots(tmp_path):
    colours = [(200, 40, 40), (40, 160, 60), (60, 60, 220), (200, 180, 40)]
    pictures = [np.full((108, 192, 3), colour, np.uint8) for colour in colours for _ in range(75)]
    ranking = cliffhanger.rank(write_video(tmp_path / "a.mp4", pictures, channels=()))
    assert ranking.episode.footage.shots.tolist() == [0, 75, 150, 225]
    assert len(ranking.candidates) == 4
