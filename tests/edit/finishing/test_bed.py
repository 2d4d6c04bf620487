"""Where the music lies and how loud it is, for any slot, rate and tempo."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.cuts import COUNTINGS, clip, source
from support.music import click_track, seconds, write_wav
from support.synthetic import ffmpeg

from cliffhanger_otio.analysis.sound.dialogue_tracks import with_dialogue
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.cut import Cut
from cliffhanger_otio.edit.finishing import Finishing, FinishOptions
from cliffhanger_otio.edit.finishing.board import Board
from cliffhanger_otio.media.loudness import integrated_lufs
from cliffhanger_otio.media.probe import probe

TRACKS = {
    "slow": {"bpm": 71, "beats": 48, "silence_s": 1.3},
    "ending": {"bpm": 104, "beats": 64, "silence_s": 0.4, "ring_s": 3},
    "fast": {"bpm": 143.5, "beats": 96},
    "loop": {"bpm": 120, "beats": 16},
    "bare": {"bpm": 90, "beats": 30, "chords": False, "silence_s": 2},
}


@pytest.fixture(scope="module")
def tracks(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("music"), {}
    for name, recipe in TRACKS.items():
        true_s = click_track(folder / f"{name}.wav", **recipe)
        made[name] = Finishing.prepare(FinishOptions(music=folder / f"{name}.wav")), true_s
    return made


def with_board(finishing, seconds):
    return replace(finishing, board=Board(name="Board", length=seconds) if seconds else None)


def silent_cut(frames, rate=25, lines=()):
    episode = source(rate=rate, start="00:00:00:00", channels=())
    return Cut(name="Promo", clips=(clip(episode, 0, frames, lines=tuple(lines)),))


def heard_at(cut, frame):
    """The seconds of the file that play as a timeline frame starts."""
    music = next(m for m in cut.music[::-1] if m.record.start <= frame)
    return float((music.start_frame + frame - music.record.start) / cut.format.rate)


def gains(cut):
    return np.concatenate(
        [np.interp(range(m.record.frames), *zip(*m.levels, strict=True)) for m in cut.music]
    )


@given(
    name=st.sampled_from(list(TRACKS)),
    counting=st.sampled_from(COUNTINGS),
    length_s=st.floats(0.5, 90),
    board_s=st.sampled_from([0, 1, 3, 5]),
    short_by=st.sampled_from([0, 0, 3]),
)
def test_the_promised_beats_are_the_ones_that_play(
    tracks, name, counting, length_s, board_s, short_by
):
    (finishing, true_s), rate = tracks[name], counting[0]
    finishing, room = with_board(finishing, board_s), round(length_s * rate)
    bare = silent_cut(room - short_by, rate)
    slot = room + finishing.board_frames(bare.format)
    cut = finishing.apply(bare, slot)
    assert cut.frames == slot - short_by
    assert finishing.apply(cut, slot) == cut
    assert cut.music[0].record.start == 0
    assert all(a.record.end == b.record.start for a, b in pairwise(cut.music))
    assert cut.frames - cut.music[-1].record.end <= max(1, board_s / 2) * rate + 1
    assert heard_at(cut, 0) > true_s[0] - 1 / rate
    assert cut.music[-1].levels[-1].gain_db <= -60
    beats, period = finishing.beats(slot, cut.format), true_s[1] - true_s[0]
    grid_s = np.append(true_s, true_s[-1] + period)
    for frame in (beat for beat in beats if beat < cut.frames):
        assert abs(grid_s - heard_at(cut, frame)).min() < 0.5 / rate + 0.02
    assert np.all(abs(np.diff(beats) / float(rate) - period) < 2 / rate + 0.02)
    assert len(beats) >= (length_s - 3.5) / period - 1


@given(
    name=st.sampled_from(["slow", "fast"]),
    counting=st.sampled_from(COUNTINGS),
    length_s=st.floats(1, 25),
    board_s=st.sampled_from([0, 2, 4]),
)
def test_a_phrase_ends_where_the_clips_do(tracks, name, counting, length_s, board_s):
    (finishing, true_s), rate = tracks[name], counting[0]
    frames = round(length_s * rate)
    cut = with_board(finishing, board_s).apply(silent_cut(frames, rate))
    phrases_s = true_s[0] + np.arange(8) * 16 * (true_s[1] - true_s[0])
    assert abs(phrases_s - heard_at(cut, frames)).min() < 0.5 / rate + 0.02


def test_a_last_hit_lands_on_the_board_and_rings_under_it(tracks):
    finishing, true_s = tracks["ending"]
    cut = with_board(finishing, 3).apply(silent_cut(300))
    assert heard_at(cut, 300) == pytest.approx(true_s[-1], abs=0.04)


def test_short_music_is_looped_on_bars_or_else_comes_in_late(tracks, tmp_path, caplog):
    cut = tracks["loop"][0].apply(silent_cut(750))
    assert {(m.start_frame, m.record.frames) for m in cut.music[1:]} == {(0, 200)}
    assert "loop.wav: its 8.0 s are shorter than the cut's 30.0 s, so it is looped" in caplog.text
    drone = write_wav(tmp_path / "drone.wav", 0.3 * np.sin(700 * seconds(4)))
    finishing = Finishing.prepare(FinishOptions(music=drone))
    cut = finishing.apply(silent_cut(250))
    assert ([m.record for m in cut.music], finishing.beats(250, cut.format)) == ([(150, 250)], [])
    assert "drone.wav: has no steady pulse" in caplog.text
    assert "comes in late, at 01:00:06:00" in caplog.text


@given(
    name=st.sampled_from(list(TRACKS)),
    counting=st.sampled_from(COUNTINGS),
    times_s=st.lists(st.floats(0.3, 4), min_size=2, max_size=12),
)
def test_it_dips_under_every_line_and_never_pumps(tracks, name, counting, times_s):
    rate, edges = counting[0], np.cumsum(times_s).tolist()
    lines = [Cue(start, end, "A line.") for start, end in pairwise(edges)][::2]
    bare = silent_cut(round((edges[-1] + 1) * rate), rate, lines)
    cut = with_board(tracks[name][0], 5).apply(bare)
    curve, spans = gains(cut), [line.span(rate) for line in lines]
    assert all(curve[span.slice].max() <= curve.max() - 5.8 for span in spans)
    for before, after in pairwise(spans):
        if after.start - before.end < 1.5 * rate:
            assert np.ptp(curve[before.end : after.start + 1]) == 0
    assert sum(len(m.levels) for m in cut.music) <= 4 * len(lines) + 2 * len(cut.music) + 2


def talker(path, gain_db, sound="sine=440"):
    inputs = ("-f", "lavfi", "-i", "color=s=64x36:r=25:d=10", "-f", "lavfi", "-i", sound)
    ffmpeg(*inputs, "-af", f"volume={gain_db}dB", "-t", 10, "-c:a", "pcm_s16le", path)
    return probe(path)


@pytest.mark.parametrize(("music_gain", "line_db"), [(1, 0), (0.1, 0), (1, -15)])
def test_its_level_follows_the_dialogue_and_not_the_file(tmp_path, music_gain, line_db):
    click_track(tmp_path / "a.wav", beats=32, gain=music_gain)
    finishing = Finishing.prepare(FinishOptions(music=tmp_path / "a.wav", beats="none"))
    spoken = clip(talker(tmp_path / "ep.mov", line_db), 0, 250, lines=(Cue(4, 6, "A line."),))
    curve = gains(finishing.apply(Cut(name="Promo", clips=(spoken,))))
    line_lufs = -21.7 + line_db  # FFmpeg's sine, as its own meter reads it.
    margins = line_lufs - integrated_lufs(finishing.tune.loudness) - curve[[50, 125]]
    assert margins == pytest.approx([3, 12], abs=0.7)


def test_it_dips_under_speech_that_has_no_subtitle(shared, tracks):
    episode = with_dialogue(probe(shared / "media" / "reality.mp4"))
    cut = with_board(tracks["fast"][0], 5).apply(Cut(name="a", clips=(clip(episode, 700, 860),)))
    assert gains(cut)[25:150].max() <= gains(cut).max() - 6
