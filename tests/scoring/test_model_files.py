"""Models and genre models as files. Those in release/ were written and scored by commit 7cc23b7.

They must open and score as they did in every later release: never make them again.
"""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from support import made_up

from cliffhanger_otio.analysis.genre import load_genre_model, save_genre_model, shot_genres
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.errors import CliffhangerError, ModelError
from cliffhanger_otio.core.weights_file import checksum
from cliffhanger_otio.encoders import minilm, siglip
from cliffhanger_otio.encoders.pins import PINS
from cliffhanger_otio.scoring.model import BUILT_IN, load_model, save_model
from cliffhanger_otio.scoring.scores import score

ARCHIVE = Path(__file__).with_name("release") / "models.zip"
RECORD = json.loads(zipfile.Path(ARCHIVE, "scores.json").read_text(encoding="utf-8"))
RECORDED_EVERY_FRAMES = 8
ROUNDING, ENCODER_ROUNDING = 0.001, 0.02
"""The record is of float32, and other processors run the dialogue encoder in bfloat16."""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder)
    return folder


def episode(kind):
    spoken = () if kind == "silent" else tuple(Cue(*cue) for cue in RECORD["cues"])
    video = kind != "subtitles"
    return made_up.episode(2560, spoken=spoken, seed=50, video=video, striking=[3, 11], loud=[5])


def rewrite(source, target, change):
    with safe_open(source, "np") as file:
        header, arrays = json.loads(file.metadata()["cliffhanger"]), load_file(source)
    del header["checksum"]
    change(header)
    header["checksum"] = checksum(header, arrays)
    save_file(arrays, target, {"cliffhanger": json.dumps(header)})


@pytest.mark.parametrize("case", [case for case in RECORD if " " in case])
def test_a_released_model_scores_as_it_did_and_again_once_saved(released, tmp_path, case):
    name, kind = case.split()
    save_model(load_model(released / f"{name}.model"), tmp_path / "saved")
    for path in (released / f"{name}.model", tmp_path / "saved"):
        scores = score(episode(kind), load_model(path))
        curves = {"fused": scores.fused, **scores.streams}
        assert scores.threshold == RECORD[case]["threshold"]
        assert list(curves) == list(RECORD[case]["curves"])
        for curve, then in RECORD[case]["curves"].items():
            is_read = kind != "silent" and curve.startswith(("dialogue", "fused"))
            expected = pytest.approx(then, abs=ENCODER_ROUNDING if is_read else ROUNDING)
            assert curves[curve][::RECORDED_EVERY_FRAMES] == expected, curve


def test_a_released_genre_model_judges_as_it_did_and_again_once_saved(released, tmp_path):
    save_genre_model(load_genre_model(released / "genres.model"), tmp_path / "saved")
    for path in (released / "genres.model", tmp_path / "saved"):
        genres = shot_genres(episode("video").footage, load_genre_model(path))
        assert genres == pytest.approx(np.array(RECORD["genres"]), abs=ROUNDING)


@pytest.mark.parametrize(
    ("name", "encoder", "subject"),
    [
        ("default", minilm.ENCODER, "its stream 'dialogue_exchanges' "),
        ("paper", siglip.ENCODER, "its stream 'picture_clips' "),
        ("zero-shot", siglip.ENCODER, "its stream 'interest' "),
        ("genres", siglip.ENCODER, ""),
    ],
)
def test_another_revision_of_an_encoder_is_refused_in_either_format(
    released, tmp_path, monkeypatch, name, encoder, subject
):
    load, save = (load_model, save_model) if subject else (load_genre_model, save_genre_model)
    save(load(released / f"{name}.model"), tmp_path / "saved")
    message = f"{subject}was trained on the encoder {encoder.identity}, not {encoder.name}@other"
    monkeypatch.setitem(PINS, encoder.name, replace(PINS[encoder.name], revision="other"))
    for path in (released / f"{name}.model", tmp_path / "saved"):
        with pytest.raises(ModelError, match=f"{path.name}: {message}"):
            load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header: header["windows"].update(smell=0), "'smell' is unknown"),
        (lambda header: header["encoders"].update(dialogue="other"), "encoder other@unknown"),
    ],
)
def test_format_1_is_checked_too(released, tmp_path, change, message):
    rewrite(released / "default.model", tmp_path / "show.model", change)
    with pytest.raises(ModelError, match=message):
        load_model(tmp_path / "show.model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda header: header.update(format="cliffhanger-genres"), "not a whole"),
        (lambda header: header.update(version=99), "newer cliffhanger"),
        (lambda header: header.pop("threshold"), "not a whole"),
        (lambda header: header["streams"].update(smell={}), "'smell' is unknown"),
        (
            lambda header: header["streams"]["usual_position"].update(version=7),
            "'usual_position' has features of version 7, not 1",
        ),
    ],
)
def test_a_header_that_does_not_fit_is_named_with_its_cause(tmp_path, change, message):
    save_model(load_model(), tmp_path / "saved")
    rewrite(tmp_path / "saved", tmp_path / "show.model", change)
    with pytest.raises(ModelError, match=rf"show\.model: .*{message}"):
        load_model(tmp_path / "show.model")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_text("not a model at all"), "not a whole cliffhanger model"),
        (lambda path: path.write_bytes(BUILT_IN.read_bytes()[:-9]), "not a whole"),
        (lambda path: path.write_bytes(BUILT_IN.read_bytes()[:-4] + b"oops"), "damaged"),
        (lambda path: save_file({"a": np.zeros(1)}, path), "not a whole"),
    ],
)
def test_a_bad_model_file_is_named_with_its_cause(tmp_path, spoil, message):
    spoil(tmp_path / "show.model")
    with pytest.raises(CliffhangerError, match=rf"show\.model: .*{message}"):
        load_model(tmp_path / "show.model")
