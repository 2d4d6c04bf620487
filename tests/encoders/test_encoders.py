"""Damaged encoders and their remedy, pinned releases, and taking turns on Apple's GPU."""

import hashlib
import os
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import huggingface_hub.constants
import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode

import cliffhanger_otio
from cliffhanger_otio.api import fetch as fetching
from cliffhanger_otio.core.errors import ModelError
from cliffhanger_otio.encoders import devices, hub, minilm, siglip, whisper
from cliffhanger_otio.encoders.pins import PINS

EVERY_FILE = [
    pytest.param(encoder, file, id=f"{PINS[encoder.name].role}-{file}")
    for encoder in fetching.ENCODERS
    for file in encoder.files
]
SETTINGS = replace(minilm.ENCODER, files=("config.json",))


def flip_a_bit(path):
    """In place, through any link, and with the size and date as they were."""
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(before.st_size // 2)
        byte = file.read(1)[0]
        file.seek(-1, os.SEEK_CUR)
        file.write(bytes([byte ^ 1]))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def damage_and_delete_the_links(path):
    cut_short(path)
    shutil.rmtree(path.parent)


def delete_what_it_links_to(path):
    path.resolve().unlink()


@pytest.fixture
def own_hub_cache(tmp_path, monkeypatch):
    """Empty, and only for the smallest real file, so that it costs no time to download."""
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(fetching, "ENCODERS", [SETTINGS])
    monkeypatch.delenv("CLIFFHANGER_ENCODERS", raising=False)
    path = SETTINGS.folder() / "config.json"
    assert path.resolve().is_relative_to(tmp_path.resolve())
    return path


@pytest.mark.parametrize(
    "damage", [flip_a_bit, cut_short, damage_and_delete_the_links, delete_what_it_links_to]
)
def test_fetch_mends_the_hub_cache(cli, own_hub_cache, damage):
    published = own_hub_cache.read_bytes()
    assert own_hub_cache.parent.name == PINS[SETTINGS.name].revision
    damage(own_hub_cache)
    if own_hub_cache.exists():
        with pytest.raises(ModelError, match=r"config\.json: .* damaged. Run `cliffhanger fetch`"):
            SETTINGS.folder()
    assert cli("fetch").code == 0
    assert (SETTINGS.folder() / "config.json").read_bytes() == published


def test_a_download_that_is_not_the_pinned_file_is_refused(cli, own_hub_cache, monkeypatch):
    other = {"config.json": hashlib.sha256(b"another file").hexdigest()}
    monkeypatch.setitem(PINS, SETTINGS.name, replace(PINS[SETTINGS.name], checksums=other))
    result = cli("fetch")
    assert result.code == 1 and "not the published file" in result.err


@pytest.mark.parametrize(("encoder", "file"), EVERY_FILE)
def test_any_damaged_file_of_a_folder_is_named(encoder, file, tmp_path, monkeypatch):
    published, folder = encoder.folder(), tmp_path / encoder.name
    folder.mkdir(parents=True)
    for name in set(encoder.files) - {file}:
        (folder / name).symlink_to(published / name)
    with (published / file).open("rb") as whole:
        (folder / file).write_bytes(whole.read(200))
    monkeypatch.setenv("CLIFFHANGER_ENCODERS", str(tmp_path))
    with pytest.raises(ModelError, match=f"{file}: the .* is damaged. Run `cliffhanger fetch`"):
        encoder.folder()


def test_weights_that_would_load_wrongly_are_refused_then_mended(
    cli, tmp_path, monkeypatch, empty_cache
):
    root, episode = tmp_path / "encoders", tmp_path / "ep.srt"
    episode.write_text("1\n00:00:01,000 --> 00:00:04,000\nWho left the back door open?\n")
    monkeypatch.setattr(fetching, "ENCODERS", [minilm.ENCODER])
    monkeypatch.setattr(minilm, "_load", minilm._load.__wrapped__)
    assert cli("fetch", root).code == 0
    monkeypatch.setenv("CLIFFHANGER_ENCODERS", str(root))
    folder = minilm.ENCODER.folder()
    (folder / "notes.txt").write_text("mine")
    untouched = (folder / "tokenizer.json").stat().st_ino
    flip_a_bit(folder / "model.safetensors")

    refused = cli("rank", episode)
    assert refused.code == 1 and "the dialogue encoder is damaged" in " ".join(refused.err.split())
    assert cli("fetch").code == 0
    assert cli("rank", episode).code == 0
    assert (folder / "tokenizer.json").stat().st_ino == untouched
    assert (folder / "notes.txt").read_text() == "mine"
    shutil.rmtree(root)


def test_an_intact_folder_is_checked_without_the_hub(cli, own_hub_cache, tmp_path):
    assert cli("fetch", tmp_path / "suite").code == 0
    shutil.rmtree(tmp_path / "hub")
    assert cli("fetch", tmp_path / "suite").code == 0
    assert not (tmp_path / "hub").exists()


def test_unchanged_files_are_read_through_only_once(monkeypatch):
    folder = minilm.ENCODER.folder()
    monkeypatch.setattr(hashlib, "file_digest", lambda *_: pytest.fail("read again"))
    assert minilm.ENCODER.folder() == folder


def test_another_revision_is_not_served_from_the_cache(empty_cache, monkeypatch):
    minilm.embed(["Get out."])
    name = minilm.ENCODER.name
    monkeypatch.setitem(PINS, name, replace(PINS[name], revision="0" * 40))
    minilm.embed(["Get out."])
    assert len(list(empty_cache.rglob("dialogue-*"))) == 2


def test_no_private_part_of_torch_is_called():
    for path in Path(cliffhanger_otio.__file__).parent.rglob("*.py"):
        assert not re.findall(r"\btorch(?:\.\w+)*\._[A-Za-z]\w*", path.read_text("utf-8")), path


def test_a_second_thread_waits_for_apples_gpu_and_for_no_other_device():
    def gets_a_turn():
        turn = hub.turn_on(torch.device("mps"))
        return turn.acquire(blocking=False) and turn.release() is None

    with ThreadPoolExecutor(1) as other:
        with hub.turn_on(torch.device("mps")):
            assert not other.submit(gets_a_turn).result()
        assert other.submit(gets_a_turn).result()
    for kind in ("cpu", "cuda"):
        assert isinstance(hub.turn_on(torch.device(kind)), nullcontext)


class Turns(TorchFunctionMode):
    """Notes whether the turn was held for each layer that runs, and each move to a device."""

    def __init__(self):
        super().__init__()
        self.turn, self.held = threading.Lock(), []

    def __torch_function__(self, function, types, args=(), kwargs=None):
        layer = function.__name__ in ("linear", "conv1d", "conv2d", "layer_norm", "softmax")
        if layer or (function.__name__ == "to" and isinstance(args[1:2] and args[1], torch.device)):
            self.held.append(self.turn.locked())
        return function(*args, **(kwargs or {}))


def see():
    encode = siglip.load_picture_encoder("cpu")
    return lambda: encode(np.zeros((siglip.SIDE, siglip.SIDE, 3), np.uint8))


def read():
    minilm.embed(["Loaded."], device="cpu")
    return lambda: minilm.embed(["Get out.", "Nobody leaves this room."], device="cpu")


def hear():
    network = whisper.Whisper("cpu")
    silence = np.zeros(16000, np.float32)
    # `decode` leaves the encoding to other threads, which `Turns` does not see.
    return lambda: (network._encode(silence), *network.decode([silence], lambda _: None))


@pytest.mark.parametrize("prepare", [see, read, hear])
def test_every_network_takes_its_turn(prepare, monkeypatch, empty_cache):
    """The processor stands in for Apple's GPU. TransNetV2 never runs on that."""
    run, turns = prepare(), Turns()
    monkeypatch.setitem(devices._TURNS, "cpu", turns.turn)
    with turns:
        run()
    assert set(turns.held) == {True}
    assert not turns.turn.locked()
