"""FFmpeg's settings for kinds of video, and what is decoded from a numbered one."""

from unittest.mock import patch

import numpy as np
from support.synthetic import (
    H264,
    read_number,
)

from cliffhanger_otio.media import skimming
from cliffhanger_otio.media.decode import SAMPLE_RATE, decode, decode_sound
from cliffhanger_otio.media.scaling import Scaler

PCM = ("-c:a", "pcm_s24le")
GOP = (*H264, "-g", "20")
DNXHR = ("-c:v", "dnxhd", "-profile:v", "dnxhr_lb", "-pix_fmt", "yuv422p", "-s", "384x216", *PCM)
PRORES = ("-c:v", "prores", "-pix_fmt", "yuv422p10le", "-profile:v", "0", *PCM)
XDCAM = (
    *("-s", "1920x1080", "-vf", "setfield=tff", "-flags", "+ildct+ilme", "-c:v", "mpeg2video"),
    *("-pix_fmt", "yuv422p", "-b:v", "50M", "-g", "12", "-bf", "2", *PCM),
)
HEVC = ("-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "keyint=20:log-level=none")


def numbers(source):
    """With no frame passed over. test_skimming.py holds the quick way to this one."""
    scale = Scaler(source, (192, 108))
    with patch.object(skimming, "_can_skip", lambda *_: False):
        return [read_number(scale(item.full)) for item in decode(source, sound=False)]


def beeps_s(samples, rate):
    loud = np.flatnonzero(np.abs(samples) > 0.1)
    return loud[np.diff(loud, prepend=-rate) > rate // 4] / rate


def heard_beeps_s(source):
    return beeps_s(np.concatenate(list(decode_sound(source))), SAMPLE_RATE)
