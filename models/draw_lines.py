"""Draw lines for a language model to label: python models/draw_lines.py DATA FOLDER

The first run draws at random. A later one adds the lines that the present weights think likeliest
to be of each kind, since most kinds are rare. Save each answer as NAME.labels.txt beside its brief.
"""

import gzip
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from cliffhanger_otio.analysis.line_kinds import WEIGHTS, line_features

BRIEF = Path(__file__).with_name("line_kinds_brief.txt")
LINES = {
    "soap-as-the-world-turns": 2200,
    "soap-guiding-light": 800,
    "korean-drama": 1400,
    "japanese-drama": 1400,
    "doctor-who": 500,
    "survivor": 500,
    "films-more": 900,
    "buffy": 300,
}
PICKED_SHARE = 0.6
POOL_TIMES, LIKELY_OF_A_KIND = 6, 260
LINES_IN_A_BRIEF, LONGEST = 500, 200


def at_random(data: Path, chooser: random.Random, times: int = 1) -> Iterator[dict]:
    for name, count in LINES.items():
        with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as records:
            episodes = list(map(json.loads, records))[::2]
        picks = [(e, e["cues"][cue]) for e in episodes for cue in e["promo"] or e["recap"] or []]
        drawn = chooser.sample(picks, min(len(picks), round(times * count * PICKED_SHARE)))
        others = chooser.choices(episodes, k=times * count - len(drawn))
        for episode, (_, _, text) in drawn + [(e, chooser.choice(e["cues"])) for e in others]:
            words = " ".join(text.split())[:LONGEST]
            yield {"file": name, "episode": episode["episode"], "text": words}


def likeliest(pool: list[dict]) -> list[dict]:
    weights = load_file(WEIGHTS)
    logits = line_features([row["text"] for row in pool]) @ weights["kinds.weight"].T
    over_none = logits[:, 1:] - logits[:, :1]
    return [pool[row] for row in np.unique(np.argsort(-over_none, axis=0)[:LIKELY_OF_A_KIND])]


def draw(data: Path, folder: Path) -> None:
    listing, chooser = folder / "rows.json", random.Random(5)
    old = json.loads(listing.read_bytes()) if listing.exists() else []
    if old:
        seen = {row["text"] for row in old}
        pool = [row for row in at_random(data, chooser, POOL_TIMES) if row["text"] not in seen]
        new = [{**row, "sought": True} for row in likeliest(pool)]
    else:
        new = list(at_random(data, chooser))
    chooser.shuffle(new)
    rows = old + new
    folder.mkdir(parents=True, exist_ok=True)
    listing.write_text(json.dumps(rows), encoding="utf-8")
    for first in range(len(old), len(rows), LINES_IN_A_BRIEF):
        numbered = enumerate(rows[first : first + LINES_IN_A_BRIEF], first)
        brief = [BRIEF.read_text("utf-8"), *(f"{number} {row['text']}" for number, row in numbered)]
        (folder / f"lines{first:05}.brief.txt").write_text("\n".join(brief) + "\n", "utf-8")


if __name__ == "__main__":
    draw(*map(Path, sys.argv[1:3]))
