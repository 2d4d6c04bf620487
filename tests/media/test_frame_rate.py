from fractions import Fraction

import pytest

from cliffhanger_otio.media.frame_rate import edit_rate

NTSC, FILM = Fraction(30000, 1001), Fraction(24000, 1001)


@pytest.mark.parametrize(
    ("average", "base", "expected"),
    [
        (Fraction(286300, 11929), 24, 24),
        (Fraction(2997, 125), Fraction(2997, 125), FILM),
        (25, 50, 25),
        (Fraction(2961, 100), 30, 30),
        (24, 25, 25),
        (Fraction(2997, 100), 600, NTSC),
        (27, 120, 30),
        (15, 15, 15),
        (3, Fraction(39, 2), 24),
    ],
)
def test_the_rate_that_an_nle_would_use(average, base, expected):
    assert edit_rate(Fraction(average), Fraction(base)) == expected
