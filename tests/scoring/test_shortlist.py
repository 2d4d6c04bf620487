"""A draft embeds few pictures, and is the same whichever have been embedded before."""

from dataclasses import replace

import numpy as np
from support import made_up
from support.synthetic import numbered_video, write_srt

import cliffhanger_otio as cliffhanger
from cliffhanger_otio.analysis.picture import key_pictures
from cliffhanger_otio.scoring.model import load_model
from cliffhanger_otio.scoring.scorer import Scorer
from cliffhanger_otio.scoring.scores import score

FRAMES = 30000


def talkative(cues=300, **changes):
    episode = made_up.episode(FRAMES, spoken=made_up.cues(cues))
    return replace(episode, footage=replace(episode.footage, **changes))


def test_only_the_best_moments_are_embedded():
    whole, asked = talkative().footage.embed, set()
    episode = talkative(embed=lambda keys: asked.update(keys.tolist()) or whole(keys), sound=None)
    scores = score(episode, load_model())
    assert asked == set(np.flatnonzero(scores.shortlist))
    assert len(asked) < len(scores.shortlist) / 3
    assert scores.shortlist[episode.footage.key_of_frame[np.argsort(scores.fused)[-500:]]].all()


def test_graphics_and_a_long_wordless_end_are_looked_at():
    plainness = np.zeros(len(talkative().footage.shots), np.float32)
    plainness[100] = 0.9
    plain, ending = talkative(plainness=plainness), talkative(280)
    usual, with_card, with_credits = (
        score(episode, load_model()).shortlist for episode in (talkative(), plain, ending)
    )
    assert (usual[100], with_card[100]) == (False, True)
    assert not usual[-15:].all()
    assert with_credits[-15:].all()


def test_a_model_that_has_learnt_from_pictures_sees_them_all():
    model, learnt = load_model(), Scorer(weight=np.ones(772, np.float32))
    model = replace(model, streams={**model.streams, "picture_shots": learnt})
    assert score(talkative(), model).shortlist is None


def test_find_embeds_the_rest_and_changes_no_draft(tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr("cliffhanger_otio.scoring.shortlist._BEST_S", 2)
    video = numbered_video(tmp_path / "a.mp4", 800, shot_frames=100, channels=())
    write_srt(tmp_path / "a.srt", [(c.start_s, c.end_s, c.text) for c in made_up.cues()])
    embedded, embed = [], key_pictures.Embedder._embed
    monkeypatch.setattr(
        key_pictures.Embedder, "_embed", lambda it, rows: embedded.append(rows) or embed(it, rows)
    )
    first = cliffhanger.rank(video).to_json()
    cliffhanger.find("a red wall", video)
    for entry in empty_cache.glob("stream-*"):
        entry.unlink()
    assert cliffhanger.rank(video).to_json() == first
    for_draft, for_find = embedded
    assert sorted(for_draft + for_find) == list(range(8))
