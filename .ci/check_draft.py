"""check_draft.py NAME SECONDS: NAME.otio and NAME.mp4 are a cut, and NAME.json has dialogue."""

import json
import sys
from pathlib import Path

import av
import numpy as np
import opentimelineio as otio

TOLERANCE_S = 0.1
LEAST_CLIPS, LEAST_WORDS = 3, 200
LEAST_CONTRAST, LEAST_LEVEL = 10, 0.003


def check_timeline(path: Path, length_s: float) -> None:
    track = otio.adapters.read_from_file(str(path)).video_tracks()[0]
    clips = list(track.find_clips())
    assert abs(track.duration().to_seconds() - length_s) < TOLERANCE_S, track.duration()
    assert len(clips) >= LEAST_CLIPS, clips
    for clip in clips:
        linked = otio.url_utils.filepath_from_url(clip.media_reference.target_url)
        assert Path(linked).is_file(), linked


def check_preview(path: Path, length_s: float) -> None:
    with av.open(path) as file:
        rate = float(file.streams.video[0].average_rate)
        contrasts = [frame.to_ndarray(format="gray").std() for frame in file.decode(video=0)]
    assert abs(len(contrasts) / rate - length_s) < TOLERANCE_S, len(contrasts)
    assert np.median(contrasts) > LEAST_CONTRAST, "The picture is blank."
    with av.open(path) as file:
        frames = list(file.decode(audio=0))
    sound = np.concatenate([frame.to_ndarray() for frame in frames], axis=1)
    assert abs(sound.shape[1] / frames[0].sample_rate - length_s) < TOLERANCE_S, sound.shape
    assert sound.std() > LEAST_LEVEL, "The sound is silent."


def check_dialogue(path: Path) -> None:
    words = sum(len(cue["text"].split()) for cue in json.loads(path.read_bytes())["cues"])
    assert words >= LEAST_WORDS, words


if __name__ == "__main__":
    name, length_s = sys.argv[1], float(sys.argv[2])
    check_timeline(Path(f"{name}.otio"), length_s)
    check_preview(Path(f"{name}.mp4"), length_s)
    check_dialogue(Path(f"{name}.json"))
    print(f"{name}: the timeline and the preview are right, on Python {sys.version.split()[0]}.")
