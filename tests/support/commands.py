"""The command as a process of its own, and a small episode to run it on."""

import sys

import pytest
from support.synthetic import numbered_video, write_srt

COMMAND = [sys.executable, "-m", "cliffhanger_otio"]
RAW = ("-c:v", "rawvideo", "-pix_fmt", "uyvy422")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and counters")


def short_episode(folder):
    write_srt(folder / "ep.srt", [(1, 3, "Who let you in?"), (5, 7, "Nobody did.")])
    return numbered_video(folder / "ep.mov", 240, codec=RAW)
