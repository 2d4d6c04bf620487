"""An episode of the dialogue data set, put through `rank` and measured against its picks."""

from collections import defaultdict

import numpy as np
import pysubs2

from cliffhanger_otio.training.metrics import CUE_LIMITS_S, bootstrap, recall_at_tenth


def write_subtitles(record, folder, name="episode"):
    """For `rank`, give each its own folder, so that none is taken for another's neighbour."""
    folder.mkdir(parents=True, exist_ok=True)
    subtitles = pysubs2.SSAFile()
    for start_s, end_s, text in record["cues"]:
        subtitles.append(pysubs2.SSAEvent(round(start_s * 1000), round(end_s * 1000), text))
    subtitles.save(folder / f"{name}.srt", keep_ssa_tags=True)
    return folder / f"{name}.srt"


def recall(record, ranking, among=slice(None)):
    """Recall@10%, with scores mapped back by start time. A cue that was dropped scores 0."""
    scores = defaultdict(float)
    for cue in ranking.to_json()["cues"]:
        start_ms = round(cue["start_s"] * 1000)
        scores[start_ms] = max(scores[start_ms], cue["score"])
    times_s = _times_s(record)
    by_cue = np.array([scores[round(start_s * 1000)] for start_s in times_s[:, 0].tolist()])
    picked = np.isin(np.arange(len(times_s)), record["promo"])
    lengths_s = np.diff(times_s)[:, 0].clip(*CUE_LIMITS_S)
    return recall_at_tenth(by_cue[among], lengths_s[among], picked[among])


def holds_pick(record, ranking):
    """Whether the middle of a picked cue lies in one of the listed clips."""
    middles = _times_s(record)[record["promo"]].mean(axis=1) * float(ranking.episode.rate)
    spans = [segment.span for segment in ranking.segments]
    return any(start <= middle < end for start, end in spans for middle in middles)


def print_row(label, groups, style=".2f"):
    """Each group's mean and, of several, the mean of those, with 95% bootstrap intervals."""
    intervals = [*map(bootstrap, groups), *([bootstrap(*groups)] if len(groups) > 1 else [])]
    cells = (f"{mean:{style}} ({low:.2f} to {high:.2f})" for mean, low, high in intervals)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def _times_s(record):
    return np.array([cue[:2] for cue in record["cues"]])
