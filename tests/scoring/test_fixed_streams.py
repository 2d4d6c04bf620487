"""The streams whose weights lie in the package, so that a model only weighs them."""

from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file
from support import made_up

from cliffhanger_otio.scoring.fusion import WORDLESS_PRIOR
from cliffhanger_otio.scoring.model import Model, load_model, save_model
from cliffhanger_otio.scoring.scorer import Scorer
from cliffhanger_otio.scoring.scores import score
from cliffhanger_otio.scoring.streams.stands_alone import STANDS_ALONE
from cliffhanger_otio.scoring.streams.trailer_prior import TRAILER_PRIOR, WEIGHTS

AS_IT_IS = Scorer(weight=np.ones(1, np.float32))
BY_PICTURE = Model(
    streams={TRAILER_PRIOR.name: AS_IT_IS},
    weights={TRAILER_PRIOR.name: 0.15, WORDLESS_PRIOR: 0.65},
    threshold=0.7,
)


def with_footage(episode, **changes):
    return replace(episode, footage=replace(episode.footage, **changes))


def alike(frames=1280):
    """Shots that differ in nothing."""
    episode = made_up.episode(frames)
    looks = np.tile(episode.footage.embeddings[0], (len(episode.footage.shots), 1))
    return with_footage(episode, **made_up.pictured(looks), motion=np.zeros(frames, np.float32))


def test_lines_that_need_the_one_before_are_marked_down(tmp_path):
    whole = ("I put the towels in the cupboard.", "Mijn vader is vorig jaar gestorven.")
    parts = ("Just a minor tragedy.", "Which is why.", "and then on the other", "Ja, precies.")
    lines = (*whole, *parts)
    save_model(replace(load_model(), weights={STANDS_ALONE.name: 1}), tmp_path / "m")
    episode = made_up.episode(600, spoken=made_up.cues(lines=lines), video=False)
    cues = score(episode, load_model(tmp_path / "m")).cues
    assert cues[: len(whole)].min() > cues[len(whole) :].max() + 0.1


@pytest.mark.parametrize("episode", [made_up.episode(1), made_up.episode(900), alike()])
def test_the_trailer_prior_scores_every_frame_in_place_of_the_old_one(episode):
    scores = score(episode, BY_PICTURE)
    assert list(scores.streams) == [TRAILER_PRIOR.name]
    assert ((scores.fused > 0) & (scores.fused < 1)).all()


def test_shots_that_differ_in_nothing_score_alike():
    assert np.ptp(score(alike(), BY_PICTURE).fused) < 1e-3


def test_the_trailer_prior_favours_a_shot_that_moves_or_is_short():
    moving, shots = alike(), made_up.episode(1280).footage.shots.copy()
    moving.footage.motion[256:384] = 0.05
    assert score(moving, BY_PICTURE).fused.argmax() == 256
    shots[6] = shots[5] + 40
    short = with_footage(alike(), shots=shots, key_frames=shots)
    assert score(short, BY_PICTURE).fused.argmax() == shots[5]


@pytest.mark.parametrize(("subject", "gains"), [(0, True), (1, False)], ids=["scream", "creature"])
def test_the_trailer_prior_follows_the_study_on_what_a_shot_shows(subject, gains):
    weights = load_file(WEIGHTS)
    described = np.vstack([weights["subjects"], weights["scales"]]).astype(np.float32)
    random, shots = np.random.default_rng(0), np.arange(0, 400 * 40, 40)
    likeness = random.normal(0, 0.01, (len(shots), len(described)))
    likeness[::2, subject] += 0.05
    looks = (likeness @ np.linalg.pinv(described).T).astype(np.float16)
    episode = with_footage(
        alike(400 * 40), shots=shots, key_frames=shots, **made_up.pictured(looks)
    )
    by_shot = score(episode, BY_PICTURE).fused[shots]
    assert (by_shot[::2].mean() > by_shot[1::2].mean()) == gains
