"""How much dialogue is wrongly left out as an insert, and how many real inserts are found.

    python benchmarks/inserts.py DIALOGUE_FOLDER [--runs 8] [--tuning]

The seasons have had nearly all their inserts cut, so whatever is found in them counts as false.
Then each episode's preview and recap lines are put back into its neighbours, and sought.
"""

import argparse
import gzip
import json
import random
import re
import zlib
from collections import defaultdict
from datetime import date
from itertools import groupby, pairwise
from pathlib import Path
from statistics import mean, median

from cliffhanger_otio.analysis.episode import SUBTITLE_CLOCK, Episode
from cliffhanger_otio.core.cache import digest
from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.inserts.find import find_inserts
from cliffhanger_otio.inserts.zones import body_of

SEASONS = (
    *("soap-as-the-world-turns", "soap-guiding-light", "soap-port-charles"),
    *("korean-drama", "korean-reality", "japanese-drama", "japanese-serials"),
    *("doctor-who", "survivor", "love-island", "buffy", "desperate-housewives"),
)
FILMS = ("films", "films-more", "screenplays")
RUN = 5
ANNOUNCEMENTS = {
    "promo": "Next time on Harbour Lights...",
    "recap": "Previously on Harbour Lights...",
}
UNTIMED_LINE_S, BETWEEN_LINES_S, AROUND_INSERT_S, LONGEST_LINE_S = 3, 0.3, 5, 6
FOUND_SHARE = 0.8


def sample_runs(path, count, *, tuning=False):
    """Runs of neighbouring episodes. A third of the series, or of a show's runs, is for tuning."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        lines = [(re.search(r'"episode": ?"(.*?)",', line)[1], line) for line in file]
    size = 1 if path.name.split(".")[0] in FILMS else RUN
    found = []
    for series, members in groupby(lines, lambda line: line[0].rpartition("/")[0]):
        episodes = list(members)
        for start in range(0, len(episodes), size):
            run = episodes[start : start + size]
            if (zlib.crc32((series or run[0][0]).encode()) % 3 == 0) == tuning:
                found.append(run)
    chosen = random.Random(0).sample(found, min(len(found), count * RUN // size))
    return [[json.loads(line) for _, line in run] for run in chosen]


def follows(earlier, later):
    """Whether no episode is missing between two, as far as their names tell."""
    names = earlier["episode"], later["episode"]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", names[0]):
        first, second = map(date.fromisoformat, names)
        return (second - first).days == (3 if first.weekday() == 4 else 1)
    numbers = [re.search(r"\d+$", name) for name in names]
    return not all(numbers) or int(numbers[1][0]) == int(numbers[0][0]) + 1


def cues_of(row):
    if row["cues"][0][0] is None:
        starts = range(0, UNTIMED_LINE_S * len(row["cues"]), UNTIMED_LINE_S)
        length_s = UNTIMED_LINE_S - BETWEEN_LINES_S
        return [Cue(s, s + length_s, cue[2]) for s, cue in zip(starts, row["cues"], strict=True)]
    return [Cue(start, max(end, start + 0.1), text) for start, end, text in row["cues"]]


def as_episode(cues, number):
    cues = tuple(sorted(cues))
    frames = max(cue.span(SUBTITLE_CLOCK.rate).end for cue in cues)
    return Episode(path=Path(f"ep{number}.srt"), key=digest(cues), frames=frames, cues=cues)


def hidden_share(episode, neighbours, cues):
    """The share of some cues' time that is left out."""
    body = body_of(episode, find_inserts(episode, neighbours))
    spans = [cue.span(episode.rate).inside(episode.frames) for cue in cues]
    return sum(int((~body[span.slice]).sum()) for span in spans) / sum(s.frames for s in spans)


def losses(run):
    """For each episode, the share of its dialogue that is left out."""
    episodes = [as_episode(cues_of(row), number) for number, row in enumerate(run)]
    return [hidden_share(episode, episodes, episode.cues) for episode in episodes]


def montage(cues, start_s):
    placed = []
    for cue in cues:
        placed.append(
            Cue(start_s, start_s + min(cue.end_s - cue.start_s, LONGEST_LINE_S), cue.text)
        )
        start_s = placed[-1].end_s + BETWEEN_LINES_S
    return placed


def restored(earlier, later, kind, *, announced):
    """The share that is left out of a preview or recap that is put back."""
    quoted, host = (later, earlier) if kind == "promo" else (earlier, later)
    source, story = cues_of(quoted), cues_of(host)
    lines = [Cue(0, 2, ANNOUNCEMENTS[kind])] * announced + [source[n] for n in quoted[kind]]
    if kind == "promo":
        insert = montage(lines, max(cue.end_s for cue in story) + AROUND_INSERT_S)
    else:
        insert = montage(lines, 0)
        delay = insert[-1].end_s + AROUND_INSERT_S
        story = [Cue(cue.start_s + delay, cue.end_s + delay, cue.text) for cue in story]
    episode, other = as_episode(story + insert, 1), as_episode(source, 2 if kind == "promo" else 0)
    return hidden_share(episode, [other], insert)


def recoveries(runs):
    """For each kind of insert, announced or not, whether each one was found."""
    found = defaultdict(list)
    for run in runs:
        for earlier, later in list(filter(lambda pair: follows(*pair), pairwise(run)))[:2]:
            for kind, quoted in (("promo", later), ("recap", earlier)):
                for announced in (True, False) if quoted.get(kind) else ():
                    share = restored(earlier, later, kind, announced=announced)
                    found[kind, announced].append(share >= FOUND_SHARE)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", nargs="*", default=SEASONS + FILMS)
    parser.add_argument("--runs", type=int, default=8, help=f"of {RUN} episodes, from each file")
    parser.add_argument("--tuning", action="store_true", help="use the series kept for tuning")
    arguments = parser.parse_args()
    print("| File | Episodes | Median lost | Mean lost | Previews found | Recaps found |")
    print("|---|---|---|---|---|---|")
    for name in arguments.files:
        path = arguments.folder / f"{name}.jsonl.gz"
        runs = sample_runs(path, arguments.runs, tuning=arguments.tuning)
        lost, found = [share for run in runs for share in losses(run)] or [0], recoveries(runs)
        cells = [name, str(sum(map(len, runs))), f"{median(lost):.0%}", f"{mean(lost):.2%}"]
        for kind in ANNOUNCEMENTS:
            told, untold = found[kind, True], found[kind, False]
            cells.append(f"{sum(told)}, {sum(untold)} of {len(told)}" if told else "")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
