import runpy
import sys
from pathlib import Path

import pytest

import cliffhanger_otio as cliffhanger

EXAMPLES = Path(__file__).parents[2] / "examples"
EXPECTED = {"draft_a_promo.py": "375 frames", "find_moments.py": "I killed him."}


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    return cliffhanger.make_demo_episode(tmp_path_factory.mktemp("demo"))


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_example(name, episode, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, str(episode), str(tmp_path)])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    assert EXPECTED[name] in capsys.readouterr().out
    assert list(tmp_path.glob("*.otio"))


def test_every_public_name_is_documented():
    page = (EXAMPLES.parent / "docs/api.md").read_text(encoding="utf-8")
    assert all(getattr(cliffhanger, name) for name in cliffhanger.__all__)
    assert [name for name in cliffhanger.__all__ if f"`{name}" not in page] == []
