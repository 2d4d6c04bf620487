"""Teasers, recaps and titles, found by their pictures."""

from support.seasons import Shot, written

from cliffhanger_otio.inserts.find import find_inserts


def test_a_teaser_of_the_same_episode(tmp_path):
    body = [Shot(number % 3, False, number, 50) for number in range(14)]
    parts = ["preview"] * 3 + ["body"] * 14
    made = written(tmp_path / "ep.mp4", [body[9], body[4], body[12], *body], parts)
    assert find_inserts(made.episode(), []) == [((0, 150), "preview")]


def test_a_recap_of_the_scene_that_touches_the_preview(tmp_path):
    first, second = ([Shot(n % 3, False, base + n, 50) for n in range(12)] for base in (0, 50))
    recap, preview = [first[2], first[-1], first[6]], [second[8], second[0], second[4]]
    pair = [
        written(tmp_path / "ep1.mp4", first + preview, ["body"] * 12 + ["preview"] * 3).episode(),
        written(tmp_path / "ep2.mp4", recap + second, ["recap"] * 3 + ["body"] * 12).episode(),
    ]
    assert find_inserts(pair[0], pair) == [((600, 750), "preview")]
    assert find_inserts(pair[1], pair) == [((0, 150), "recap")]


def test_titles_after_a_long_cold_open(tmp_path, monkeypatch):
    monkeypatch.setattr("cliffhanger_otio.inserts.zones._OPENING_S", 4)
    titles = [Shot(10 + number, True, number, 55) for number in range(5)]
    pair = []
    for number, cold_open in ((1, 4), (2, 6)):
        body = [Shot(n % 3, False, 100 * number + n, 60) for n in range(16)]
        shots = body[:cold_open] + titles + body[cold_open:]
        pair.append(written(tmp_path / f"ep{number}.mp4", shots, []).episode())
    assert find_inserts(pair[0], pair) == [((240, 515), "titles")]
    assert find_inserts(pair[1], pair) == [((360, 635), "titles")]
