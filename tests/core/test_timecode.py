from fractions import Fraction

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliffhanger_otio.core.timecode import Clock

NTSC, FILM = Fraction(30000, 1001), Fraction(24000, 1001)
CLOCKS = [Clock(Fraction(rate)) for rate in (24, 25, 30, 50, 60)] + [
    Clock(FILM),
    *(Clock(rate, 0, drop) for rate in (NTSC, 2 * NTSC) for drop in (False, True)),
]


@given(st.sampled_from(CLOCKS), st.integers(0, 2_000_000))
def test_timecode_reads_back_and_agrees_with_otio(clock, frame):
    label = clock.timecode(frame)
    assert clock.frame(label) == frame
    rate = float(clock.rate)
    assert label == otio.opentime.RationalTime(frame, rate).to_timecode(rate, clock.drop_frame)


@given(st.sampled_from(CLOCKS), st.integers(0, 3600))
def test_a_length_reads_its_seconds_and_never_more(clock, seconds):
    wanted = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    label = clock.timecode(clock.frames_in(seconds))
    if clock.drop_frame and seconds % 60 == 0 and seconds % 600:
        assert label < wanted
    else:
        assert (label[:8], label[9:]) == (wanted, "00")


def test_drop_frame_skips_two_labels_a_minute():
    clock = Clock.starting_at("01:00:00;00", NTSC)
    assert clock.start_frame == 107892
    assert [clock.timecode(frame) for frame in (1799, 1800)] == ["01:00:59;29", "01:01:00;02"]


@pytest.mark.parametrize(
    ("text", "frame"),
    [("90", 2250), ("1:30", 2250), ("0:01:30,4", 2260), ("10:00:01:05", 30), ("2s", 50)],
)
def test_positions_as_editors_type_them(text, frame):
    assert Clock.starting_at("10:00:00:00", Fraction(25)).position(text) == frame
