import json
import subprocess
import sys
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import made_up

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.encoders.minilm import meanings
from cliffhanger_otio.scoring.model import load_model
from cliffhanger_otio.scoring.scores import fuse_streams, run_streams, score
from cliffhanger_otio.scoring.stream import Material

DUTCH = (
    *("Mag ik de boter even?", "De bus komt om tien over acht.", "Ja."),
    *("Ik heb de handdoeken in de kast gelegd.", "Als je het iemand vertelt, vermoord ik je."),
    *("Dat klopt wel ongeveer, denk ik.", "We kunnen rijst eten, of misschien pasta.", "Oké."),
)
DIALOGUE = {"dialogue_story", "dialogue_stands_alone"}


def subtitles(lines):
    return made_up.episode(100 * len(lines), spoken=made_up.cues(lines=lines), video=False)


def test_translations_have_the_same_meaning():
    likeness = meanings(made_up.LINES) @ meanings(DUTCH).T
    assert likeness.argmax(axis=1)[[0, 1, 3, 4, 6]].tolist() == [0, 1, 3, 4, 6]


@pytest.mark.parametrize("lines", [made_up.LINES, DUTCH, [s.upper() for s in made_up.LINES]])
def test_a_threat_outranks_small_talk(lines):
    scores = score(subtitles(lines), load_model())
    assert scores.cues.argmax() == made_up.THREAT
    assert scores.cues.max() - np.median(scores.cues) > 0.2


@pytest.mark.parametrize(
    "episode",
    [
        made_up.episode(1),
        made_up.episode(1, spoken=(Cue(0, 3, "Run!"),)),
        made_up.episode(60, spoken=made_up.cues(1), video=False),
        made_up.episode(60, spoken=(Cue(0, 2, "Go away."),) * 3, video=False),
        made_up.episode(2000),
        made_up.episode(2000, spoken=made_up.cues(12)),
    ],
    ids=["one frame", "one frame, spoken", "one cue", "same cue", "silent", "everything"],
)
def test_any_episode_gets_scores_between_0_and_1(episode):
    scores = score(episode, load_model())
    assert len(scores.cues) == len(episode.cues)
    for values in (scores.fused, *scores.streams.values()):
        assert values.shape == (episode.frames,)
        assert ((values >= 0) & (values <= 1)).all()
    assert 0.1 < scores.fused.max() < 1
    assert ("dialogue_story" in scores.streams) == bool(episode.cues)
    assert ("trailer_prior" in scores.streams) == bool(episode.footage)


def test_a_strong_wordless_moment_beats_small_talk_but_not_the_best_line():
    episode = made_up.episode(2560, spoken=made_up.cues(16), loud=[17])
    episode.footage.motion[17 * 128 : 18 * 128] = 0.9
    scores = score(episode, load_model())
    assert np.median(scores.cues) < scores.fused[17 * 128 : 18 * 128].mean() < scores.cues.max()


def test_four_hours_are_scored_in_bounded_memory():
    model, episode = load_model(), made_up.episode(4 * 3600 * 25, spoken=made_up.cues(3600))
    score(subtitles(made_up.LINES[:3]), model)
    tracemalloc.start()
    scores = score(episode, model)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 250e6
    assert scores.cues.argmax() % len(made_up.LINES) == made_up.THREAT


def test_a_second_scoring_imports_no_model_library():
    first = score(made_up.episode(900, spoken=made_up.cues()), load_model())
    program = """
import json, sys
from support import made_up
from cliffhanger_otio.scoring.model import load_model
from cliffhanger_otio.scoring.scores import score
cues = score(made_up.episode(900, spoken=made_up.cues()), load_model()).cues.tolist()
heavy = {"torch", "transformers", "sentence_transformers", "scipy", "sklearn"}
print(json.dumps([cues, [*heavy & set(sys.modules)]]))
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[1])
    assert json.loads(output) == [first.cues.tolist(), []]


def test_another_model_does_not_get_the_first_ones_cached_scores():
    episode, model = subtitles(made_up.LINES), load_model()
    contrary = replace(model, streams={n: s.scaled(-1) for n, s in model.streams.items()})
    assert score(episode, model).cues.argmax() == score(episode, contrary).cues.argmin()


def test_a_stream_is_cached_under_what_it_reads_and_nothing_else(empty_cache):
    def run_anew(episode, model):
        before = set(empty_cache.glob("stream-*"))
        score(episode, model)
        return {path.name.split("-")[1] for path in set(empty_cache.glob("stream-*")) - before}

    episode, model = made_up.episode(900, spoken=made_up.cues()), load_model()
    assert run_anew(episode, model) == set(model.streams)
    reworded = replace(episode, cues=made_up.cues(7))
    assert run_anew(reworded, model) == {*DIALOGUE, "usual_position"}
    reshot = made_up.episode(900, spoken=episode.cues, seed=1)
    assert run_anew(reshot, model) == {"trailer_prior"}
    assert run_anew(made_up.episode(900, spoken=episode.cues, loud=[2]), model) == set()
    assert (
        run_anew(episode, replace(model, weights={"usual_position": 1.0}, threshold=0.1)) == set()
    )
    streams = {**model.streams, "usual_position": model.streams["usual_position"].scaled(2)}
    assert run_anew(episode, replace(model, streams=streams)) == {"usual_position"}


def test_streams_that_were_run_apart_fuse_as_if_run_together():
    episode, model = made_up.episode(900, spoken=made_up.cues()), load_model()
    first = run_streams(model, Material(replace(episode, cues=())))
    rest = run_streams(model, Material(episode), done=first)
    assert set(rest) == DIALOGUE
    apart = fuse_streams(episode, model, {**first, **rest})
    assert apart.fused == pytest.approx(score(episode, model).fused, abs=1e-6)


def test_an_untrained_scorer_stands_in_where_a_model_lacks_the_stream():
    episode, model = made_up.episode(900, spoken=made_up.cues()), load_model()
    assert "picture_prior" not in run_streams(model, Material(episode))
    lacking = replace(model, streams={name: model.streams[name] for name in DIALOGUE})
    scores = score(episode, lacking)
    assert set(scores.streams) == {*DIALOGUE, "picture_prior"}
    assert scores.fused.min() > 0
