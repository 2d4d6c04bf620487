"""Levelling, the mix and its stems, read by FFmpeg's own meter."""

from dataclasses import replace

import av
import numpy as np
import pytest
from support.cuts import clip, cut_of, written
from support.metering import metered, samples_of
from support.music import click_track
from support.synthetic import ffmpeg

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.errors import InputError, OutputError
from cliffhanger_otio.edit.cut import Delivery
from cliffhanger_otio.edit.finishing import Finishing, FinishOptions
from cliffhanger_otio.edit.options.loudness import target_lufs
from cliffhanger_otio.media.probe import probe

VOICE = "(sin(2*PI*300*t)+sin(2*PI*1700*t))*(0.6+0.4*sin(2*PI*4*t))"
SOUNDS = {
    "uneven": f"{VOICE}*if(lt(t,2),0.02,if(lt(t,4),0.2,0.06))",
    "quiet": f"{VOICE}*0.002",
    "peaky": f"{VOICE}*0.01+0.95*lt(mod(t,0.7),0.002)*sin(2*PI*12000*t+PI/4)",
    "noisy": "(2*random(0)-1)*pow(abs(sin(2*PI*t)),40)",
}


def episode(folder, sound):
    inputs = ["-f", "lavfi", "-i", "color=gray:64x36:25:6"]
    inputs += ["-f", "lavfi", "-i", f"aevalsrc='{sound}|{sound}':s=48000:d=6"] if sound else []
    ffmpeg(*inputs, "-c:v", "mjpeg", "-c:a", "pcm_s24le", folder / "ep.mov")
    return replace(probe(folder / "ep.mov"), dialogue_tracks=(0,) if sound else ())


def finished(source, spoken=(0, 2, 4), **options):
    clips = (
        clip(source, s * 25, s * 25 + 50, lines=(Cue(s, s + 2, "Words."),) * (s in spoken))
        for s in (0, 2, 4)
    )
    return Finishing.prepare(FinishOptions(**options)).apply(cut_of(*clips))


@pytest.mark.parametrize(
    ("sound", "target"), [("uneven", -23), ("quiet", -14), ("peaky", -14), ("noisy", -14)]
)
def test_the_target_is_met_under_the_ceiling_before_and_after_aac(tmp_path, sound, target):
    cut = finished(episode(tmp_path, SOUNDS[sound]), loudness=target)
    for name, ceiling in (("a.wav", -2), ("a.mp4", -1.1)):
        loudness, peak = metered(written(cut, tmp_path / name))
        assert loudness == pytest.approx(target, abs=0.35)
        assert peak <= ceiling


def test_the_timelines_gains_alone_level_the_clips_and_meet_the_target(tmp_path):
    source = episode(tmp_path, SOUNDS["uneven"])
    cut = finished(source, loudness="a85")
    plain = written(replace(cut, delivery=Delivery()), tmp_path / "a.wav")
    for start in (0, 2, 4):
        assert metered(plain, "-ss", start, "-t", 2)[0] == pytest.approx(-24, abs=0.4)
    again = Finishing(delivery=cut.delivery).apply(cut)
    assert again == cut
    assert [each.gain_db for each in Finishing().apply(cut).clips] == [0, 0, 0]


def test_a_clip_with_no_speech_is_not_raised_to_the_dialogue(tmp_path):
    source = episode(tmp_path, "sin(2*PI*1000*t)*if(lt(t,2),0.005,0.1)")
    first, *others = finished(source, spoken=(2, 4), loudness=-23).clips
    assert [each.gain_db for each in others] == [first.gain_db] * 2


@pytest.mark.parametrize("loudness", ["streaming", None])
def test_the_stems_sum_to_the_mix(tmp_path, loudness):
    click_track(tmp_path / "bed.wav", 120, 16)
    source = episode(tmp_path, f"{VOICE}*0.5")
    cut = finished(source, loudness=loudness, music=tmp_path / "bed.wav", end_board=2)
    names = "a.wav", "a.dialogue.wav", "a.MUSIC.wav"
    mix, dialogue, music = (samples_of(written(cut, tmp_path / name)) for name in names)
    assert len(mix) == 8 * 48000
    assert np.array_equal(mix, dialogue + music)
    assert music[-48000:].any()
    assert not dialogue[-48000:].any()
    with av.open(tmp_path / "a.wav") as file:
        stream = file.streams.audio[0]
        assert (stream.codec_context.name, stream.codec_context.sample_rate) == ("pcm_s24le", 48000)
        assert file.metadata["time_reference"] == str(3600 * 48000)


def test_a_silent_film_is_brought_up_by_its_music(tmp_path):
    click_track(tmp_path / "bed.wav", 120, 16)
    cut = finished(episode(tmp_path, None), spoken=(), loudness=-23, music=tmp_path / "bed.wav")
    plain = written(replace(cut, delivery=Delivery()), tmp_path / "a.wav")
    assert metered(plain)[0] == pytest.approx(-23, abs=0.5)


@pytest.mark.parametrize("sound", ["0", None])
def test_silence_stays_silent(tmp_path, caplog, sound):
    cut = finished(episode(tmp_path, sound), loudness=-23)
    assert "is silent" in caplog.text
    assert not samples_of(written(cut, tmp_path / "a.wav")).any()
    assert metered(written(cut, tmp_path / "a.mp4"))[0] == -70


def test_a_gain_that_no_timeline_holds_is_told(tmp_path, caplog):
    cut = finished(episode(tmp_path, SOUNDS["quiet"]), loudness=-23)
    assert max(each.gain_db for each in cut.clips) == 12
    assert "dB under -23 LUFS" in caplog.text


def test_a_target_out_of_reach_writes_no_file(tmp_path):
    cut = finished(episode(tmp_path, "eq(mod(n,24000),9000)"), loudness=-14)
    with pytest.raises(OutputError, match=r"too peaky for -14 LUFS.*lower --loudness"):
        written(cut, tmp_path / "a.wav")
    assert not (tmp_path / "a.wav").exists()


def test_a_loudness_as_people_type_it():
    typed = "-23", "\N{MINUS SIGN}23 LUFS", "EBU R 128", "ATSC A/85", "-24LKFS", "Streaming", "off"
    assert list(map(target_lufs, typed)) == [-23, -23, -23, -24, -24, -14, None]
    for wrong in ("23", "nan", "loud", 0, -90):
        with pytest.raises(InputError, match="r128, a85, streaming"):
            FinishOptions(loudness=wrong)
