import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from cliffhanger_otio.cli import main
from cliffhanger_otio.encoders import hub

QUICK = (
    *("core/test_sentences.py", "core/test_timecode.py", "project/test_structure.py"),
    *("media/folders", "media/subtitles", "media/test_frame_rate.py", "media/test_probe.py"),
    *("analysis/sound/test_meter.py", "analysis/transcript/test_subtitles.py"),
    *("matching/test_by_words.py", "inserts/test_announcements.py", "picks/readers"),
    "scoring/reader",
    *("training/test_metrics.py", "edit/test_ranges.py", "export/test_timelines.py"),
)
"""What `pytest -m quick` runs, less any test in them that reads the shared media."""

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# A job in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    places = [Path(__file__).parent / name for name in QUICK]
    for item in items:
        if any(map(item.path.is_relative_to, places)) and "shared" not in item.fixturenames:
            item.add_marker(pytest.mark.quick)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """A quick test gets no encoder from the hub: not in its fixtures, nor in another process."""

    def refuse(encoder, *_):
        pytest.fail(f"A quick test asked for {encoder.name}. Move it out of QUICK in conftest.py.")

    with pytest.MonkeyPatch.context() as patch:
        if item.get_closest_marker("quick"):
            patch.setattr(hub.Encoder, "folder", refuse)
            patch.setattr(hub.Encoder, "fetch", refuse)
            patch.setenv(hub.FOLDER_VARIABLE, os.devnull)
        return (yield)


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    os.environ["CLIFFHANGER_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("CLIFFHANGER_READER", None)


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
