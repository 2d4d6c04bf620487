"""Benchmark inputs, made from any real footage."""

import gzip
import json
import random
import subprocess
from functools import cached_property
from pathlib import Path

import imageio_ffmpeg
import pysubs2

import cliffhanger_otio
from cliffhanger_otio.media.probe import probe

EPISODE_S = 22 * 60
LONGEST_REEL_S = 330
X264 = ("-c:v", "libx264", "-preset", "veryfast")
PCM = ("-c:a", "pcm_s24le", "-ar", 48000)


def ffmpeg_command(*arguments):
    return [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *map(str, arguments)]


def make(path: Path, *arguments) -> Path:
    """Run FFmpeg, unless an earlier run made the file."""
    if not path.exists():
        scratch = path.with_stem("unfinished")
        subprocess.run(ffmpeg_command(*arguments, scratch), check=True)
        scratch.rename(path)
    return path


class Material:
    """Each file is made when it is first asked for, and kept for the next run."""

    def __init__(self, footage: Path, work: Path):
        self.footage, self.work = footage, work

    @cached_property
    def reel(self) -> Path:
        """The footage in 1080p25 at 8 Mb/s. Grain keeps an enlarged picture from being easy."""
        picture = ("-vf", "fps=25,scale=1920:1080,setsar=1,noise=c0s=5:c0f=t", *X264)
        rate = ("-pix_fmt", "yuv420p", "-b:v", "8M", "-maxrate", "10M", "-bufsize", "16M")
        source = ("-t", LONGEST_REEL_S, "-i", self.footage)
        return self._made("reel.mp4", *source, *picture, *rate, "-ac", 2, "-ar", 48000)

    @cached_property
    def episode(self) -> Path:
        return self._looped("episode.mp4", self.reel, EPISODE_S)

    @cached_property
    def unsubtitled(self) -> Path:
        return self._made("unsubtitled.mp4", "-i", self.episode, "-c", "copy")

    @cached_property
    def clip(self) -> Path:
        return self._looped("clip.mp4", self.reel, 30)

    @cached_property
    def long(self) -> Path:
        """Ten episodes' length, in 360p."""
        small = self._made("small-reel.mp4", "-i", self.reel, "-s", "640x360", *X264, "-b:v", "1M")
        return self._looped("long.mp4", small, 10 * EPISODE_S)

    @cached_property
    def xdcam(self) -> Path:
        fields = ("-vf", "setfield=tff", "-flags", "+ildct+ilme", "-pix_fmt", "yuv422p")
        codec = ("-c:v", "mpeg2video", "-b:v", "50M", "-g", 12, "-bf", 2)
        reel = self._made("xdcam-reel.mov", "-i", self.reel, "-an", *fields, *codec)
        return self._looped("xdcam.mxf", reel, EPISODE_S, *("-map", "1:a") * 7, *PCM, "-ac", 1)

    @cached_property
    def promo(self) -> Path:
        picks = ("-vf", "select='lt(mod(t,20),3)',setpts=N/25/TB", "-an", "-s", "640x360")
        return self._made("promo.mp4", "-i", self.reel, *picks, *X264)

    def _made(self, name: str, *arguments) -> Path:
        return make(self.work / name, *arguments)

    def _looped(self, name: str, picture: Path, seconds: int, *sound_options) -> Path:
        """A picture repeated to some length, with the reel's sound, and subtitles."""
        inputs = ("-stream_loop", -1, "-i", picture, "-stream_loop", -1, "-i", self.reel)
        streams = ("-map", "0:v", "-map", "1:a", "-c", "copy", *sound_options, "-t", seconds)
        video = self._made(name, *inputs, *streams)
        self._subtitles(seconds).save(str(video.with_suffix(".srt")))
        return video

    def _subtitles(self, seconds: int) -> pysubs2.SSAFile:
        """The footage's own times, with its words shuffled so that no line comes twice."""
        reel_ms = round(1000 * probe(self.reel).length_s)
        cues = [cue for cue in pysubs2.load(str(self._own_subtitles())) if cue.end <= reel_ms]
        words = [word for cue in cues for word in cue.plaintext.split()]
        chance, subtitles = random.Random(0), pysubs2.SSAFile()
        for offset in range(0, 1000 * seconds, reel_ms):
            for cue in (cue for cue in cues if offset + cue.end < 1000 * seconds):
                text = " ".join(chance.choices(words, k=len(cue.plaintext.split())))
                subtitles.append(pysubs2.SSAEvent(offset + cue.start, offset + cue.end, text))
        return subtitles

    def _own_subtitles(self) -> Path:
        beside, heard = self.footage.with_suffix(".srt"), self.work / "heard.srt"
        if not beside.exists() and not heard.exists():
            cliffhanger_otio.transcribe(self.reel, heard)
        return beside if beside.exists() else heard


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
