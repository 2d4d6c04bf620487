"""Small broadcast subtitle files, and speech for subtitles to be timed against."""

import shutil
import struct
import subprocess

import numpy as np
import pytest
from support.synthetic import ffmpeg


def ttml(body, attributes=""):
    namespaces = 'xmlns="http://www.w3.org/ns/ttml" xmlns:ttp="http://www.w3.org/ns/ttml#parameter"'
    return f'<tt xml:lang="nl" {namespaces} {attributes}><body>{body}</body></tt>'


def write_stl(path, blocks, *, fps=25, programme_start="00000000"):
    """Blocks are (timecode in, timecode out, teletext bytes), with a 1 after for a comment."""
    content = f"850STL{fps}.0110009".ljust(238) + f"{len(blocks):05}".ljust(18) + programme_start
    content = content.ljust(1024).encode()
    for number, (start, end, text, *comment) in enumerate(blocks):
        times = map(int, f"{start}:{end}".split(":"))
        content += struct.pack("<BH13B", 0, number, 255, 0, *times, 20, 2, bool(comment))
        content += text.ljust(112, b"\x8f")
    path.write_bytes(content)
    return path


def spoken(text, voice="en-us"):
    """16 kHz samples from the first sound to the last."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng to speak")
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdout", text]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    raw = ffmpeg("-i", "-", "-ar", 16000, "-f", "f32le", "-", stdin=wave)
    samples = np.frombuffer(raw, np.float32)
    loud = np.flatnonzero(abs(samples) > 0.01)
    return samples[loud[0] : loud[-1]]


def write_talk(path, lines, *, length_s, voice="en-us"):
    """A grey video in which each (start_s, text) is said. Returns (start_s, end_s, text) cues."""
    sound, cues = np.zeros(length_s * 16000, np.float32), []
    for start_s, text in lines:
        samples = spoken(text, voice)
        sound[round(start_s * 16000) :][: len(samples)] = samples
        cues.append((start_s, start_s + len(samples) / 16000, text))
    picture = ("-f", "lavfi", "-i", f"color=gray:s=64x36:r=25:d={length_s}")
    ffmpeg(*picture, "-f", "f32le", "-ar", 16000, "-i", "-", path, stdin=sound.tobytes())
    return cues
