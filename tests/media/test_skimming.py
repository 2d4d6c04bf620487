"""Passing over B-frames changes no frame's number, and no cut."""

import numpy as np
import pytest
from support.synthetic import ffmpeg, numbered_pictures, write_video
from support.video_kinds import XDCAM

from cliffhanger_otio.media import skimming
from cliffhanger_otio.media.decode import decode
from cliffhanger_otio.media.probe import probe

SHOTS = (61, 2, 64, 65, 43, 42)
CUTS = np.cumsum(SHOTS)[:-1].tolist()
LARGE = ("-s", "1280x720", "-pix_fmt", "yuv420p", "-crf", "20")
RIGID = "scenecut=0:b-adapt=0:bframes=3"
"""As hardware encodes: a cut falls on whatever kind of frame is due."""
X264 = (*LARGE, "-c:v", "libx264", "-preset", "superfast", "-x264-params")
KINDS = {
    "short.mp4": (*X264, f"{RIGID}:keyint=24"),
    "one-key.mkv": (*X264, f"{RIGID}:keyint=999"),
    "open.ts": (*X264, f"{RIGID}:keyint=16:open-gop=1"),
    "xdcam.mxf": (*XDCAM, "-sc_threshold", "1000000000"),
}


def pictures():
    """With grain, or their B-frames would be as small as a blank one's."""
    random = np.random.default_rng(0)
    for seed, frames in enumerate(SHOTS):
        for picture in numbered_pictures(frames, shot_frames=200, seed=seed):
            grain = random.integers(-3, 4, (*picture.shape[:2], 1))
            yield (picture + grain).clip(0, 255).astype(np.uint8)[12:]


def read(path):
    """Each frame's thumb, and how many pictures were decoded for them."""
    frames = [(each.number, each.thumb, each.full.pts) for each in decode(probe(path))]
    numbers, thumbs, ticks = zip(*frames, strict=True)
    assert numbers == tuple(range(len(frames)))
    return np.array(thumbs, np.float32), len(set(ticks))


def read_in_full(path, monkeypatch):
    monkeypatch.setattr(skimming, "_can_skip", lambda *_: False)
    return read(path)


@pytest.mark.parametrize("name", KINDS)
def test_skimmed_thumbs_are_the_true_ones(tmp_path, monkeypatch, name):
    path = write_video(tmp_path / name, pictures(), channels=(), codec=KINDS[name])
    thumbs, decoded = read(path)
    true, every = read_in_full(path, monkeypatch)
    assert len(thumbs) == every == sum(SHOTS)
    assert decoded < 0.85 * every
    assert np.abs(thumbs - true).mean(axis=(1, 2, 3)).max() < 3
    changes = np.abs(np.diff(thumbs, axis=0)).mean(axis=(1, 2, 3))
    assert (1 + np.flatnonzero(changes > 10)).tolist() == CUTS


def test_a_picture_that_stays_up_is_not_blended_into_the_next_shot(tmp_path, monkeypatch):
    steady = write_video(tmp_path / "a.mp4", pictures(), channels=())
    dropped = ("-vf", f"select='not(between(n,{CUTS[3] - 4},{CUTS[3] - 1}))'", "-fps_mode", "vfr")
    ffmpeg("-i", steady, *dropped, *KINDS["short.mp4"], tmp_path / "b.mp4")
    thumbs, true = read(tmp_path / "b.mp4")[0], read_in_full(tmp_path / "b.mp4", monkeypatch)[0]
    assert np.abs(thumbs - true).mean(axis=(1, 2, 3)).max() < 3


@pytest.mark.parametrize("name", ["short.mp4", "xdcam.mxf"])
def test_a_flash_between_like_pictures_is_seen(tmp_path, name):
    shown = [each[12:] for each in numbered_pictures(150, shot_frames=400)]
    flashes = {49: 255, 50: 255, 77: 0, 103: 255}
    for frame, level in flashes.items():
        shown[frame] = np.full_like(shown[frame], level)
    thumbs, _ = read(write_video(tmp_path / name, shown, channels=(), codec=KINDS[name]))
    assert thumbs[list(flashes)].mean(axis=(1, 2, 3)) == pytest.approx([*flashes.values()], abs=8)


def test_an_edit_list_may_end_on_a_b_frame(tmp_path):
    path = write_video(tmp_path / "a.mp4", pictures(), channels=(), codec=KINDS["short.mp4"])
    data = bytearray(path.read_bytes())
    duration_ms = data.rindex(b"elst") + 12
    data[duration_ms : duration_ms + 4] = (104 * 40).to_bytes(4)
    path.write_bytes(data)
    assert len(read(path)[0]) == 104


def test_every_frame_is_decoded_where_packets_have_no_times(tmp_path):
    path = write_video(tmp_path / "a.avi", pictures(), channels=(), codec=KINDS["short.mp4"])
    thumbs, decoded = read(path)
    assert len(thumbs) == decoded == sum(SHOTS)
