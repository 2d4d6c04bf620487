"""Sound as FFmpeg's own command meters and decodes it."""

import re
import subprocess

import imageio_ffmpeg
import numpy as np

from .synthetic import ffmpeg


def metered(path, *trim):
    """Integrated LUFS, and the true peak in dBTP."""
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-nostats", *map(str, trim), "-i", str(path), "-vn"]
    command += ["-af", "ebur128=peak=true", "-f", "null", "-"]
    summary = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    found = re.search(r"Summary:.*?I:\s+(\S+).*?Peak:\s+(\S+)", summary, re.DOTALL)
    return float(found[1]), float(found[2])


def samples_of(path):
    """As 24-bit whole numbers, a row for each sample."""
    return np.frombuffer(ffmpeg("-i", path, "-f", "s32le", "-"), np.int32).reshape(-1, 2) >> 8
