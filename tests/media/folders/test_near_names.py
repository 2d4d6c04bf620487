"""Videos named almost as their subtitles are."""

import pytest

from cliffhanger_otio.media.folders.companions import companions, similar_subtitles


@pytest.mark.parametrize(
    ("name", "is_used"),
    [
        *((name, True) for name in ("ep01_1080p25", "ep01_ProRes422HQ", "ep01 copy 2")),
        *((name, False) for name in ("ep01_R2", "ep01 (1)", "ep01_2027-01-04")),
    ],
)
def test_subtitles_are_used_or_named(tmp_path, name, is_used):
    video, subtitles = tmp_path / f"{name}.mov", tmp_path / "ep01.srt"
    for path in (video, subtitles, tmp_path / "ep0.srt"):
        path.touch()
    assert (companions if is_used else similar_subtitles)(video) == [subtitles]
