"""The story model's lines and measures, and the position that goes with it."""

from dataclasses import replace

import numpy as np
import pytest
from support import made_up

from cliffhanger_otio.api.demo import _SCRIPT as DEMO_SCRIPT
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.sentences import rebuild_sentences
from cliffhanger_otio.scoring.model import load_model, save_model
from cliffhanger_otio.scoring.scores import run_streams, score
from cliffhanger_otio.scoring.story import subjects
from cliffhanger_otio.scoring.story.lines import line_sizes
from cliffhanger_otio.scoring.stream import Material
from cliffhanger_otio.scoring.streams.story import STORY
from cliffhanger_otio.scoring.streams.usual_position import habit

KOREAN = ("버터 좀 건네줄래?", "버스는 여덟 시 십 분에 와", "누구한테든 말하면 널 죽여 버릴 거야")
JAPANESE = ("バターを取ってくれる？", "バスは八時十分に来る", "誰かに話したらお前を殺す")
BARE = tuple(line.lower().rstrip(".?").replace(",", "") for line in made_up.LINES)


def subtitles(lines, frames=None):
    return made_up.episode(
        frames or 100 * len(lines), spoken=made_up.cues(lines=lines), video=False
    )


def test_cues_are_joined_only_where_full_stops_are_written():
    assert rebuild_sentences(made_up.cues(lines=KOREAN)).texts == list(KOREAN)
    written = made_up.cues(lines=("Who? I know what", "you did."))
    assert rebuild_sentences(written).texts == ["Who?", "I know what you did."]
    bare = rebuild_sentences(made_up.cues(lines=("Who? I know", "you do")))
    assert (bare.texts, bare.cue_of_piece.tolist()) == (["Who?", "I know", "you do"], [0, 0, 1])


def test_a_korean_line_is_sized_by_its_syllables():
    assert line_sizes(["사랑했었습니다만은.", "네.", "I know that."]).tolist() == [4, 1, 3]


@pytest.mark.parametrize(
    ("lines", "threat"),
    [(KOREAN, 2), (JAPANESE, 2), (BARE, made_up.THREAT), (made_up.LINES[3:6], 1)],
    ids=["Korean", "Japanese", "unpunctuated", "three lines"],
)
def test_the_threat_comes_first(lines, threat):
    assert score(subtitles(lines), load_model()).cues.argmax() == threat


def test_a_short_pause_is_part_of_the_talk_and_a_long_one_is_not():
    spoken = (Cue(0, 2, "Get out."), Cue(3, 5, "Make me."), Cue(9, 11, "Good morning."))
    fused = score(made_up.episode(275, spoken=spoken, video=False), load_model()).fused
    assert fused[62] > 0 == fused[175]


def test_subjects_do_not_depend_on_the_size_of_a_block(monkeypatch):
    random = np.random.default_rng(0)
    tokens = [random.zipf(1.3, random.integers(1, 9)) for _ in range(301)]
    whole = np.array(subjects.subjects(tokens))
    monkeypatch.setattr(subjects, "_CHUNKS_AT_ONCE", 3)
    assert np.array(subjects.subjects(tokens)) == pytest.approx(whole, abs=1e-6)


def test_a_scene_whose_subject_returns_is_told_from_one_whose_does_not():
    scenes = [1, 2, 3, 4, 1]
    tokens = [np.array([0, 100 * scene + n % 10]) for scene in scenes for n in range(40)]
    later, earlier = subjects.subjects(tokens)[12:14]
    assert later[20] > 0 == later[60] == earlier[20]
    assert earlier[180] > 0 == earlier[140]


@pytest.mark.parametrize(
    ("lines", "minutes", "kind"),
    [(KOREAN, 80, "korean"), (JAPANESE, 1, "japanese"), (BARE, 80, "film"), (BARE, 44, "episode")],
)
def test_position_follows_the_kind_of_programme(lines, minutes, kind):
    episode = subtitles(lines, minutes * 1500)
    position = run_streams(load_model(), Material(episode))["usual_position"]
    assert habit(episode) == kind
    assert (position[0] - position[-1] > 1) == (kind in ("episode", "film"))


def test_the_demo_puts_its_threat_and_its_confession_first():
    spoken = tuple(Cue(4 * n, 4 * n + 2.5, line) for n, line in enumerate(DEMO_SCRIPT) if line)
    cues = score(made_up.episode(1600, spoken=spoken, video=False), load_model()).cues
    best = {spoken[row].text.split()[-1] for row in np.argsort(-cues)[:3]}
    assert best >= {"dead.", "him."}


def test_a_model_holds_its_own_copy_of_the_networks(tmp_path):
    model, material = load_model(), Material(subtitles(made_up.LINES))
    halved = replace(model, streams={STORY.name: model.streams[STORY.name].scaled(0.5)})
    save_model(halved, tmp_path / "show.model")
    own, whole = (run_streams(m, material) for m in (load_model(tmp_path / "show.model"), model))
    assert own[STORY.name] == pytest.approx(whole[STORY.name] / 2, abs=1e-5, nan_ok=True)
