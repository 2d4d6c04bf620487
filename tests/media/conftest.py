import pytest
from support.synthetic import numbered_video
from support.video_kinds import GOP, PCM


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    path = tmp_path_factory.mktemp("media") / "clean.mov"
    return numbered_video(path, 200, codec=(*GOP, *PCM))
