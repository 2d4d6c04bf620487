import gzip
import json
from dataclasses import replace

import pytest
from support.seasons import make_season
from support.synthetic import write_srt

from cliffhanger_otio.scoring import model


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    make_season(folder, 7, video=False)
    return folder


def test_fusion_beats_each_stream_on_a_season_with_no_promo_files(cli, tmp_path):
    make_season(tmp_path, 8, shots=12, shot_frames=48)
    result = cli("evaluate", tmp_path, "--json", "--no-baselines", "--seeds", 3)
    assert result.code == 0, result.err
    report = json.loads(result.out)
    assert report["episodes"] == 7
    fused = report["models"]["learnt"]["average_precision"]["mean"]
    assert fused > max(row["average_precision"]["mean"] for row in report["streams"].values())


def test_learn_reports_and_writes_a_model_that_rank_uses(cli, scripts, tmp_path):
    result = cli("learn", scripts, "-o", tmp_path / "show.model")
    assert result.code == 0, result.err
    assert "ep02.srt: the words of the preview at the end of ep01.srt" in result.out
    assert "the built-in model: " in result.out
    assert "chance" in result.out
    own = cli("rank", scripts / "ep01.srt", "--json", "--model", tmp_path / "show.model")
    built_in = cli("rank", scripts / "ep01.srt", "--json")
    assert json.loads(own.out)["cues"] != json.loads(built_in.out)["cues"]


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_the_same_seed_gives_the_same_file(cli, scripts, tmp_path, recipe):
    for name in "ab":
        epochs = ("--epochs", 2) if recipe == "paper" else ()
        result = cli("learn", scripts, "-o", tmp_path / name, "--recipe", recipe, *epochs)
        assert result.code == 0, result.err
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_evaluate_shows_the_baselines(cli, scripts):
    result = cli("evaluate", scripts, "--seeds", 2, "--epochs", 1)
    assert result.code == 0, result.err
    for name in ("built-in", "random", "MLP", "VASNet", "dialogue story", "Recall@10%", "±"):
        assert name in result.out


def test_learn_destroys_nothing(cli, scripts, tmp_path):
    (tmp_path / "old").write_text("kept")
    assert "already exists" in cli("learn", scripts, "-o", tmp_path / "old").err
    assert "one of the inputs" in cli("learn", scripts, "-o", scripts / "ep03.srt", "--force").err
    assert (tmp_path / "old").read_text() == "kept"


def test_one_episode_is_enough_to_learn_but_not_to_measure(cli, tmp_path):
    write_srt(tmp_path / "a.srt", [(0, 2, "Pass me the salt."), (9, 11, "I saw you kill him.")])
    refused = cli("learn", tmp_path, "-o", tmp_path / "model")
    assert refused.code == 1
    assert "NAME.picks.csv" in refused.err
    (tmp_path / "a.picks.csv").write_text("start_s,end_s\n9,11\n")
    assert "none to test on" in cli("learn", tmp_path, "-o", tmp_path / "model").out
    assert "needs 3 or more" in cli("evaluate", tmp_path).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--kernel", "cubic"), "no kernel"),
        (("--recipe", "paper", "--kernel", "rbf"), "no genre"),
        (("--no-baselines", "--epochs", 50), "Leave out --epochs"),
        (("--kernel", "rbf"), "has no videos"),
        (("--audio-track", 2), "needs a video"),
    ],
)
def test_settings_are_checked(cli, scripts, options, message):
    result = cli("evaluate", scripts, *options)
    assert result.code == 1
    assert message in result.err


def test_learning_from_nothing_beats_chance_on_real_subtitles(cli, shared, tmp_path, monkeypatch):
    """The built-in model was trained on this show, so one that knows nothing takes its place."""
    built_in = model.load_model()
    blank = {name: scorer.scaled(0) for name, scorer in built_in.streams.items()}
    model.save_model(replace(built_in, streams=blank), tmp_path / "blank.model")
    monkeypatch.setattr(model, "BUILT_IN", tmp_path / "blank.model")
    with gzip.open(shared / "dialogue" / "doctor-who.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record["promo"]][:8]
    for number, record in enumerate(records):
        write_srt(tmp_path / f"ep{number}.srt", record["cues"])
        rows = ["start_s,end_s", *("{},{}".format(*record["cues"][n]) for n in record["promo"])]
        (tmp_path / f"ep{number}.picks.csv").write_text("\n".join(rows))
    result = cli("learn", tmp_path, "-o", tmp_path / "show.model", "--json")
    assert result.code == 0, result.err
    recall = json.loads(result.out)["recall_at_10"]
    assert recall["episodes"] == 8
    assert recall["built_in"]["mean"] == pytest.approx(recall["chance"])
    assert recall["learnt"]["mean"] > 1.4 * recall["chance"]
