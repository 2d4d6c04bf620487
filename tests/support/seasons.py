"""A generated soap: titles, recap, body and preview, with subtitles.

Its editors pick the shots that are both on a red set and dramatic in their dialogue, so neither
picture nor words alone tells which. Like a real soap, it keeps returning to a few camera angles.
"""

from dataclasses import dataclass
from itertools import accumulate, product
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from support.made_up import pictured
from support.synthetic import write_srt, write_video

from cliffhanger_otio.analysis.episode import Episode, Footage
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.media.subtitles import read_subtitles

RATE = 25
SIZE = (160, 90)
_NAMES = [
    "Anna",
    "Bram",
    "Cleo",
    "Daan",
    "Eva",
    "Finn",
    "Greta",
    "Hugo",
    "Iris",
    "Jonas",
    "Kim",
    "Lars",
    "Mila",
    "Noah",
    "Olga",
    "Piet",
]
_DRAMATIC = (
    *("{} murdered {} and lied!", "I will destroy {} and {}!", "{} is pregnant by {}!"),
    *("{} has a gun, run, {}!", "{} betrayed us all with {}!", "Help, {} is strangling {}!"),
)
_CALM = (
    *("{} made some tea for {}.", "{} folded the towels with {}.", "{} bought bread for {}."),
    *("{} watered the plants near {}.", "{} lent {} a pencil.", "{} and {} took the bus."),
)


@dataclass(frozen=True)
class Shot:
    angle: int
    is_red: bool
    take: int
    frames: int
    line: str = ""
    is_picked: bool = False

    def pictures(self):
        """A fixed set, before which a head sways and talks differently in each take."""
        scenery = np.random.default_rng([self.angle, self.is_red])
        tint = (150, 10, 10) if self.is_red else (10, 60, 130)
        colours = scenery.integers(0, 100, (9, 16, 1)) + np.array(tint)
        backdrop = Image.fromarray(colours.astype(np.uint8)).resize((SIZE[0] * 2, SIZE[1] * 2))
        acting = np.random.default_rng(self.take)
        beats = np.arange(0, self.frames + 6, 6)
        moves = [np.interp(range(self.frames), beats, acting.random(len(beats))) for _ in range(3)]
        left = scenery.integers(40, 180)
        for sway, nod, mouth in zip(*moves, strict=True):
            picture = backdrop.copy()
            x, y, draw = left + 16 * sway, 30 + 10 * nod, ImageDraw.Draw(picture)
            draw.ellipse((x, y, x + 80, y + 110), (225, 185, 150))
            draw.ellipse((x + 22, y + 74, x + 58, y + 78 + 16 * mouth), (60, 20, 20))
            yield np.asarray(picture.reduce(2))


@dataclass(frozen=True)
class Made:
    """An episode on disk, and the truth about it."""

    path: Path
    shots: list[Shot]
    parts: list[str]
    """For each shot: recap, titles, body or preview."""

    @property
    def spans(self):
        edges = [0, *accumulate(shot.frames for shot in self.shots)]
        return [Span(*edges[index : index + 2]) for index in range(len(self.shots))]

    @property
    def frames(self):
        return self.spans[-1].end

    def mask(self, part):
        spans = [span for span, name in zip(self.spans, self.parts, strict=True) if name == part]
        return to_mask(spans, self.frames)

    @property
    def picked(self):
        spans = [span for span, shot in zip(self.spans, self.shots, strict=True) if shot.is_picked]
        return to_mask(spans, self.frames) & self.mask("body")

    def episode(self):
        """What analysis would give, as far as tracing reads it, without running an encoder."""
        cues = tuple(read_subtitles(self.path.with_suffix(".srt")))
        known = {"path": self.path, "key": str(self.path), "frames": self.frames, "cues": cues}
        if self.path.suffix == ".srt":
            return Episode(**known)
        starts, level = np.array([span.start for span in self.spans]), np.full(self.frames, 0.5)
        footage = Footage(
            shots=starts,
            brightness=level,
            contrast=level,
            motion=level,
            hashes=np.zeros((self.frames, 8), np.uint8),
            key_frames=starts,
            **pictured(np.zeros((len(starts), 768), np.float16)),
            damaged=np.zeros((0, 2), int),
            sound=None,
        )
        return Episode(**known, source=probe(self.path), footage=footage)


def written(path, shots, parts):
    write_video(path, (picture for shot in shots for picture in shot.pictures()), channels=())
    write_srt(path.with_suffix(".srt"), [(0, 1, "Hello.")])
    return Made(path, shots, parts)


def spoken(cues, name="ep.srt"):
    cues = tuple(sorted(Cue(*cue) for cue in cues))
    frames = round(max(cue.end_s for cue in cues) * RATE)
    return Episode(path=Path(name), key=repr(cues), frames=frames, cues=cues)


def chatter(start_s, end_s):
    return [(s, s + 2, f"Remark number {s}.") for s in range(start_s, end_s, 3)]


def make_season(folder, episodes=4, *, shots=15, picks=3, shot_frames=50, video=True, seed=0):
    """Write ep01.mp4, ep01.srt and so on. The first episode has no recap, the last no preview.

    For each pick, the body has one shot that is only red and one that is only dramatic.
    """
    random = np.random.default_rng(seed)
    pairs = [pair for pair in product(_NAMES, repeat=2) if pair[0] != pair[1]]
    lines = {
        is_dramatic: iter(random.permutation([t.format(*p) for t in templates for p in pairs]))
        for is_dramatic, templates in ((True, _DRAMATIC), (False, _CALM))
    }
    kinds = [(True, True), (True, False), (False, True)] * picks
    kinds += [(False, False)] * (shots - len(kinds))

    def shot(is_red, is_dramatic):
        angle, take, extra = (int(random.integers(n)) for n in (3, 2**31, shot_frames // 3))
        line = str(next(lines[is_dramatic]))
        return Shot(angle, is_red, take, shot_frames + extra, line, is_red and is_dramatic)

    def montage(chosen):
        """Latest first, so that no two play on from one another."""
        return list(chosen)[::-1]

    bodies = [[shot(*kinds[n]) for n in random.permutation(len(kinds))] for _ in range(episodes)]
    titles = [Shot(10 + index, False, index, shot_frames) for index in range(2)]
    folder.mkdir(parents=True, exist_ok=True)
    season = []
    for index, body in enumerate(bodies):
        earlier = [s for s in bodies[index - 1] if not s.is_picked] if index else []
        later = bodies[index + 1] if index + 1 < episodes else []
        parts = {
            "recap": montage(earlier[-1::-4][:3][::-1]),
            "titles": titles,
            "body": body,
            "preview": montage(s for s in later if s.is_picked),
        }
        made = Made(
            folder / f"ep{index + 1:02}.{'mp4' if video else 'srt'}",
            [s for part in parts.values() for s in part],
            [name for name, part in parts.items() for _ in part],
        )
        spoken = [(span, s.line) for span, s in zip(made.spans, made.shots, strict=True) if s.line]
        cues = [((span.start + 3) / RATE, (span.end - 3) / RATE, line) for span, line in spoken]
        write_srt(made.path.with_suffix(".srt"), cues)
        if video:
            pictures = (picture for s in made.shots for picture in s.pictures())
            write_video(made.path, pictures, rate=RATE, channels=())
        season.append(made)
    return season
