"""Rank an episode, then draft a :15 without its top pick.

python examples/draft_a_promo.py EPISODE FOLDER
"""

import sys
from pathlib import Path

import cliffhanger_otio as cliffhanger

episode, folder = map(Path, sys.argv[1:])

ranking = cliffhanger.rank(episode)
for segment in ranking.segments:
    print(segment.id, ranking.episode.clock.timecode(segment.span.start), segment.text)

cut = cliffhanger.draft(
    episode,
    [folder / "promo.otio", folder / "promo.xml"],
    cut=cliffhanger.CutOptions(duration_s=15, drop=[ranking.segments[0].id], order="build"),
)
print(f"{len(cut.clips)} clips, {cut.frames} frames")
