import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from cliffhanger_otio.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["CLIFFHANGER_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIFFHANGER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def shared():
    """Real footage and dialogue that belong to others, in a folder beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "media").is_dir():
        pytest.skip("needs the real media in ../shared")
    return folder


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the real command: cli("rank", path, "--json")."""
    monkeypatch.setenv("COLUMNS", "160")

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return run
