"""Nothing leaves the machine."""

import os
import subprocess
import sys

import pytest
from support.commands import short_episode


@pytest.fixture
def episode(tmp_path, empty_cache):
    return short_episode(tmp_path)


def test_with_fetched_encoders_nothing_opens_a_connection(cli, episode, tmp_path):
    assert cli("fetch", tmp_path / "encoders").code == 0
    script = f"""
import os, sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(9))
import cliffhanger_otio as cliffhanger
cliffhanger.find("a door", {str(episode)!r})
cliffhanger.draft({str(episode)!r})
"""
    suite = {
        "CLIFFHANGER_ENCODERS": str(tmp_path / "encoders"),
        "HF_HUB_CACHE": str(tmp_path / "none"),
    }
    for settings in (suite, {"CLIFFHANGER_CACHE": str(tmp_path / "other")}):
        subprocess.run([sys.executable, "-c", script], env=os.environ | settings, check=True)
    for path in (tmp_path / "encoders").rglob("*.safetensors"):
        path.unlink()
