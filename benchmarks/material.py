"""Benchmark inputs, made from real footage."""

import gzip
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


def looped(path: Path, picture: Path, media: Path, seconds: int, *sound_options) -> Path:
    """A picture repeated to some length, with sound and subtitles."""
    inputs = ("-stream_loop", -1, "-i", picture, "-stream_loop", -1, "-i", media / "bunny.mp4")
    streams = ("-map", "0:v", "-map", "1:a", "-c", "copy", *sound_options, "-t", seconds)
    return subtitled(make(path, *inputs, *streams), media, seconds)


def inputs(media: Path, work: Path) -> dict[str, Path]:
    hd, seconds = reel(media, work), MINUTES * 60
    x264 = ("-c:v", "libx264", "-preset", "veryfast")
    small = make(work / "small-reel.mp4", "-i", hd, "-s", "640x360", *x264, "-b:v", "1M")
    opening = ("-t", 30, "-i", hd)
    prores = ("-c:v", "prores", "-profile:v", 2, "-pix_fmt", "yuv422p10le")
    xdcam = ("-vf", "setfield=tff", "-flags", "+ildct+ilme", "-c:v", "mpeg2video", "-b:v", "50M")
    xdcam += ("-pix_fmt", "yuv422p", "-g", 12, "-bf", 2)
    hevc = ("-t", 12, "-s", "3840x2160", "-c:v", "libx265", "-preset", "ultrafast", "-b:v", "20M")
    hevc += ("-x265-params", "log-level=none")
    pcm = ("-c:a", "pcm_s24le")
    samples = {
        "prores.mov": (make(work / "prores-sample.mov", *opening, *prores), pcm),
        "xdcam.mxf": (
            make(work / "xdcam-sample.mov", *opening, *xdcam),
            (*("-map", "1:a") * 7, *pcm, "-ac", 1),
        ),
        "4k-hevc.mp4": (make(work / "hevc-sample.mp4", *opening, *hevc), ()),
    }
    made = [
        looped(work / "episode.mp4", hd, media, seconds),
        looped(work / "proxy.mp4", small, media, seconds),
        looped(work / "long-proxy.mp4", small, media, 10 * seconds),
        looped(work / "clip.mp4", hd, media, 30),
        *(looped(work / n, picture, media, 180, *sound) for n, (picture, sound) in samples.items()),
    ]
    return {path.stem: path for path in (hd, *made)}


def subtitled(video: Path, media: Path, seconds: float) -> Path:
    """Give a video a line every three seconds, no two alike."""
    lines = [event.plaintext for event in pysubs2.load(str(media / "steel-opening.srt"))]
    chance, subtitles = random.Random(0), pysubs2.SSAFile()
    for start in range(1000, int(seconds * 1000) - 3000, 3000):
        text = " ".join(chance.sample(lines, 2)).replace("\n", " ")
        subtitles.append(pysubs2.SSAEvent(start=start, end=start + 2400, text=text))
    subtitles.save(str(video.with_suffix(".srt")))
    return video


def season(dialogue: Path, work: Path) -> Path:
    """Sixty real episodes as subtitles, each with its editors' picks."""
    folder = work / "season"
    folder.mkdir(exist_ok=True)
    with gzip.open(dialogue, "rt", encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if record["promo"]][:60]
    for number, record in enumerate(records, 1):
        subtitles = pysubs2.SSAFile()
        for start_s, end_s, text in record["cues"]:
            start, end = pysubs2.make_time(s=start_s), pysubs2.make_time(s=end_s)
            subtitles.append(pysubs2.SSAEvent(start=start, end=end, text=text))
        subtitles.save(str(folder / f"ep{number}.srt"))
        picks = ("{},{}\n".format(*record["cues"][index]) for index in record["promo"])
        (folder / f"ep{number}.picks.csv").write_text("start_s,end_s\n" + "".join(picks))
    return folder
