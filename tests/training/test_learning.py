from dataclasses import replace

import numpy as np
import pytest
from support import made_up

from cliffhanger_otio.analysis.genre import GenreModel
from cliffhanger_otio.core.errors import ModelError
from cliffhanger_otio.scoring.model import load_model, save_model
from cliffhanger_otio.scoring.scores import score
from cliffhanger_otio.scoring.streams.paper import PAPER_STREAMS
from cliffhanger_otio.training.comparison import Comparison
from cliffhanger_otio.training.default_recipe import ScoredExample, learn_default, streams_to_learn
from cliffhanger_otio.training.evaluation import DefaultRecipe, evaluate_season
from cliffhanger_otio.training.examples import prepare
from cliffhanger_otio.training.metrics import average_precision
from cliffhanger_otio.training.paper_recipe import learn_paper

STORY, EVERY_STREAM = "dialogue_story", streams_to_learn(load_model())


def learnt_from(season, genres=None, start=None):
    start = start or load_model()
    examples = prepare(season, streams_to_learn(start), genres=genres)
    scored = [ScoredExample.of(example, start, seed=0) for example in examples]
    return learn_default(scored, start, genres=genres)


def horror_where_striking():
    look = np.random.default_rng(99).normal(size=(1, 768)).astype(np.float32) / 4
    arrays = {"hidden.weight": look, "hidden.bias": np.zeros(1, np.float32)}
    arrays["output.weight"] = np.eye(5, dtype=np.float32)[:, 2:3]
    return GenreModel(arrays | {"output.bias": np.zeros(5, np.float32)})


@pytest.mark.parametrize(
    ("sign", "stream", "least"),
    [("striking", "picture_shots", 0.9), ("loud", "sound", 0.8), ("late", "position", 0.35)],
)
def test_the_stream_that_holds_the_sign_learns_it(sign, stream, least):
    *known, unseen = made_up.season(9, sign=sign)
    scores = score(unseen.episode, learnt_from(known))
    assert average_precision(scores.streams[stream], unseen.picked) > least
    assert average_precision(scores.fused, unseen.picked) > least


@pytest.mark.parametrize("episodes", [1, 3])
def test_a_few_episodes_of_noise_leave_the_model_close_to_the_built_in_one(episodes):
    *known, unseen = made_up.season(episodes + 1, sign=None)
    before, after = (score(unseen.episode, m).cues for m in (load_model(), learnt_from(known)))
    assert np.corrcoef(before, after)[0, 1] > 0.85


def test_picks_that_contradict_the_built_in_model_still_leave_dialogue_a_say():
    start, [labelled] = load_model(), made_up.season(1, sign=None)
    lines = score(labelled.episode, start).streams[STORY]
    dullest = (lines > 0) & (lines <= np.quantile(lines[lines > 0], 0.4))
    [example] = prepare([replace(labelled, picked=dullest)], EVERY_STREAM)
    scored = replace(ScoredExample.of(example, start, seed=0), evidence={})
    model = learn_default([scored] * 40, start, kernel="linear")
    assert model.weights[STORY] == pytest.approx(0.05)


def test_a_model_file_holds_its_genre_classifiers(tmp_path, empty_cache):
    *known, unseen = made_up.season(5, sign="striking")
    save_model(learnt_from(known, horror_where_striking()), tmp_path / "show.model")
    scores = score(unseen.episode, load_model(tmp_path / "show.model"))
    assert average_precision(scores.streams["interest"], unseen.picked) > 0.9


def test_a_model_learnt_on_video_ranks_subtitles_alone():
    model = learnt_from(made_up.season(4, sign="striking"))
    scores = score(made_up.episode(800, spoken=made_up.cues(), video=False), model)
    assert set(scores.streams) == {
        s.name for s in EVERY_STREAM if s.name.startswith(("dialogue", "usual", "position"))
    }
    assert scores.cues.argmax() == made_up.THREAT


def test_learning_trains_the_starting_models_streams_and_those_that_are_added():
    built_in, kept = load_model(), (STORY, "wordless")
    start = replace(
        built_in,
        streams={kept[0]: built_in.streams[kept[0]]},
        weights={name: built_in.weights[name] for name in kept},
    )
    season = made_up.season(2, sign="striking")
    added = {stream.name for stream in EVERY_STREAM if stream.added_by_learn}
    assert set(learnt_from(season, start=start).streams) == {kept[0], "picture_prior", *added}

    scripts = [replace(each, episode=replace(each.episode, footage=None)) for each in season]
    model = learnt_from(scripts, start=start)
    assert set(model.streams) == {kept[0], "dialogue_exchanges", "dialogue_scenes", "position"}
    assert "picture_prior" in score(season[0].episode, model).streams


def test_the_papers_recipe_trains_four_transformers_and_averages_them(tmp_path):
    *known, unseen = made_up.season(7, sign="striking")
    examples = prepare(known, PAPER_STREAMS)
    model = learn_paper(examples[:5], examples[5:], epochs=20, seed=1)
    scores = score(unseen.episode, model)
    assert len(scores.streams) == 4
    assert scores.threshold == 0.5
    assert scores.fused == pytest.approx(np.mean(list(scores.streams.values()), axis=0))
    assert average_precision(scores.streams["picture_clips"], unseen.picked) > 0.9
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        save_model(learn_paper(examples[:2], examples[5:], epochs=1, seed=seed), tmp_path / name)
    first, again, other = ((tmp_path / name).read_bytes() for name in "abc")
    assert first == again != other


def test_a_model_of_dialogue_alone_refuses_a_silent_film():
    examples = prepare(made_up.season(2, sign=None), PAPER_STREAMS)
    for example in examples:
        del example.units["picture_clips"], example.units["picture_shots"]
    model = learn_paper(examples[:1], examples[1:], epochs=1, seed=0)
    with pytest.raises(ModelError, match="nothing that this model reads"):
        score(made_up.episode(500), model)


@pytest.mark.parametrize(("sign", "found"), [("striking", True), (None, False)])
def test_evaluation_finds_a_sign_only_where_there_is_one(sign, found):
    genres = horror_where_striking()
    examples = prepare(made_up.season(10, sign=sign), EVERY_STREAM, genres=genres)
    recipe = DefaultRecipe(examples=examples, start=load_model(), genres=genres, kernel="linear")
    results = evaluate_season([], recipe, seeds=2, epochs=1, baselines=False).results
    assert len(results["fusions"]) == 11
    assert len(results["streams"]) == 11
    figures = [results["models"]["learnt"]["average_precision"]]
    figures += [
        results["interestingness"][f"{n}, by genre"]["map"] for n in ("shots", "key frames")
    ]
    assert all(figure.mean > 0.9 if found else figure.mean < 0.35 for figure in figures)


@pytest.mark.parametrize(
    ("learnt", "verdict"),
    [
        ([0.5, 0.6, 0.4, 0.5, 0.7], "better"),
        ([0.0, 0.1, 0.2, 0.1, 0.0], "worse"),
        ([0.1, 0.6, 0.2, 0.5, 0.3], "unclear"),
        ([0.9, 0.9], "too few"),
    ],
)
def test_a_verdict_needs_an_interval_clear_of_zero(learnt, verdict):
    assert Comparison.of(learnt, [0.3] * len(learnt)).against_built_in == verdict
