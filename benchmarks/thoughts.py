"""How often a cut between unpunctuated cues ends a sentence, on dialogue that was punctuated.

python benchmarks/thoughts.py ../shared/dialogue
"""

import gzip
import json
import re
import sys
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from cliffhanger_otio.core.sentences import ends_sentence
from cliffhanger_otio.edit.candidates.thoughts import thought_ends

# The weights were read from even-numbered episodes, and from no film.
SHOWS = ("survivor", "doctor-who", "films", "japanese-drama", "korean-drama")
EPISODES = slice(1, 200, 6)
PUNCTUATED = 0.3


def judged(cues, *, keep_case):
    """For each place between two cues: whether a sentence ends, and whether one is thought to."""
    texts = [text for *_, text in cues]
    bare = [re.sub(r"[^\w' ]", "", text if keep_case else text.lower()).strip() for text in texts]
    odds = thought_ends(bare, [later[0] - cue[1] for cue, later in pairwise(cues)])
    return [
        (ends_sentence(text, following), guess > 0)
        for (text, following), guess in zip(pairwise(texts), odds, strict=True)
        if not text.endswith(("]", ")", "-", "..", "…"))
    ]


def main(folder):
    print("show, places, case: mid-sentence if cut at every cue; by the rule; ends found")
    for show in SHOWS:
        with gzip.open(folder / f"{show}.jsonl.gz", "rt", encoding="utf-8") as file:
            rows = islice(file, EPISODES.start, EPISODES.stop, EPISODES.step)
            episodes = [json.loads(row)["cues"] for row in rows]
        episodes = [
            e for e in episodes if np.mean([c[2].endswith((".", "。")) for c in e]) > PUNCTUATED
        ]
        for keep_case in (False, True):
            ends, cut = np.array([p for e in episodes for p in judged(e, keep_case=keep_case)]).T
            figures = 1 - ends.mean(), 1 - ends[cut].mean(), cut[ends].mean()
            print(show, len(ends), "kept" if keep_case else "lost", *(f"{f:.3f}" for f in figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
