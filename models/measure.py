"""Print the model card's tables: python models/measure.py DIALOGUE_FOLDER [TABLE...]

Every figure comes from the public calls, on subtitle files written from the test episodes.
"""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from corpus import SOAP_LEARNT_ROWS, TEST_SETS, TEST_SOAP, Record, measured, read
from ranked import holds_pick, print_row, recall, write_subtitles

from cliffhanger_otio import RankOptions, evaluate, learn, rank
from cliffhanger_otio.scoring.model import load_model
from cliffhanger_otio.scoring.scores import score
from cliffhanger_otio.scoring.story.lines import line_sizes
from cliffhanger_otio.scoring.streams.position import POSITION
from cliffhanger_otio.scoring.streams.usual_position import USUAL_POSITION
from cliffhanger_otio.scoring.units import TRACEABLE_WORDS

TOP = 12
RECALL, HOLDS = "recall@10%", "a pick in the top twelve"
POSITIONS = (USUAL_POSITION.name, POSITION.name)
LEARNT_FROM = (5, 10, 20, 40)

Figures = Mapping[str, list[float]]
"""By measure, a figure for each episode."""


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    baseline: Path | None
    runs: int

    def figures(self, records: Sequence[Record], model: Path | None) -> Figures:
        found, whole = defaultdict(list), load_model(model)
        unplaced = replace(whole, weights={**whole.weights, **dict.fromkeys(POSITIONS, 0.0)})
        for record in records:
            episode = write_subtitles(record, self.work / "episode")
            ranking = rank(episode, ranking=RankOptions(top=TOP, model=model))
            found[HOLDS].append(float(holds_pick(record, ranking)))
            # The cues' scores that `rank` would print, without finding the clips again.
            ablated = replace(ranking, scores=score(ranking.episode, unplaced))
            longer = line_sizes([text for *_, text in record["cues"]]) >= TRACEABLE_WORDS
            for label, ranked in ((RECALL, ranking), ("without position", ablated)):
                found[label].append(recall(record, ranked))
                if longer[record["promo"]].any():
                    found[f"{label}, among longer lines"].append(recall(record, ranked, longer))
        return found

    def season(self, name: str, records: Sequence[Record]) -> Path:
        folder = self.work / name
        for number, record in enumerate(records, 1):
            episode = write_subtitles(record, folder, f"ep{number:02}")
            picks = ("{},{}\n".format(*record["cues"][cue]) for cue in record["promo"])
            episode.with_suffix(".picks.csv").write_text("start_s,end_s\n" + "".join(picks))
        return folder

    def soap(self) -> list[Record]:
        return read(self.data, TEST_SOAP)[SOAP_LEARNT_ROWS]


def built_in(bench: Bench) -> None:
    sets = [measured(bench.data, name) for name in TEST_SETS]
    titles = (f"{title} ({len(s)})" for title, s in zip(TEST_SETS.values(), sets, strict=True))
    print(f"| | {' | '.join(titles)} | Mean |")
    recalls = []
    for name, path in [("Built in", None), *[("Baseline", bench.baseline)] * bool(bench.baseline)]:
        found = [bench.figures(records, path) for records in sets]
        for measure in found[0]:
            print_row(f"{name}, {measure}", [each[measure] for each in found], ".3f")
        recalls.append([each[RECALL] for each in found])
    if bench.baseline:
        print_row("Gain", list(map(np.subtract, *recalls)), "+.3f")


def films(bench: Bench) -> None:
    """All of them, since the test set has so few."""
    for measure, figures in bench.figures(read(bench.data, "films"), None).items():
        print_row(measure, [figures], ".3f")


def learning(bench: Bench) -> None:
    """Each size is the mean of `runs` models, from runs of episodes as far apart as can be."""
    known, test = bench.soap(), measured(bench.data, TEST_SOAP)
    before = bench.figures(test, None)[RECALL]
    for size in LEARNT_FROM:
        runs = []
        for first in np.linspace(0, len(known) - size, bench.runs, dtype=int):
            folder = bench.season(f"{size}-from-{first}", known[first : first + size])
            runs.append(bench.figures(test, learn(folder, folder / "show.model").path))
        for measure in runs[0]:
            print_row(f"{size}, {measure}", [np.mean([r[measure] for r in runs], axis=0)], ".3f")
        gains = np.subtract([run[RECALL] for run in runs], before)
        print_row(f"{size}, gain, by run {gains.mean(axis=1).round(3)}", [gains.mean(0)], "+.3f")


def paper(bench: Bench) -> None:
    folder = bench.season("paper", bench.soap())
    for recipe in ("default", "paper"):
        models = evaluate(folder, recipe=recipe, seeds=5, baselines=False).results["models"]
        for name, row in models.items():
            cells = ("{:.3f} ± {:.3f}".format(*row[measure]) for measure in ("f1", "recall_at_10"))
            print(f"| {recipe}, {name} | {' | '.join(cells)} |", flush=True)


def cost(bench: Bench) -> None:
    """Run it after another table, or the encoder's work is counted."""
    folder, started = bench.season("cost", bench.soap()), time.process_time()
    episodes = len(learn(folder, folder / "show.model").origins)
    print(f"learn, {episodes} episodes: {time.process_time() - started:.0f} s of one core")


TABLES = {
    each.__name__.replace("_", "-"): each for each in (built_in, films, learning, paper, cost)
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--baseline", type=click.Path(exists=True, path_type=Path), help="Another model.")
@click.option("--runs", type=click.IntRange(min=1), default=2, help="Of `learn`, at each size.")
def main(folder: Path, tables: Sequence[str], baseline: Path | None, runs: int) -> None:
    with TemporaryDirectory() as work:
        for name in tables or TABLES:
            print(f"\n{name}")
            TABLES[name](Bench(folder, Path(work), baseline, runs))


if __name__ == "__main__":
    main()
