"""Each picture prior against a real trailer: python models/check_priors.py FILM MATCHES.json END

END is the frame at which the credits start. Nothing may be tuned to what this prints.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from cliffhanger_otio.analysis.episode import Episode
from cliffhanger_otio.analysis.footage import load_footage
from cliffhanger_otio.core.spans import to_mask
from cliffhanger_otio.core.timecode import Span
from cliffhanger_otio.media.probe import probe
from cliffhanger_otio.scoring.stream import Material
from cliffhanger_otio.scoring.streams import STREAMS
from cliffhanger_otio.training.metrics import recall_at_tenth

DRAWS = 1000


def check(film: Path, labels: dict, end: int) -> None:
    source, footage, key = load_footage(probe(film), "cpu")
    frames = footage.frames
    episode = Episode(path=film, key=key, frames=frames, cues=(), source=source, footage=footage)
    picked = to_mask((Span(m["start_frame"], m["end_frame"]) for m in labels["matches"]), frames)
    counts = ~to_mask((Span(*span) for span in [*labels["ignore"], (end, frames)]), frames)
    scores = {}
    for stream in STREAMS["default"].values():
        if stream.is_prior:
            units = stream.units(Material(episode))
            scores[stream.name] = units.to_frames(units.features[:, 0], frames)
    scores["short shots"] = -np.diff(footage.shots, append=frames)[footage.shot_of_frame]

    def measure(rows: np.ndarray) -> list[tuple[float, float]]:
        truth, lengths = picked[rows], np.ones(len(rows))
        return [
            (roc_auc_score(truth, each[rows]), recall_at_tenth(each[rows], lengths, truth))
            for each in scores.values()
        ]

    shots = [np.arange(*s)[counts[s.slice]] for s in footage.shot_spans if counts[s.slice].any()]
    print(f"{len(shots)} shots, {sum(picked[rows].any() for rows in shots)} with a pick")
    draws = np.random.default_rng(0).integers(len(shots), size=(DRAWS, len(shots)))
    found = np.array([measure(np.concatenate([shots[s] for s in draw])) for draw in draws])
    whole = np.array(measure(np.flatnonzero(counts)))
    for row, name in enumerate(scores):
        print(name, "AUC and recall@10%:", whole[row].round(3), *intervals(found[:, row]))
        if row:
            print("  less the first:", *intervals(found[:, row] - found[:, 0]))


def intervals(draws: np.ndarray) -> np.ndarray:
    return np.quantile(draws, [0.025, 0.975], axis=0).T.round(2)


if __name__ == "__main__":
    check(Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_bytes()), int(sys.argv[3]))
