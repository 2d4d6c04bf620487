"""A short, drawn episode to try the product on."""

from fractions import Fraction
from itertools import count
from pathlib import Path

import av
import numpy as np
import pysubs2
from PIL import Image, ImageDraw, ImageFilter

from ..core.files import PathLike, absolute, atomic, make_folder, write_atomically

_RATE, _SIZE, _SHOT_FRAMES, _SAMPLE_RATE = 25, (640, 360), 100, 48000
_SCRIPT = (
    "Morning. The kettle has just boiled.",
    "I put the post on the table.",
    None,
    "Someone was in this house last night.",
    "We are out of milk again.",
    "If he finds out what we did, we are both dead.",
    "The bus was a bit late today.",
    None,
    "You have lied to me for twenty years!",
    "I'll pop to the shop after lunch.",
    "Then who is buried in that grave?",
    "It might rain later, apparently.",
    "Run. Now. And don't look back!",
    None,
    "Thanks for the tea.",
    "It was me. I killed him.",
)


def make_demo_episode(folder: PathLike | None = None) -> Path:
    """Write a minute of subtitled video into a new or empty folder, numbered if need be."""
    wanted = absolute(folder or "cliffhanger-demo")
    names = (wanted.with_name(f"{wanted.name}-{n}") if n > 1 else wanted for n in count(1))
    target = next(name for name in names if not any(name.glob("*")))
    make_folder(target)
    with atomic(target / "episode.mp4") as scratch:
        _film(scratch)
    subtitles, shot_ms = pysubs2.SSAFile(), 1000 * _SHOT_FRAMES // _RATE
    for shot, line in enumerate(_SCRIPT):
        if line:
            start = shot * shot_ms + 700
            subtitles.append(pysubs2.SSAEvent(start=start, end=start + 2500, text=line))
    write_atomically(target / "episode.srt", subtitles.to_string("srt").encode())
    return target / "episode.mp4"


def _film(path: Path) -> None:
    with av.open(f"file:{path}", "w", format="mp4") as container:
        picture = container.add_stream("libx264", _RATE, {"preset": "veryfast"})
        assert isinstance(picture, av.VideoStream)
        picture.codec_context.width, picture.codec_context.height = _SIZE
        picture.metadata["timecode"] = "01:00:00:00"
        sound = container.add_stream("aac", _SAMPLE_RATE, layout="stereo")
        for shot, line in enumerate(_SCRIPT):
            scene = _scene(shot, with_people=line is not None)
            for frame in range(_SHOT_FRAMES):
                view = scene.crop((frame, 0, frame + _SIZE[0], _SIZE[1]))
                container.mux(picture.encode(av.VideoFrame.from_image(view)))
            container.mux(sound.encode(_chord(shot)))
        container.mux([*picture.encode(), *sound.encode()])


def _scene(shot: int, *, with_people: bool) -> Image.Image:
    random = np.random.default_rng(shot)
    width, height = _SIZE[0] + _SHOT_FRAMES, _SIZE[1]
    sky = np.linspace(random.integers(20, 140, 3), random.integers(130, 255, 3), height)
    image = Image.fromarray(np.repeat(sky[:, None], width, axis=1).astype(np.uint8))
    draw = ImageDraw.Draw(image)
    x, y = random.integers(60, width - 60), random.integers(40, 120)
    draw.circle((int(x), int(y)), 34, "#fff3c4")
    for depth in range(3):
        ridge = 170 + 55 * depth + random.integers(-60, 40, 9)
        outline = [(0, height), *zip(np.linspace(0, width, 9), ridge, strict=True), (width, height)]
        draw.polygon(outline, tuple((sky[0] * (0.9 - 0.25 * depth)).astype(int).tolist()))
    for x in random.integers(140, width - 140, 2 if with_people else 0).tolist():
        size = int(random.integers(28, 56))
        draw.circle((x, height - 3.2 * size), size, "#e0ac88")
        coat = tuple(random.integers(40, 230, 3).tolist())
        draw.ellipse((x - 1.6 * size, height - 2.2 * size, x + 1.6 * size, height + 3 * size), coat)
        for eye in (-1, 1):
            draw.circle((x + eye * size / 3, height - 3.3 * size), size / 9, "#222222")
    return image.filter(ImageFilter.SMOOTH)


def _chord(shot: int) -> av.AudioFrame:
    samples = _SAMPLE_RATE * _SHOT_FRAMES // _RATE
    seconds = np.arange(samples) / _SAMPLE_RATE
    pitches = 220 * 2 ** ((np.array([0, 3, 7]) + shot * 5 % 12) / 12)
    wave = 0.05 * np.sin(2 * np.pi * pitches[:, None] * seconds).sum(axis=0) * np.hanning(samples)
    frame = av.AudioFrame.from_ndarray(np.tile(wave, (2, 1)).astype(np.float32), "fltp", "stereo")
    frame.sample_rate, frame.time_base = _SAMPLE_RATE, Fraction(1, _SAMPLE_RATE)
    frame.pts = shot * samples
    return frame
