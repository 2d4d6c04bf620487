"""What is left out as a recap, a preview or titles, and what is story."""

import json
import random
import re
import runpy
import shutil
from dataclasses import astuple, replace
from pathlib import Path
from statistics import mean, median

import pytest
from support.seasons import RATE, Shot, spoken, written
from support.synthetic import write_srt

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.inserts.find import find_inserts
from cliffhanger_otio.matching import quotes
from cliffhanger_otio.matching.repeats import shared_pictures
from cliffhanger_otio.media.subtitles import read_subtitles

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "inserts.py"
SCATTERED = [150, 40, 110, 75]


def story(seed, count=200):
    """Lines that no other seed has."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("abdeiklmnoprstu", k=5)) for _ in range(6 * count)]
    return [" ".join(words[n : n + 6]).capitalize() + "." for n in range(0, len(words), 6)]


def timed(lines):
    return [(4 * n, 4 * n + 3.6, line) for n, line in enumerate(lines)]


def quoting(lines, places):
    return [lines[place] for place in places]


def kinds(lines, *, before=None, after=None):
    sides = {"ep1.srt": before, "ep3.srt": after}
    others = [spoken(timed(some), name) for name, some in sides.items() if some]
    return [insert.kind for insert in find_inserts(spoken(timed(lines), "ep2.srt"), others)]


@pytest.fixture
def recapped(tmp_path):
    """ep02.srt, which opens on 15.6 s of ep01.srt."""
    write_srt(tmp_path / "ep01.srt", timed(story(1, 60)))
    write_srt(tmp_path / "ep02.srt", timed(quoting(story(1, 60), [50, 9, 30, 20]) + story(2, 60)))
    return tmp_path / "ep02.srt"


def findings(result):
    assert result.code == 0, result.err
    return re.findall(r"leaving out the (\w+) from (\S+) to (\S+)\.", " ".join(result.err.split()))


RECAP = ("recap", "00:00:00:00", "00:00:15:15")


def test_the_neighbour_is_the_episodes_own_subtitles_and_never_a_version(cli, recapped):
    folder = recapped.parent
    write_srt(folder / "ep01.de.srt", timed(story("German")))
    for name in ("ep01.promo.srt", "ep01_trailer.srt"):
        write_srt(folder / name, timed(story(1)[:3]))
    for name in ("ep02_v2.srt", "ep01z.srt", "ep02 for Anna.srt"):
        write_srt(folder / name, [*map(astuple, read_subtitles(recapped)[:-2]), (300, 302, name)])
    assert findings(cli("rank", recapped)) == [RECAP]
    assert findings(cli("rank", folder / "ep02_v2.srt")) == [RECAP]


def test_the_neighbour_is_read_in_the_episodes_language(cli, recapped):
    for name in ("ep01", "ep02"):
        shutil.move(recapped.with_stem(name), recapped.with_stem(f"{name}.nl"))
        write_srt(recapped.with_stem(name), timed(story(name, 20)))
    assert findings(cli("rank", recapped.with_stem("ep02.nl"))) == [RECAP]


def test_a_damaged_neighbour_is_named_and_the_other_still_counts(cli, recapped):
    recapped.with_stem("ep03").write_bytes(b"")
    result = cli("rank", recapped)
    assert findings(result) == [RECAP]
    assert "Not compared with ep02.srt" in result.err


def test_the_message_gives_the_option_that_overrules_it(cli, recapped):
    def first_frame(result):
        return min(segment["start_frame"] for segment in json.loads(result.out)["segments"])

    command = "rank", recapped, "--json", "--top", 100
    found = cli(*command)
    [kept] = re.findall(r"--include\s+(\S+)", found.err)
    overruled = cli(*command, "--include", kept)
    assert findings(overruled) == []
    assert first_frame(overruled) < 15 * RATE <= first_frame(found)
    assert findings(cli(*command, "--include", "0-8")) == [("recap", "00:00:08:00", RECAP[2])]


@pytest.mark.parametrize("name", ["ep2_v2.srt", "ep2.final.srt", "EP2 (copy).en.srt"])
def test_a_version_by_name_is_no_neighbour_however_little_is_left(name):
    version = spoken(timed(story(2)[:30] + story(9)), name)
    assert find_inserts(spoken(timed(story(2)), "ep2.srt"), [version]) == []


def test_a_version_by_its_lines_is_no_neighbour_however_they_are_divided():
    recut = story(2)[:20] + story(9)[:5] + [line.replace(" ", ", ", 1) for line in story(2)[30:]]
    assert kinds(story(2), before=recut, after=story(2)[:40]) == []
    assert kinds(story(2), before=story(2)[:20] + story(9)) == ["titles"]


def test_a_version_by_its_pictures_is_no_neighbour(tmp_path):
    shots = [Shot(20 + number, False, number, 30) for number in range(14)]
    first = written(tmp_path / "a.mp4", shots, []).episode()
    second = written(tmp_path / "b.mp4", shots[:2] + shots[3:], []).episode()
    assert shared_pictures(first, second) > 0.5
    assert find_inserts(first, [second]) == []


def test_a_long_still_shot_is_not_searched(tmp_path, monkeypatch):
    monkeypatch.setattr(quotes, "trace", lambda *_, **__: pytest.fail("it was traced"))
    made = written(tmp_path / "still.mp4", [Shot(0, False, 0, 21 * RATE)], [])
    assert find_inserts(made.episode(), []) == []


def test_new_subtitles_do_not_trace_the_pictures_again(tmp_path, monkeypatch):
    episode = written(tmp_path / "a.mp4", [Shot(n, True, n, 20) for n in range(3)], []).episode()
    before = find_inserts(episode, [])
    monkeypatch.setattr(quotes, "trace", lambda *_, **__: pytest.fail("it was traced"))
    assert find_inserts(replace(episode, key="new", cues=(Cue(0, 1, "Bye."),)), []) == before


def test_the_real_callback_is_story(shared):
    cues = read_subtitles(shared / "media" / "steel-opening.srt")
    assert find_inserts(spoken(map(astuple, cues)), []) == []


@pytest.mark.parametrize(
    ("places", "announcement", "found"),
    [
        ([150, 153, 155, 158], [], []),
        ([100, 103, 180, 183], [], []),
        ([190, 110, 160, 135], [], ["preview"]),
        ([150, 158, 153], ["Coming up..."], ["preview"]),
    ],
)
def test_a_teaser_is_announced_or_samples_many_scenes(places, announcement, found):
    assert kinds(announcement + quoting(story(2), places) + story(2)) == found


def test_a_replay_of_the_last_scene_is_story_in_both_episodes():
    replaying = quoting(story(1), [192, 194, 195, 197, 199]) + story(2)
    assert kinds(replaying, before=story(1)) == kinds(story(1), after=replaying) == []


def test_a_flashback_to_one_scene_is_story_unless_it_is_announced():
    flashback = quoting(story(1), [80, 83, 85, 88, 90])
    assert kinds(flashback + story(2), before=story(1)) == []
    assert kinds(["Earlier this season...", *flashback, *story(2)], before=story(1)) == ["recap"]
    assert kinds(quoting(story(1), SCATTERED) + story(2), before=story(1)) == ["recap"]


def test_a_hosts_catchphrases_are_no_titles():
    ritual = ["Come on in, everyone!", "Ready for today's game?", "Take your places.", "Off we go!"]
    first, second = (story(n)[: 10 * n] + ritual + story(-n - 9) for n in (1, 2))
    assert kinds(second, before=first) == []


@pytest.mark.parametrize("show", ["doctor-who", "soap-port-charles", "korean-reality"])
def test_real_seasons_keep_their_story_and_lose_their_inserts(shared, show):
    benchmark = runpy.run_path(BENCHMARK)
    runs = benchmark["sample_runs"](shared / "dialogue" / f"{show}.jsonl.gz", 2)
    lost = [share for run in runs for share in benchmark["losses"](run)]
    assert median(lost) == 0
    assert mean(lost) < 0.005
    if show != "korean-reality":  # No two of its episodes follow one another.
        found = benchmark["recoveries"](runs)
        assert all(found["promo", True])
        assert mean(found["promo", False]) >= 0.75


def test_a_long_tail_without_dialogue_hides_no_preview():
    lines = story(2) + quoting(story(3), SCATTERED)
    episode, following = spoken(timed(lines), "ep2.srt"), spoken(timed(story(3)), "ep3.srt")
    [preview] = find_inserts(episode, [following])
    with_tail = replace(episode, key="tail", frames=episode.frames + 300 * RATE)
    assert find_inserts(with_tail, [following]) == [preview]
