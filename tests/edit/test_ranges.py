"""Ranges as editors type them."""

from fractions import Fraction
from pathlib import Path

import pytest

from cliffhanger_otio import InputError
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.usable.ranges import Extent


def find(text, start, *, master=None, minutes=20, rate=Fraction(25)):
    clocks = (label and Clock.starting_at(label, rate) for label in (start, master))
    return Extent(Path("ep.mov"), int(minutes * 60 * rate), *clocks).find(text, "--skip")


@pytest.mark.parametrize(
    ("text", "start", "master", "span"),
    [
        ("10:00:33-10:00:37", "10:00:00:00", None, (825, 925)),
        ("10:00:33.4-10:00:37,4", "10:00:00:00", None, (835, 935)),
        ("0:00:33-0:00:37", "10:00:00:00", None, (825, 925)),
        ("0:00:33-", "10:00:00:00", None, (825, 30000)),
        ("10:00:33-", "10:00:00:00", None, (825, 30000)),
        ("-10:00:33", "10:00:00:00", None, (0, 825)),
        ("09:59:00-10:00:33", "10:00:00:00", None, (0, 825)),
        ("19:00-25:00", "10:00:00:00", None, (28500, 30000)),
        ("23:59:50:00-00:00:10:00", "23:59:00:00", None, (1250, 1750)),
        ("10:00:33:00-10:00:37:00", "00:00:00:00", "10:00:00:00", (825, 925)),
        ("00:00:33:00-00:00:37:00", "00:00:00:00", "10:00:00:00", (825, 925)),
        ("01:00:33-01:00:37", "10:00:00:00", "01:00:00:00", (825, 925)),
        ("11:00:33-11:00:37", "10:00:00:00", None, None),
        ("09:00:00:00-10:00:00:00", "10:00:00:00", None, None),
        ("20:00-", "10:00:00:00", None, None),
    ],
)
def test_the_reading_that_lies_in_the_file(text, start, master, span):
    assert find(text, start, master=master) == span


def test_two_readings_that_differ_are_refused():
    with pytest.raises(InputError, match=r"ambiguous.*3900.00-3910.00.*300.00-310.00"):
        find("1:05:00-1:05:10", "01:00:00:00", minutes=90)
    with pytest.raises(InputError, match=r"ambiguous.*the master's timecode"):
        find("10:01:00:00-10:01:05:00", "10:00:00:00", master="09:59:30:00")


def test_readings_that_only_drift_apart_are_both_covered():
    film = Fraction(24000, 1001)
    assert find("0:10:00-0:10:10", "00:00:00:00", rate=film) == (14386, 14640)
