import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pysubs2
import pytest
from safetensors.numpy import load_file
from support import made_up

from cliffhanger_otio.analysis.picture.concepts import QUESTIONS, VECTORS
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.edit.ranking.reasons import Reasons
from cliffhanger_otio.scoring.scores import Scores

KINDS = {
    "If you tell anyone, I will kill you.": "threat",
    "Wenn du es jemandem erzählst, bringe ich dich um.": "threat",
    "You have lied to me for twenty years!": "accusation",
    "She's pregnant with his baby.": "reveal",
    "Then who is buried in that grave?": "question",
    "Please, please, you have to help me!": "plea",
    "I have always been in love with you.": "romance",
    "Could you pass the butter?": None,
    "Good morning, everyone!": None,
    "The bus comes at ten past eight.": None,
}
FRAMES, CLIP = 1280, Span(128, 228)
NOTHING = ("best of the rest",)


def test_a_line_is_named_by_its_kind_and_again_without_torch(cli, tmp_path):
    subtitles, path = pysubs2.SSAFile(), tmp_path / "episode.srt"
    for place, text in enumerate(KINDS):
        subtitles.append(pysubs2.SSAEvent(start=9000 * place, end=9000 * place + 2500, text=text))
    subtitles.save(path)
    arguments = ["rank", str(path), "--top", "10", "--json"]
    listed = json.loads(cli(*arguments).out)["segments"]
    named = {s["text"]: {*s["reasons"]} & {*KINDS.values()} for s in listed}
    assert named == {text: {kind} - {None} for text, kind in KINDS.items()}

    program = "import sys; sys.modules['torch'] = None; import cliffhanger_otio.cli as c; c.main()"
    again = subprocess.check_output([sys.executable, "-c", program, *arguments])
    assert json.loads(again)["segments"] == listed


def reasons(span=CLIP, *, fused=None, **changes):
    """Of a still, evenly loud and evenly scored episode, but for the changes to its footage."""
    episode = made_up.episode(FRAMES)
    still = {"motion": np.zeros(FRAMES), "brightness": np.zeros(FRAMES)}
    episode = replace(episode, footage=replace(episode.footage, **still | changes))
    fused = np.zeros(FRAMES) if fused is None else fused
    scores = Scores(fused=fused, streams={}, cues=np.zeros(0), threshold=0.7)
    return Reasons(episode, scores, None)(span)


def during_clip(value, otherwise=0.0):
    values = np.full(FRAMES, otherwise)
    values[CLIP.slice] = value
    return values


def looking_like(description):
    descriptions = [text for texts in QUESTIONS["face"].values() for text in texts]
    return load_file(VECTORS)["face"][descriptions.index(description)]


@pytest.mark.parametrize(
    ("in_clip", "elsewhere", "expected"),
    [
        ("a close-up of a face", "a close-up of a face", ("close-up",)),
        ("a person's whole body, from head to toe", "a landscape", NOTHING),
    ],
)
def test_a_close_up_does_not_depend_on_the_other_shots(in_clip, elsewhere, expected):
    looks = [looking_like(in_clip if shot == 1 else elsewhere) for shot in range(10)]
    assert reasons(**made_up.pictured(np.array(looks))) == expected


@pytest.mark.parametrize(
    ("span", "is_quick"),
    [((100, 130), False), ((100, 160), False), ((100, 190), True), ((100, 500), False)],
    ids=["one short shot", "one cut", "two cuts", "cuts far apart"],
)
def test_quick_cutting_needs_cuts_inside_the_clip(span, is_quick):
    shots = np.array([0, 100, 130, 160, 190, 700, 800, 900, 1000, 1100])
    assert ("quick cutting" in reasons(Span(*span), shots=shots, key_frames=shots)) == is_quick


def test_movement_is_neither_a_stir_in_a_still_episode_nor_a_fade():
    assert reasons(motion=during_clip(0.03)) == ("movement",)
    assert reasons(motion=during_clip(0.005)) == NOTHING
    fade = during_clip(0.03)
    assert reasons(Span(128, 158), motion=fade, brightness=fade.cumsum()) == NOTHING


@pytest.mark.parametrize(
    ("clip_db", "rest_db", "is_loud"), [(-12, -24, True), (-21, -24, False), (-45, -70, False)]
)
def test_loud_is_well_over_the_programme_and_not_quiet(clip_db, rest_db, is_loud):
    sound = replace(
        made_up.episode(FRAMES).footage.sound, loudness_db=during_clip(clip_db, rest_db)
    )
    assert ("loud" in reasons(sound=sound)) == is_loud


def test_a_wordless_clip_says_where_it_stands():
    assert reasons(fused=during_clip(0.75)) == ("top 8% of moments",)
