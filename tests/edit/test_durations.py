from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cliffhanger_otio import CutOptions, InputError
from cliffhanger_otio.core.timecode import Clock
from cliffhanger_otio.edit.assembly.assemble import slot_frames
from cliffhanger_otio.edit.cut import Format
from cliffhanger_otio.edit.options.durations import Duration


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        *((typed, "30") for typed in (30, "30", " 30s", ":30", "0:30", "00:30", "00:00:30")),
        *((typed, "30") for typed in ("00:00:30:00", "00;00;30;00", ":30:00")),
        *((typed, "90") for typed in (":90", "1:30", "00:01:30")),
        *(("7.5", "7.5"), ("7,5", "7.5"), (":29:12", "29s12f"), ("00:00:29:12", "29s12f")),
    ],
)
def test_durations_as_editors_type_them(typed, label):
    assert CutOptions(duration_s=typed).duration.label == label


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("29:12", "Give 00:00:29:12 for the one, or 00:29:12:00 for the other"),
        ("00:30:00", "Give 00:00:30:00 for the one, or 00:30:00:00 for the other"),
        *((typed, "Give a length such as") for typed in ("", "half", "-5", "nan", "00:00:75:00")),
        *((typed, "from 0.5 to 3600") for typed in ("0", "02:00:00:00", float("nan"))),
        ("00:00:29:25", "at 25 fps they count only to 24"),
    ],
)
def test_a_duration_that_is_unclear_is_refused(typed, told):
    with pytest.raises(InputError, match=told):
        Duration.of(typed).seconds_at(Fraction(25))


@given(st.integers(60, 80_000), st.sampled_from([24000, 30000, 60000]), st.booleans())
def test_a_typed_timecode_is_that_many_frames(frames, rate, drop_frame):
    shape = Format(rate=Fraction(rate, 1001), drop_frame=drop_frame and rate > 24000)
    typed = Clock(shape.rate, 0, shape.drop_frame).timecode(frames)
    assert slot_frames(Duration.of(typed), shape) == frames
