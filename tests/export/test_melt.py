"""Another player makes of the OTIO what the preview shows."""

import shutil
import subprocess
from fractions import Fraction

import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image
from support.cuts import FILM, NTSC, clip, cut_of, music, written
from support.playback import PCM, beep_starts_s, sound_of
from support.synthetic import ffmpeg, numbered_pictures, numbered_video, numbers_in
from support.timeline_readers import resolve_keys

from cliffhanger_otio.edit.cut import Card, Cover, Level
from cliffhanger_otio.media.probe import probe

pytestmark = pytest.mark.skipif(not shutil.which("melt"), reason="needs melt")


def melt_track(track):
    for item in track:
        frames = item.duration().to_frames()
        if isinstance(item, otio.schema.Gap):
            yield from ("-blank", frames - 1)
            continue
        first = (item.source_range.start_time - item.available_range().start_time).to_frames()
        link = getattr(item.media_reference, "target_url", "color:black")
        yield from (link, f"in={first}", f"out={first + frames - 1}")
        if levels := resolve_keys(item).get("volume"):
            keys = ";".join(f"{frame}={db}" for frame, db in sorted(levels.items()))
            yield from ("-attach", "volume", f"level={keys}")


def melted(path, rate):
    """The enabled tracks, with the highest picture shown and all sound summed."""
    timeline = otio.adapters.read_from_file(str(path))
    tracks = [track for track in timeline.tracks if track.enabled]
    arguments = ["color:black", "out=0"]
    for track in tracks:
        arguments += [
            "-video-track" if track.kind == "Video" else "-audio-track",
            *melt_track(track),
        ]
    for number, track in enumerate(tracks, 1):
        if track.kind == "Audio":
            arguments += [
                "-transition",
                "mix",
                "a_track=0",
                f"b_track={number}",
                "sum=1",
                "always_active=1",
            ]
    arguments[1] = f"out={tracks[0].duration().to_frames() - 1}"
    profile, played = path.with_name("profile"), path.with_name("played.nut")
    profile.write_text(
        f"frame_rate_num={rate.numerator}\nframe_rate_den={rate.denominator}\nwidth=192\n"
        "height=108\nprogressive=1\nsample_aspect_num=1\nsample_aspect_den=1\n"
        "display_aspect_num=16\ndisplay_aspect_den=9\ncolorspace=709\ndescription=test\n"
    )
    consumer = ["-consumer", f"avformat:{played}", "vcodec=ffv1", "acodec=pcm_s16le", "ar=48000"]
    command = ["melt", "-silent", "-profile", profile, *arguments, *consumer]
    subprocess.run(list(map(str, command)), check=True, timeout=120)
    return played


@pytest.mark.parametrize(
    ("rate", "start"), [(FILM, "01:00:00:00"), (Fraction(25), "01:00:00:00"), (NTSC, "01:00:00;00")]
)
def test_melt_plays_the_frames_and_beeps_of_the_preview(tmp_path, rate, start):
    episode = probe(numbered_video(tmp_path / "é 1.mov", 120, rate=rate, timecode=start, extra=PCM))
    *_, board = numbered_pictures(6)
    Image.fromarray(board).save(tmp_path / "board.png")
    beeps = "0.8*sin(2*PI*2000*t)*lt(mod(t+0.5,1),0.05)"
    ffmpeg("-f", "lavfi", "-i", f"aevalsrc='{beeps}|{beeps}':s=48000:d=5", tmp_path / "bed.wav")
    second = round(rate)
    covers = (Cover(clip(episode, 90, 96), 3),)
    cut = cut_of(
        clip(episode, second - 4, second + 7, covers=covers, gain_db=-6),
        clip(episode, 5, 12),
        clip(episode, 105, 111, covers=(Cover(clip(episode, 0, 2), 4),)),
        cards=(
            Card(name="Clip", frames=4, clip=clip(episode, 40, 50)),
            Card(name="Still", frames=20, still=tmp_path / "board.png"),
            Card(name="Placeholder", frames=9),
        ),
        music=(
            music(
                2,
                57,
                tmp_path / "bed.wav",
                start_frame=second,
                levels=(Level(22, 0), Level(28, -9)),
            ),
        ),
        runners_up=(clip(episode, 30, 40),),
    )
    sync = range(second - 4, second + 7)
    shown = [*sync[:3], *range(90, 96), *sync[9:], *range(5, 12), *range(105, 109), 0, 1]
    shown += [*range(40, 44), *[5] * 20, *[0] * 9]
    slip_s = float(1 - second / rate)
    beeps_s = [4 / rate + slip_s, 2 / rate + 0.5 + slip_s, 2 / rate + 1.5 + slip_s]
    for path in written(cut, tmp_path / "c.mp4"), melted(written(cut, tmp_path / "c.otio"), rate):
        assert numbers_in(path) == shown
        assert beep_starts_s(path) == pytest.approx(beeps_s, abs=0.003)
        sound = sound_of(path)
        heard = [sound[round((at_s + 0.01) * 48000) :][:1440].std() for at_s in beeps_s]
        assert 20 * np.log10(np.divide(heard, [0.5, 0.8, 0.8]) * 0.8 / heard[1]) == pytest.approx(
            [-6, 0, -9], abs=0.3
        )
