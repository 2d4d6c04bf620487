"""What a rendered movie shows and plays, as FFmpeg's own command decodes it."""

import numpy as np
from support.synthetic import ffmpeg

PCM = ("-c:a", "pcm_s16le")


def sound_of(path):
    return np.frombuffer(ffmpeg("-i", path, "-ac", 1, "-f", "f32le", "-"), np.float32)


def beep_starts_s(path):
    loud = np.flatnonzero(np.abs(sound_of(path)) > 0.1)
    return loud[np.diff(loud, prepend=-48000) > 4800] / 48000


def pictures_of(path, size):
    raw = ffmpeg("-i", path, "-fps_mode", "passthrough", "-pix_fmt", "rgb24", "-f", "rawvideo", "-")
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 3)
