"""The mechanics of `learn-genres`, on made-up trailers. They say nothing of accuracy."""

import json

import numpy as np
import pytest
from support.synthetic import ffmpeg, numbered_pictures, write_video

from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.analysis.genre import (
    GENRES,
    key_frame_genres,
    load_genre_model,
    shot_genres,
    sound_segments,
)

TINTS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 0)]


def trailer(path, genre, seed):
    """Each genre has a colour and a pitch."""
    path.parent.mkdir(exist_ok=True, parents=True)
    pictures = numbered_pictures(40, shot_frames=20, seed=seed)
    silent = path.with_suffix(".nut")
    write_video(silent, (p * np.uint8(TINTS[genre]) for p in pictures), channels=())
    tone = f"sine=f={200 * 2**genre + seed}:d=1.6"
    ffmpeg("-i", silent, "-f", "lavfi", "-i", tone, "-c:v", "copy", path)
    return path


def test_both_classifiers_learn_and_their_mean_is_used(cli, tmp_path):
    for genre, name in enumerate(["Action", "drama", "horror", "romance", "Sci-Fi"]):
        for seed in range(3):
            trailer(tmp_path / "trailers" / name / f"{seed}.mp4", genre, seed)
    assert cli("learn-genres", tmp_path / "trailers", "-o", tmp_path / "a").code == 0
    (tmp_path / "trailers" / "drama" / "cut off.mp4").write_bytes(bytes(999))
    (tmp_path / "trailers" / "loose.mp4").write_bytes(bytes(999))
    again = cli("learn-genres", tmp_path / "trailers", "-o", tmp_path / "b")
    assert "cut off.mp4 is left out" in again.err
    assert "sci-fi: loose.mp4" in again.err
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()

    model, horror = load_genre_model(tmp_path / "a"), GENRES.index("horror")
    unseen = trailer(tmp_path / "unseen.mp4", horror, 9)
    footage = analyse(unseen, AnalysisOptions(transcribe=False)).footage
    seen = key_frame_genres(footage, model)
    heard = model.from_sound(sound_segments(footage.sound)[1])
    assert set(seen.argmax(axis=1)) == set(heard.argmax(axis=1)) == {horror}
    assert shot_genres(footage, model) == pytest.approx((seen + heard) / 2, abs=1e-5)

    def score(mood):
        listed = cli("rank", unseen, "--genres", tmp_path / "a", "--mood", mood, "--json").out
        return json.loads(listed)["segments"][0]["score"]

    assert score("horror") > score("romance")


def test_a_missing_genre_is_named(cli, tmp_path):
    trailer(tmp_path / "action" / "a.mp4", 0, 0)
    result = cli("learn-genres", tmp_path, "-o", tmp_path / "model")
    assert result.code == 1
    assert "no trailers for drama, horror, romance, sci-fi" in result.err
