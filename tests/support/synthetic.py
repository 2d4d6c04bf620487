"""Generated media that says which frame is which."""

import subprocess
from fractions import Fraction

import imageio_ffmpeg
import numpy as np
from PIL import Image

BITS = 16
H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-crf", "18", "-bf", "2", "-pix_fmt", "yuv420p")


def ffmpeg(*arguments, stdin=None):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def numbered_pictures(frames, *, size=(192, 108), shot_frames=60, seed=0):
    """Drifting textures, cut every `shot_frames`, with the frame's number in bits along the top."""
    width, height = size
    for number in range(frames):
        shot, offset = divmod(number, shot_frames)
        if offset == 0:
            random = np.random.default_rng([seed, shot])
            colours = random.integers(0, 130, (5, 9, 3)) + random.integers(20, 125, 3)
            image = Image.fromarray(colours.astype(np.uint8))
            texture = np.asarray(image.resize((width * 2, height), Image.Resampling.BICUBIC))
        left = offset * width // (2 * shot_frames)
        picture = texture[:, left : left + width].copy()
        bits = (number >> np.arange(BITS)) & 1
        picture[: height // 12] = 255 * bits[np.arange(width) * BITS // width, None]
        yield picture


def read_number(picture):
    """The number on an RGB picture of any size."""
    height, width = picture.shape[:2]
    cells = picture[height // 30, ((np.arange(BITS) + 0.5) * width / BITS).astype(int)]
    return int(((cells.mean(axis=-1) > 127) << np.arange(BITS)).sum())


def numbers_in(path, *arguments):
    """The number on each frame, as FFmpeg's own command decodes them."""
    output = ("-fps_mode", "passthrough", "-s", "192x108", "-pix_fmt", "rgb24", "-f", "rawvideo")
    raw = ffmpeg("-i", path, *arguments, *output, "-")
    return [read_number(frame) for frame in np.frombuffer(raw, np.uint8).reshape(-1, 108, 192, 3)]


def write_video(path, pictures, *, rate=25, channels=(2,), timecode=None, codec=H264, extra=()):
    """Encode RGB pictures, with a sound track for each channel count that beeps on each second."""
    pictures = np.stack(list(pictures))
    frames, height, width, _ = pictures.shape
    arguments = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}"]
    arguments += ["-r", rate, "-i", "-"]
    beep = r"0.5*sin(2*PI*1000*t)*lt(mod(t\,1)\,0.1)"
    for count in channels:
        sound = f"aevalsrc={'|'.join([beep] * count)}:s=48000:d={float(frames / Fraction(rate))}"
        arguments += ["-f", "lavfi", "-i", sound]
    for index in range(len(channels) + 1):
        arguments += ["-map", index]
    if timecode:
        arguments += ["-timecode", timecode]
    ffmpeg(*arguments, *codec, *extra, path, stdin=pictures.tobytes())
    return path


def numbered_video(path, frames=240, *, size=(192, 108), shot_frames=60, seed=0, **encoding):
    pictures = numbered_pictures(frames, size=size, shot_frames=shot_frames, seed=seed)
    return write_video(path, pictures, **encoding)


def write_srt(path, cues):
    """Cues are (start_s, end_s, text)."""

    def stamp(seconds):
        ms = round(seconds * 1000)
        return f"{ms // 3600000:02}:{ms // 60000 % 60:02}:{ms // 1000 % 60:02},{ms % 1000:03}"

    blocks = (f"{n}\n{stamp(a)} --> {stamp(b)}\n{text}\n" for n, (a, b, text) in enumerate(cues, 1))
    path.write_text("\n".join(blocks), encoding="utf-8")
    return path
