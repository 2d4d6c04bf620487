"""The inserts and the picks of a whole season."""

import pickle
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from support.seasons import chatter, make_season, spoken
from support.synthetic import write_srt, write_video

from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.core.spans import runs, to_mask
from cliffhanger_otio.inserts.find import find_inserts
from cliffhanger_otio.picks.season import label_episodes, label_season


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    return make_season(tmp_path_factory.mktemp("season"), 3, shots=12)


@pytest.fixture(scope="module")
def episodes(season):
    return [made.episode() for made in season]


def overlap(found, truth):
    return (found & truth).sum() / (found | truth).sum()


def test_recaps_titles_and_previews_are_found(season, episodes):
    for made, episode in zip(season, episodes, strict=True):
        inserts = find_inserts(episode, episodes[::-1])
        assert [insert.kind for insert in inserts] == [
            part for part in dict.fromkeys(made.parts) if part != "body"
        ]
        for span, kind in inserts:
            assert list(span) == pytest.approx(list(runs(made.mask(kind))[0]), abs=2)


def test_picks_come_from_the_preview_before_and_never_from_a_recap(season, episodes, caplog):
    labelled = label_episodes(episodes)
    assert "ep01.mp4" in caplog.text
    for made, one in zip(season[1:], labelled, strict=True):
        assert overlap(one.picked, made.picked) > 0.97
        assert overlap(one.body, made.mask("body")) > 0.99
        assert one.origin.startswith("the pictures of the preview at the end of ep0")


def test_returns_to_an_angle_are_no_insert(episodes):
    assert [find_inserts(episode, []) for episode in episodes] == [[], [], []]


def test_a_second_call_imports_nothing_heavy(episodes):
    inserts = find_inserts(episodes[1], episodes)
    script = (
        "import pickle, sys; from cliffhanger_otio.inserts.find import find_inserts; "
        "episodes = pickle.load(sys.stdin.buffer); print(find_inserts(episodes[1], episodes)); "
        "assert not {'faiss', 'scipy', 'torch', 'av'} & set(sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps(episodes),
        capture_output=True,
        check=True,
    )
    assert done.stdout.decode().strip() == str(inserts)


def test_a_promo_video_gives_the_picks(season, tmp_path):
    made = replace(season[0], path=tmp_path / "ep01.mp4")
    for suffix in (".mp4", ".srt"):
        shutil.copy(season[0].path.with_suffix(suffix), tmp_path)
    picks = [shot for shot in made.shots[:-3] if shot.is_picked]
    pictures = (picture for shot in picks for picture in shot.pictures())
    write_video(tmp_path / "ep01.promo.mp4", pictures, channels=())
    [one] = label_episodes([made.episode()])
    assert one.origin == "the pictures of ep01.promo.mp4"
    assert overlap(one.picked, made.picked) > 0.97


def test_a_season_of_subtitles_with_each_kind_of_companion(tmp_path):
    season = make_season(tmp_path, 5, video=False)
    (tmp_path / "ep02.picks.csv").write_text("start_s;end_s\n1;2\n20;22,4\n")
    write_srt(tmp_path / "ep03.promo.srt", [(1, 2, season[2].shots[8].line.upper())])
    second, third, *rest = label_season(tmp_path, AnalysisOptions())
    assert runs(second.picked) == [(25, 50), (500, 560)], "listed picks overrule the recap"
    assert runs(third.picked) == [pytest.approx(tuple(season[2].spans[8]), abs=3)]
    assert third.origin == "the words of ep03.promo.srt"
    for made, one in zip(season[3:], rest, strict=True):
        assert overlap(to_mask(runs(one.picked), made.frames), made.picked) > 0.85
        assert not one.body[runs(made.mask("recap"))[0].slice][:-3].any()


def test_every_preview_of_a_long_season_of_subtitles_is_found(tmp_path):
    season = make_season(tmp_path, 30, video=False)
    labelled = label_episodes([made.episode() for made in season])
    assert [one.episode.path for one in labelled] == [made.path for made in season[1:]]


def test_a_doubtful_announcement_needs_a_quick_montage(episodes):
    def with_shots(starts):
        level = np.full(30000, 0.5)
        footage = replace(episodes[0].footage, shots=np.array(starts), brightness=level)
        cues = spoken([(1180, 1181, "Next time..."), *chatter(1182, 1199)]).cues
        return replace(episodes[0], key=str(starts), frames=30000, cues=cues, footage=footage)

    slow = list(range(0, 29500, 125))
    assert find_inserts(with_shots([*slow, 29500, 29750]), []) == []
    quick = with_shots([*slow, *range(29500, 30000, 40)])
    assert find_inserts(quick, []) == [((29500, 30000), "preview")]


@pytest.mark.parametrize("copy", ["ep02_v2", "ep02 for Anna", "zz"])
def test_of_two_versions_one_is_learnt_from_and_the_other_is_named(tmp_path, caplog, copy):
    make_season(tmp_path, 4, video=False)
    shutil.copy(tmp_path / "ep02.srt", tmp_path / f"{copy}.srt")
    (tmp_path / f"{copy}.picks.csv").write_text("start_s,end_s\n20,22\n")
    names = [one.episode.path.stem for one in label_season(tmp_path, AnalysisOptions())]
    assert names == [copy, "ep03", "ep04"]
    assert "ep02.srt" in caplog.text
