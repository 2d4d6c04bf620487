"""Any cut comes back from each timeline format as it went in."""

from pathlib import PurePosixPath

import opentimelineio as otio
import pytest
from hypothesis import given
from support.cuts import COUNTINGS, clip, cut_of, cuts, source, written
from support.timeline_readers import READERS, frames_since_midnight

from cliffhanger_otio.core.timecode import Clock

FULL_FORMATS = (".otio", ".xml", ".fcpxml")
STOCK_COUNTINGS = [
    (rate, drop) for rate, drop in COUNTINGS if rate != 15 and (rate, drop) != (30, True)
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("timelines")


def check_round_trip(cut, path):
    suffix, rate = path.suffix, cut.format.rate
    timeline = READERS[suffix](written(cut, path), cut)
    hour = "01:00:00;00" if cut.format.drop_frame else "01:00:00:00"
    assert (timeline.rate, timeline.start_frame) == (rate, frames_since_midnight(hour, rate))
    expected = [(placed, True) for placed in cut.track]
    if suffix in FULL_FORMATS:
        expected += [(placed, False) for track in cut.runner_up_tracks for placed in track]
    for event, (placed, enabled) in zip(timeline.events, expected, strict=True):
        media = placed.clip.source
        frame = media.clock.start_frame + placed.clip.span.start
        if suffix not in FULL_FORMATS:
            midnight = "24:00:00;00" if media.clock.drop_frame else "24:00:00:00"
            frame %= frames_since_midnight(midnight, media.rate)
        error_s = event.start_s - frame / media.rate
        if suffix == ".xml" and media.rate != rate:
            at_the_end = (media.frames - placed.clip.span.end) / media.rate < 1 / rate
            assert (-1 / rate if at_the_end else 0) <= error_s < 1 / rate
        else:
            assert error_s == 0
        assert (event.record, event.enabled) == (placed.record, enabled)
        assert event.file == (PurePosixPath(media.link).name if suffix == ".edl" else media.link)
        channels = list(range(1, sum(track.channels for track in media.audio) + 1))
        assert event.channels == channels[: {".edl": 4, ".csv": 0}.get(suffix)]
    assert not timeline.unlinked_sound
    if suffix != ".csv":
        assert timeline.markers == [(marker.span.start, marker.name) for marker in cut.markers]


@pytest.mark.parametrize("suffix", READERS)
@given(cut=cuts())
def test_any_cut_survives(folder, suffix, cut):
    check_round_trip(cut, folder / f"cut{suffix}")


@pytest.mark.parametrize("suffix", [*FULL_FORMATS, ".csv"])
@given(cut=cuts(mixed_rates=True))
def test_any_cut_of_mixed_rates_survives(folder, suffix, cut):
    check_round_trip(cut, folder / f"mixed{suffix}")


@pytest.mark.parametrize("suffix", READERS)
def test_a_clip_across_midnight_survives_at_every_rate(folder, suffix):
    for rate, drop_frame in COUNTINGS:
        clock = Clock.starting_at("23:59:58;00" if drop_frame else "23:59:58:00", rate)
        late = source(clock=clock)
        cut = cut_of(clip(late, 10, 500), clip(late, 900, 950))
        check_round_trip(cut, folder / f"midnight{suffix}")


def stock_edits(timeline, rate):
    return [
        [round(time.value_rescaled_to(rate)) for time in (edit.start_time, edit.duration)]
        for edit in (item.source_range for item in timeline.video_tracks()[0])
    ]


def intended_edits(cut):
    return [[c.source.clock.start_frame + c.span.start, c.span.frames] for c in cut.clips]


@given(cut=cuts(countings=STOCK_COUNTINGS))
def test_the_stock_adapter_reads_the_same_frames_from_fcp7_xml(folder, cut):
    timeline = otio.adapters.read_from_file(str(written(cut, folder / "stock.xml")), "fcp_xml")
    assert stock_edits(timeline, float(cut.format.rate)) == intended_edits(cut)


@given(cut=cuts(countings=STOCK_COUNTINGS, cross_midnight=False))
def test_the_stock_adapter_reads_the_same_frames_from_an_edl(folder, cut):
    path, rate = written(cut, folder / "stock.edl"), float(cut.format.rate)
    timeline = otio.adapters.read_from_file(str(path), "cmx_3600", rate=rate)
    assert stock_edits(timeline, rate) == intended_edits(cut)
