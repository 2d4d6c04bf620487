"""Lines that announce a recap or a preview, and lines that only seem to."""

import pytest
from support.seasons import RATE, chatter, spoken

from cliffhanger_otio.inserts.find import find_inserts


@pytest.mark.parametrize(
    "words",
    [
        *("Previously on Harbour Lights...", "PREVIOUSLY", "Last time on Harbour Lights:"),
        *("Wat voorafging:", "Was bisher geschah", "Précédemment dans Le Port…"),
        *("Anteriormente en El Puerto...", "Nelle puntate precedenti"),
    ],
)
def test_an_announced_recap_runs_to_the_first_pause(words):
    episode = spoken([(0, 2, words), *chatter(2, 30), *chatter(36, 900)])
    assert find_inserts(episode, []) == [((0, 31 * RATE), "recap")]


@pytest.mark.parametrize(
    "words", ["Next time on Harbour Lights...", "In de volgende aflevering:", "On the next episode"]
)
def test_an_announced_preview_runs_to_the_end(words):
    episode = spoken([*chatter(0, 870), (872, 874, words), *chatter(875, 900)])
    assert find_inserts(episode, []) == [((872 * RATE, episode.frames), "preview")]


@pytest.mark.parametrize(
    "words",
    [
        *("Next time, call first.", "Next time.", "Tomorrow...", "Previously, I was a nurse."),
        *("Next week in Paris.", "Last time on Monday.", "Next time on the bus, sit down."),
    ],
)
def test_everyday_lines_announce_nothing(words):
    cues = [
        (0, 2, words),
        *chatter(2, 30),
        *chatter(36, 870),
        (872, 874, words),
        *chatter(875, 900),
    ]
    assert find_inserts(spoken(cues), []) == []
