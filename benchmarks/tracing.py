"""How accurately promos are traced: python benchmarks/tracing.py MEDIA_FOLDER

A video with NAME.promo.* and NAME.matches.json beside it is scored on that real promo. Promos
are also cut from every video in the folder, at seeded places, under each treatment.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

from cliffhanger_otio.analysis.picture.fingerprints import Fingerprints, load_fingerprints
from cliffhanger_otio.core.spans import Mask, to_mask
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.matching.by_hash import trace_by_hash
from cliffhanger_otio.matching.by_picture.texture import is_card, is_flat
from cliffhanger_otio.matching.by_picture.trace import trace
from cliffhanger_otio.matching.match import Match
from cliffhanger_otio.media.folders.companions import companions, holds_picks
from cliffhanger_otio.media.folders.names import is_video
from cliffhanger_otio.media.probe import probe

WIDTH = 320
CLIPS = 8
TRANSITION_FRAMES = 8
Look = Callable[[Image.Image, int], Image.Image]
"""Changes a picture of the clip with the given number."""


def letterbox(picture: Image.Image, _clip: int) -> Image.Image:
    return ImageOps.pad(picture, (WIDTH, WIDTH * 3 // 4))


def matte(picture: Image.Image, _clip: int) -> Image.Image:
    bar = picture.height // 8
    inside = picture.crop((0, bar, picture.width, picture.height - bar))
    return ImageOps.expand(inside, (0, bar))


def square(picture: Image.Image, _clip: int) -> Image.Image:
    return ImageOps.fit(picture, (144, 144))


def punch_in(picture: Image.Image, clip: int) -> Image.Image:
    """From 110% to 140%, and off centre, differently for each clip."""
    random = np.random.default_rng(clip)
    size = np.divide(picture.size, random.uniform(1.1, 1.4))
    corner = (picture.size - size) * random.uniform(0.1, 0.9, 2)
    return picture.resize(picture.size, box=(*corner, *(corner + size)))


def grade(picture: Image.Image, _clip: int) -> Image.Image:
    curves = [255 * (np.arange(256) / 255) ** gamma for gamma in (0.6, 0.75, 0.95)]
    tinted = picture.point(np.concatenate(curves).astype(int).tolist())
    return tinted.point(lambda level: min(255, max(0, round((level - 110) * 1.3 + 120))))


def logo_and_caption(picture: Image.Image, _clip: int) -> Image.Image:
    marked = picture.copy()
    draw, (width, height) = ImageDraw.Draw(marked, "RGBA"), picture.size
    draw.ellipse((0.82 * width, 0.05 * height, 0.96 * width, 0.25 * height), "white")
    draw.rectangle((0, 0.78 * height, width, 0.95 * height), (10, 20, 90, 200))
    font = ImageFont.load_default(height // 8)
    draw.text((width / 2, 0.865 * height), "TOMORROW AT 8", "white", font, "mm")
    return marked


@dataclass(frozen=True)
class Treatment:
    looks: tuple[Look, ...] = ()
    rate: Fraction | None = None
    """Reached by repeating or dropping frames."""
    speed: Fraction = Fraction(1)
    fades: bool = False
    dissolves: bool = False
    cards: bool = False


EVERYTHING = Treatment(
    (punch_in, grade, letterbox, logo_and_caption), Fraction(30000, 1001), cards=True
)
TREATMENTS = {
    "straight cuts": Treatment(),
    "29.97 fps, frames repeated": Treatment(rate=Fraction(30000, 1001)),
    "25 fps, sped up by 4%": Treatment(rate=Fraction(25), speed=Fraction(25, 24)),
    "half speed": Treatment(speed=Fraction(1, 2)),
    "square crop": Treatment((square,)),
    "letterbox": Treatment((letterbox,)),
    "matte": Treatment((matte,)),
    "punch-in": Treatment((punch_in,)),
    "grade": Treatment((grade,)),
    "logo and caption": Treatment((logo_and_caption,)),
    "fades": Treatment(fades=True),
    "dissolves": Treatment(dissolves=True),
    "title cards": Treatment(cards=True),
    "combined, with fades": replace(EVERYTHING, fades=True),
    "combined, with dissolves": replace(EVERYTHING, dissolves=True),
}


def choose_clips(episode: Fingerprints, seed: int) -> list[Span]:
    """Clips of 1 to 3 s apart and in any order, clear of black and of the film's own cards."""
    random = np.random.default_rng(seed)
    thumbs = episode.thumbs
    taken = is_flat(thumbs) | np.array([is_card(thumb) for thumb in thumbs])
    clips: list[Span] = []
    for _ in range(1000):
        length = episode.frames_in(random.uniform(1, 3))
        start = int(random.integers(episode.frames - length))
        if len(clips) < CLIPS and not taken[max(0, start - 12) : start + length + 12].any():
            clips.append(Span(start, start + length))
            taken[clips[-1].slice] = True
    return clips


def read_pictures(path: Path, wanted: Mask, aspect: float) -> dict[int, Image.Image]:
    height = round(WIDTH / aspect / 2) * 2
    with av.open(path) as container:
        return {
            number: frame.to_image(width=WIDTH, height=height)
            for number, frame in enumerate(container.decode(video=0))
            if number < len(wanted) and wanted[number]
        }


def cut_promo(
    pictures: dict[int, Image.Image], clips: Sequence[Span], step: Fraction, treatment: Treatment
) -> list[tuple[Image.Image, int | None]]:
    """Each promo frame with its source. That of a dissolve is the clip which shows more."""
    promo: list[tuple[Image.Image, int | None]] = []
    for index, clip in enumerate(clips):
        sources = [clip.start + int(n * step) for n in range(int(clip.frames / step))]
        shown: list[tuple[Image.Image, int | None]] = []
        for position, source in enumerate(sources):
            picture = pictures[source]
            for look in treatment.looks:
                picture = look(picture, clip.start)
            edge = min(position + 1, len(sources) - position) / (TRANSITION_FRAMES + 1)
            if treatment.fades and edge < 1:
                picture = ImageEnhance.Brightness(picture).enhance(edge)
            shown.append((picture, source))
        for part in [shown, *title_card(shown[0][0].size, index, treatment)]:
            overlap = TRANSITION_FRAMES if promo and treatment.dissolves else 0
            for position, (picture, number) in enumerate(part[:overlap]):
                under, earlier = promo[position - overlap]
                share = (position + 1) / (overlap + 1)
                mixed = Image.blend(under, picture, share)
                promo[position - overlap] = mixed, number if share > 0.5 else earlier
            promo += part[overlap:]
    return promo


def title_card(
    size: tuple[int, int], index: int, treatment: Treatment
) -> Iterator[list[tuple[Image.Image, int | None]]]:
    if treatment.cards and index % 2:
        paper, ink = ("black", "white") if index % 4 == 1 else ("white", "navy")
        card = Image.new("RGB", size, paper)
        font = ImageFont.load_default(size[1] // 7)
        ImageDraw.Draw(card).text((size[0] / 2, size[1] / 2), f"{index} DAYS LEFT", ink, font, "mm")
        yield [(card, None)] * 30


def encode(path: Path, pictures: Sequence[Image.Image], rate: Fraction) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, {"crf": "26", "preset": "veryfast"})
        stream.width, stream.height = pictures[0].size
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_image(picture)))
        container.mux(stream.encode())


def made_promos(
    path: Path, episode: Fingerprints, seed: int
) -> Iterator[tuple[str, Fingerprints, Mask]]:
    """Each treatment's name, its promo, and the episode frames that it shows."""
    clips = choose_clips(episode, seed)
    pictures = read_pictures(path, to_mask(clips, episode.frames), episode.aspect)
    for name, treatment in TREATMENTS.items():
        rate = treatment.rate or episode.rate
        promo = cut_promo(pictures, clips, episode.rate * treatment.speed / rate, treatment)
        sources = np.array([source for _, source in promo if source is not None])
        shown = [sources[(sources >= start) & (sources < end)] for start, end in clips]
        truth = to_mask((Span(part.min(), part.max() + 1) for part in shown), episode.frames)
        with tempfile.TemporaryDirectory() as folder:
            encode(Path(folder, "promo.mp4"), [picture for picture, _ in promo], rate)
            yield name, load_fingerprints(probe(Path(folder, "promo.mp4"))), truth


def f1(matches: Sequence[Match], truth: Mask, ignored: Sequence[Span] = ()) -> float:
    counted = ~to_mask(ignored, len(truth))
    found, truth = to_mask((match.span for match in matches), len(truth))[counted], truth[counted]
    return float(2 * (found & truth).sum() / (found.sum() + truth.sum()))


def score_real_promo(path: Path, episode: Fingerprints) -> None:
    promos = [other for other in companions(path) if holds_picks(other) and is_video(other)]
    answers = path.with_suffix(".matches.json")
    if promos and answers.exists():
        known = json.loads(answers.read_text())
        spans = [Span(match["start_frame"], match["end_frame"]) for match in known["matches"]]
        truth, ignored = to_mask(spans, episode.frames), [Span(*pair) for pair in known["ignore"]]
        promo = load_fingerprints(probe(promos[0]))
        by_hash = {
            bits: f1(trace_by_hash(episode, promo, threshold=bits), truth, ignored)
            for bits in range(1, 21)
        }
        bits = max(by_hash, key=by_hash.__getitem__)
        print(
            f"{promos[0].name}: F1 {f1(trace(episode, promo), truth, ignored):.3f}; "
            f"the paper's rule {by_hash[bits]:.3f} at its best threshold, {bits}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="*", default=[101, 102])
    arguments = parser.parse_args()
    paths = [p for p in sorted(arguments.folder.iterdir()) if is_video(p) and not holds_picks(p)]
    episodes = {path: load_fingerprints(probe(path)) for path in paths}
    scores = defaultdict(list)
    strays = []
    for path, episode in episodes.items():
        score_real_promo(path, episode)
        for seed in arguments.seeds:
            for name, promo, truth in made_promos(path, episode, seed):
                by_hash = f1(trace_by_hash(episode, promo), truth)
                scores[name].append((f1(trace(episode, promo), truth), by_hash))
                if name in ("title cards", "combined, with fades"):
                    others = (other for other in episodes.values() if other is not episode)
                    strays += [len(trace(other, promo)) for other in others]
    if not scores:
        return
    print("\n| Treatment | Mean F1 | Lowest | The paper's rule, mean |\n|---|---|---|---|")
    for name, pairs in scores.items():
        ours, paper = np.transpose(pairs)
        print(f"| {name} | {ours.mean():.3f} | {ours.min():.3f} | {paper.mean():.3f} |")
    print(f"\n{len(strays)} promos traced to another film gave {sum(strays)} matches.")


if __name__ == "__main__":
    main()
