from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.structure.order import Quote, promo_order

LINES = [range(n, n + 1) for n in (10, 80, 60)]


def test_bites_play_as_in_the_story():
    cues = [Cue(10 * n, 10 * n + 9, "So it goes on.") for n in range(100)]
    assert promo_order([Quote(cues, lines) for lines in LINES]) == [0, 2, 1]


def test_a_line_that_ends_its_scene_closes_in_place_of_a_later_one():
    starts = [10 * n + 100 * (n > 60) for n in range(100)]
    cues = [Cue(start, start + 9, "So it goes on.") for start in starts]
    cues[80] = Cue(starts[80], starts[81], "So it goes on, and...")
    assert promo_order([Quote(cues, lines) for lines in LINES]) == [0, 1, 2]
