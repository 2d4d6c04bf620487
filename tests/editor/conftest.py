import shutil

import pytest
from support.browser import browser as browser
from support.editor_page import LINES
from support.synthetic import numbered_video, write_srt
from support.video_kinds import PRORES

from cliffhanger_otio import CutOptions, RankOptions, draft, open_editor


@pytest.fixture(scope="session")
def drafted_folder(tmp_path_factory):
    """An episode in a format that no browser plays, and its cut."""
    folder = tmp_path_factory.mktemp("editor")
    write_srt(folder / "ep01.srt", LINES)
    video = folder / "ep01.mov"
    numbered_video(video, 1100, shot_frames=100, timecode="10:00:00:00", codec=PRORES)
    ranking = RankOptions(skip=["38-42"])
    draft(video, folder / "ep01.cut", cut=CutOptions(duration_s=8), ranking=ranking)
    return folder


@pytest.fixture
def job(drafted_folder, tmp_path):
    return shutil.copytree(drafted_folder, tmp_path / "job")


@pytest.fixture
def editor(job):
    with open_editor(job / "ep01.cut", browser=False) as served:
        yield served
