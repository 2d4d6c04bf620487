"""Benchmark inputs, made from real footage."""

import itertools
import json
import random
import subprocess
from pathlib import Path

import imageio_ffmpeg
import pysubs2

FILMS = {"bunny.mp4": 11700, "steel-opening.mp4": 2400, "sintel-trailer.mp4": 1100}
"""Each film, and the frame at which its credits start."""
MINUTES = 22
REPEATS = 4


def ffmpeg_command(*arguments):
    return [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)]


def make(path: Path, *arguments) -> Path:
    """Run FFmpeg, unless an earlier run made the file."""
    if not path.exists():
        scratch = path.with_stem("unfinished")
        subprocess.run(ffmpeg_command(*arguments, scratch), check=True)
        scratch.rename(path)
    return path


def reel(media: Path, work: Path) -> Path:
    """A quarter of an episode in 1080p25 at 8 Mb/s, with a cut every three or four seconds."""
    path = work / "reel.mp4"
    if path.exists():
        return path
    cuts = json.loads((media / "transnetv2-cuts.json").read_text())
    chance = random.Random(0)
    pieces = []
    for film, credits in FILMS.items():
        edges = [0, *(cut for cut in cuts[film] if cut < credits), credits]
        for start, end in itertools.pairwise(edges):
            while start + (length := chance.randint(75, 100)) <= end:
                pieces.append((film, start, length))
                start += length
    chance.shuffle(pieces)
    raw = ("-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", "640x360")
    grain = "scale=1920:1080,noise=c0s=5:c0f=t"
    rate = ("-b:v", "8M", "-maxrate", "10M", "-bufsize", "16M")
    encode = (*raw, "-r", 25, "-i", "-", "-vf", grain, "-c:v", "libx264", "-preset", "veryfast")
    scratch, left = path.with_stem("unfinished"), MINUTES * 60 * 25 // REPEATS
    with subprocess.Popen(
        ffmpeg_command(*encode, *rate, scratch), stdin=subprocess.PIPE
    ) as encoder:
        for film, start, length in pieces * 2:
            if left <= 0:
                break
            read = (
                "-ss",
                start / 24,
                "-i",
                media / film,
                "-frames:v",
                min(length, left),
                *raw,
                "-",
            )
            subprocess.run(ffmpeg_command(*read), stdout=encoder.stdin, check=True)
            left -= length
    return scratch.rename(path)


def episode(media: Path, work: Path) -> Path:
    """22 minutes with sound and subtitles: the reel, four times over."""
    picture = ("-stream_loop", REPEATS - 1, "-i", reel(media, work))
    sound = ("-stream_loop", 2, "-i", media / "bunny.mp4")
    streams = ("-map", "0:v", "-map", "1:a", "-c", "copy", "-t", MINUTES * 60)
    return subtitled(make(work / "episode.mp4", *picture, *sound, *streams), media, MINUTES * 60)


def subtitled(video: Path, media: Path, seconds: float) -> Path:
    """Give a video a line every three seconds, no two alike."""
    lines = [event.plaintext for event in pysubs2.load(str(media / "steel-opening.srt"))]
    chance, subtitles = random.Random(0), pysubs2.SSAFile()
    for start in range(1000, int(seconds * 1000) - 3000, 3000):
        text = " ".join(chance.sample(lines, 2)).replace("\n", " ")
        subtitles.append(pysubs2.SSAEvent(start=start, end=start + 2400, text=text))
    subtitles.save(str(video.with_suffix(".srt")))
    return video
