"""How often a whole face is in the frame, and how much the frame moves.

python benchmarks/framing.py VIDEO FACES.json [--aspect 9:16]

FACES.json gives, for some frames, each face as x, y, width and height in shares of the picture.
The video is framed as a cut of clips that are each `CLIP_S` long, whatever its shots.
"""

import argparse
import json
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.analysis.episode import AnalysisOptions
from cliffhanger_otio.core.timecode import Span, to_frames
from cliffhanger_otio.edit.cut import Clip, Cut
from cliffhanger_otio.edit.framing import Reframing, shots_in

CLIP_S = 5


def framed(episode, span, aspect):
    """Each frame's crop."""
    edges = [*range(*span, to_frames(CLIP_S, episode.rate)), span.end]
    whole = Clip(source=episode.source, span=span, lines=episode.cues)
    cut = Cut(name="", clips=tuple(replace(whole, span=Span(*pair)) for pair in pairwise(edges)))
    cut = Reframing(aspect).apply(cut, lambda _: shots_in(episode))
    return {n: clip.framing.at(n) for clip in cut.clips for n in range(*clip.span)}


def holds(crop, face):
    """A face that the picture's own edge cuts off counts as far as it is in the picture."""
    return all(
        start - 1e-6 <= max(edge, 0) and min(edge + size, 1) <= start + length + 1e-6
        for start, length, edge, size in zip(crop[:2], crop[2:], face[:2], face[2:], strict=True)
    )


def with_a_face(crops, faces):
    labelled = [n for n in crops if faces.get(n)]
    return sum(any(holds(crops[n], face) for face in faces[n]) for n in labelled) / len(labelled)


def report(name, crops, faces, shots):
    centred = {n: c._replace(left=(1 - c.width) / 2) for n, c in crops.items()}
    within = [n for n in crops if n - 1 in crops and n not in shots]
    moves = [abs(crops[n].left - crops[n - 1].left) / crops[n].width for n in within]
    print(
        f"{name}: a whole face in {with_a_face(crops, faces):.1%} of "
        f"{sum(bool(faces.get(n)) for n in crops)} frames "
        f"(centre crop {with_a_face(centred, faces):.1%}), "
        f"still in {moves.count(0) / len(moves):.1%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("faces", type=Path)
    parser.add_argument("--aspect", default="9:16")
    parser.add_argument("--first-half", action="store_true", help="Leave the second half unseen.")
    given = parser.parse_args()
    episode = analyse(given.video, AnalysisOptions())
    faces = {int(n): boxes for n, boxes in json.loads(given.faces.read_text()).items()}
    shots, middle = set(shots_in(episode).tolist()), episode.frames // 2
    first = framed(episode, Span(0, middle), given.aspect)
    report("First half", first, faces, shots)
    if not given.first_half:
        second = framed(episode, Span(middle, episode.frames), given.aspect)
        report("Second half", second, faces, shots)
        report("Whole", first | second, faces, shots)
