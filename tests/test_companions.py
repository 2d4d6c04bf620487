import unicodedata

import pytest

from cliffhanger_otio.media.companions import companions, episode_name, find_episodes, tags
from cliffhanger_otio.media.languages import same_language


def fill(folder, names):
    for name in names.split():
        (folder / name).touch()


def names(paths):
    return " ".join(path.name for path in paths)


def test_each_episode_is_found_once_in_natural_order(tmp_path):
    fill(tmp_path, "ep10.MP4 ep10.nl.srt ep10.promo.mp4 ep2.en.srt ep2.nl.srt ep2.promo.srt")
    fill(tmp_path, "ep1.mxf ._ep1.mxf ep1.5.srt ep3.nl.forced.srt ep3.fr.sdh.vtt notes.txt")
    (tmp_path / "old.mov").mkdir()
    assert names(find_episodes(tmp_path)) == "ep1.5.srt ep1.mxf ep2.en.srt ep3.fr.sdh.vtt ep10.MP4"
    assert "ep2.nl.srt ep3.fr" in names(find_episodes(tmp_path, language="Dutch"))


def test_names_with_dots(tmp_path):
    fill(tmp_path, "Show.S01E01.1080p.mp4 Show.S01E01.1080p.en.srt Show.S01E02.1080p.en.hi.srt")
    fill(tmp_path, "Show.S01E02.1080p.picks.csv Show.S01E03.Let.It.Be.srt")
    first, second, _ = find_episodes(tmp_path)
    assert names(companions(first)) == "Show.S01E01.1080p.en.srt"
    assert episode_name(second) == "Show.S01E02.1080p"
    assert names(companions(second)) == "Show.S01E02.1080p.picks.csv"


def test_subtitles_alone_find_their_picks(tmp_path):
    fill(tmp_path, "ep.nl.srt ep.promo.srt ep.picks.csv ep.part2.srt ep.part2.promo.srt")
    assert names(companions(tmp_path / "ep.nl.srt")) == "ep.picks.csv ep.promo.srt"
    assert tags(tmp_path / "ep.promo.srt", tmp_path / "ep.nl.srt") == ["promo"]


def test_accents_match_however_they_are_composed(tmp_path):
    fill(tmp_path, "Café.mp4 " + unicodedata.normalize("NFD", "Café.srt"))
    assert len(companions(tmp_path / "Café.mp4")) == len(find_episodes(tmp_path)) == 1


@pytest.mark.parametrize("name", ["NL", "nld", "dut", "nl-BE", "nl_NL", "Dutch", "Nederlands"])
def test_a_language_by_any_name(name):
    assert same_language(name, "nl")
    assert not same_language(name, "de")


@pytest.mark.parametrize("name", [None, "", "und", "1080p", "-"])
def test_an_unknown_language_matches_nothing(name):
    assert not same_language(name, name)
