"""Words that look like a description, a speaker or a lyric, and are spoken."""

import pytest
from support.synthetic import write_srt

from cliffhanger_otio.media.subtitles import read_subtitles

SPOKEN = {
    "He works for (Mr Smith) now.": "He works for (Mr Smith) now.",
    "פגשתי את (דני) אתמול.": "פגשתי את (דני) אתמול.",
    "The sign said\nKEEP OUT": "The sign said KEEP OUT",
    "ONE CONDITION: you leave tonight.": "ONE CONDITION: you leave tonight.",
    "VERDICT: GUILTY.": "VERDICT: GUILTY.",
    "♪ Oh baby\n電気を消して": "電気を消して",
    "(I KILLED HIM.)": "I KILLED HIM.",
}


@pytest.mark.parametrize(("shown", "said"), SPOKEN.items())
def test_spoken_words_are_kept(tmp_path, shown, said):
    ordinary = [(n, n + 0.5, f"Line {n} is an ordinary one.") for n in range(2, 6)]
    assert read_subtitles(write_srt(tmp_path / "a.srt", [(0, 1, shown), *ordinary]))[0].text == said
