"""How alike translations rank: python models/languages.py ORIGINAL.srt TRANSLATION.srt..."""

import sys

import numpy as np
from scipy.stats import spearmanr

from cliffhanger_otio.analysis.analyse import analyse
from cliffhanger_otio.scoring.model import load_model
from cliffhanger_otio.scoring.scores import score
from cliffhanger_otio.scoring.streams.story import STORY


def story_scores(path: str) -> np.ndarray:
    """For each frame, and 0 where nobody speaks. Position is left out: it would always agree."""
    return score(analyse(path), load_model()).streams[STORY.name]


def main(original: str, *translations: str) -> None:
    spans, reference = analyse(original).cue_spans, story_scores(original)
    for translation in translations:
        scores = story_scores(translation)
        pairs = [(reference[span.slice], scores[span.slice]) for span in spans]
        means = [(a[a > 0].mean(), b[b > 0].mean()) for a, b in pairs if a.any() and b.any()]
        print(f"{translation}: {spearmanr(means).statistic:.2f} over {len(means)} cues")


if __name__ == "__main__":
    main(*sys.argv[1:])
