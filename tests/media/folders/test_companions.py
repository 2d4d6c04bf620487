import logging
import os
import unicodedata

import pytest

from cliffhanger_otio.core.languages import same_language
from cliffhanger_otio.media.folders import companions as indexing
from cliffhanger_otio.media.folders.companions import companions, find_episodes, holds_picks
from cliffhanger_otio.media.folders.names import episode_name, tags
from cliffhanger_otio.media.subtitles.choice import subtitle_file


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


@pytest.mark.parametrize("suffixes", [[".mov"], [".srt"], [".en.srt"], [".mov", ".srt"]])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_days_are_episodes_in_the_order_of_the_week(tmp_path, suffixes, case):
    days = ["W12.Mon", "W12.Tue", "W12.Wed", "W12.Thu", "W12.Fri", "W12.Sat", "W12.Sun", "W13.Mon"]
    week = [case(f"Show.{day}") for day in days]
    for suffix in [*suffixes, ".picks.csv"]:
        fill(tmp_path, " ".join(day + suffix for day in week))
    episodes = find_episodes(tmp_path)
    assert names(episodes) == " ".join(day + suffixes[0] for day in week)
    for day, episode in zip(week, episodes, strict=True):
        assert {p.name for p in companions(episode)} == {
            day + suffix for suffix in [*suffixes[1:], ".picks.csv"]
        }


@pytest.mark.parametrize(
    "files",
    [
        "Show.Mar.srt Show.Apr.srt Show.May.srt",
        "Show.Part.I.srt Show.Part.II.srt Show.Part.III.srt",
        "Say.It.srt Say.No.srt",
        "S01E05.The.Promo.mov s01e06.the.promo.mov Staff.Picks.mov",
        "ep01.mov ep01.part2.srt",
    ],
)
def test_words_of_a_title_are_no_tags(tmp_path, files):
    fill(tmp_path, files)
    assert names(find_episodes(tmp_path)) == files


def test_a_title_that_ends_like_picks_has_subtitles_and_picks_of_its_own(tmp_path):
    fill(
        tmp_path, "Staff.Picks.mov Staff.Picks.srt Staff.Picks.promo.edl Pilot.mov Pilot.Promo.mov"
    )
    pilot, staff = find_episodes(tmp_path)
    assert subtitle_file(staff, None, None).name == "Staff.Picks.srt"
    assert names(filter(holds_picks, companions(staff))) == "Staff.Picks.promo.edl"
    assert names(filter(holds_picks, companions(pilot))) == "Pilot.Promo.mov"


def test_each_file_that_is_passed_over_is_named_with_the_reason(tmp_path, caplog):
    caplog.set_level(logging.INFO, "cliffhanger")
    fill(tmp_path, "ep1.mov ep1.srt ep1.promo.mov ep2.de.srt ep2.srt ep3.promo.mov ep4.braw a.txt")
    find_episodes(tmp_path, quiet=True)
    assert not caplog.messages
    assert names(find_episodes(tmp_path)) == "ep1.mov ep2.srt"
    assert [message.split(", being ")[1] for message in caplog.messages] == [
        "promos: ep1.promo.mov",
        "further subtitles of one: ep2.de.srt",
        "named as the promo or picks of one that is not there: ep3.promo.mov",
        "neither videos nor text subtitles of a known kind: ep4.braw",
    ]


@pytest.mark.parametrize(
    "video",
    [
        "ep01.final.mov",
        "ep01_v2.mov",
        "ep01_proxy.mp4",
        "EP01 - Final (v3).mxf",
        "ep01v2_1080p.mp4",
    ],
)
def test_a_version_takes_the_episodes_subtitles_and_picks(tmp_path, video):
    fill(tmp_path, "ep01.srt ep01.promo.edl")
    (tmp_path / video).touch()
    assert names(find_episodes(tmp_path)) == video
    assert names(companions(tmp_path / video)) == "ep01.promo.edl ep01.srt"


@pytest.mark.parametrize(
    "video", ["ep10.mov", "ep1_part2.mov", "ep1.5.mov", "ep1b.mov", "ep1-2.mov"]
)
def test_another_episode_is_no_version(tmp_path, video):
    fill(tmp_path, f"ep1.srt ep1.promo.edl {video}")
    assert companions(tmp_path / video) == []
    assert len(find_episodes(tmp_path)) == 2


def test_a_versions_own_files_win(tmp_path):
    fill(tmp_path, "ep.mov ep.srt ep.promo.edl ep_v2.mov ep_v2.en.srt ep_v2.picks.csv")
    assert names(companions(tmp_path / "ep.mov")) == "ep.promo.edl ep.srt"
    assert names(companions(tmp_path / "ep_v2.mov")) == "ep_v2.en.srt ep_v2.picks.csv ep.srt"
    assert subtitle_file(tmp_path / "ep_v2.mov", None, None).name == "ep_v2.en.srt"


def test_subtitles_of_a_version_with_no_video_come_last(tmp_path):
    fill(tmp_path, "ep1.mov ep1_final.srt ep2.mov ep2.srt ep2_old.srt")
    chosen = (subtitle_file(episode, None, None) for episode in find_episodes(tmp_path))
    assert names(chosen) == "ep1_final.srt ep2.srt"


def test_a_folder_is_listed_once_until_it_changes(tmp_path, monkeypatch):
    fill(tmp_path, " ".join(f"ep{n}.mov ep{n}.srt" for n in range(20)))
    os.utime(tmp_path, (0, 0))
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    assert all(map(companions, find_episodes(tmp_path, quiet=True)))
    assert listed == [tmp_path]
    fill(tmp_path, "ep1.picks.csv")
    assert names(companions(tmp_path / "ep1.mov")) == "ep1.picks.csv ep1.srt"


def test_outputs_among_the_episodes_leave_the_index_alone(tmp_path, monkeypatch):
    fill(tmp_path, " ".join(f"ep{n}.mov ep{n}.srt" for n in range(5)))
    episodes = find_episodes(tmp_path, quiet=True)
    monkeypatch.setattr(indexing, "_Listing", None)
    for episode in episodes:
        for suffix in (".otio", ".edl", ".csv", ".txt", ".wav", ".cut"):
            episode.with_suffix(suffix).touch()
        assert companions(episode) == [episode.with_suffix(".srt")]


@pytest.mark.parametrize(
    "name",
    ["ep1.nl.srt", "ep1.sup", "ep1.picks.csv", "ep1.promo.otio", "ep1.Reading (2).txt.rtf"],
)
def test_an_input_is_seen_as_soon_as_it_comes_or_goes(tmp_path, name):
    fill(tmp_path, "ep1.mov")
    episode, path = tmp_path / "ep1.mov", tmp_path / name
    assert companions(episode) == []
    path.touch()
    assert companions(episode) == [path]
    path.unlink()
    assert companions(episode) == []
    path.mkdir()
    assert companions(episode) == []
