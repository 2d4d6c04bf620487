"""Fit which bite closes a preview, and measure the order: python models/order.py DIALOGUE_FOLDER"""

import gzip
import json
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import click
import numpy as np
from scipy.optimize import minimize

from cliffhanger_otio.core.cues import Cue
from cliffhanger_otio.edit.structure.order import WEIGHTS_FILE, Quote, promo_order, signs

FILES = {
    "soap-as-the-world-turns": "US soaps",
    "soap-guiding-light": "US soaps",
    "soap-port-charles": "US soaps",
    "korean-drama": "Korean drama",
    "japanese-drama": "Japanese drama",
    "japanese-serials": "Japanese drama",
}
_SOAP_SIDES = {"soap-port-charles": "test", "soap-guiding-light": "validation"}
_NEVER_MEASURED = "japanese-serials"
_RIDGE = 1e-3
_RESAMPLES = 2000


class Preview(NamedTuple):
    file: str
    side: str
    group: str
    """Previews that are resampled together: a series, or a run of a soap's episodes."""
    bites: list[Quote]
    """As they played."""


def read_previews(folder: Path) -> Iterator[Preview]:
    """Those of two bites or more."""
    for name in FILES:
        with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            for row, record in enumerate(map(json.loads, lines)):
                if len(bites := _bites(record)) > 1:
                    yield Preview(name, *_side_and_group(name, row, record["episode"]), bites)


def _bites(record: dict) -> list[Quote]:
    runs: list[range] = []
    for line in record["promo"] or ():
        start = runs.pop().start if runs and runs[-1].stop == line else line
        runs.append(range(start, line + 1))
    cues = [Cue(*cue) for cue in record["cues"]] if runs else []
    return [Quote(cues, run) for run in runs]


def _side_and_group(file: str, row: int, episode: str) -> tuple[str, str]:
    if file.startswith("soap"):
        return _SOAP_SIDES.get(file, "training"), str(row // 5)
    series = episode.rsplit("/", 1)[0]
    family = series if file.startswith("korean") else series[:2]  # Sequels stay together.
    return {0: "test", 1: "validation"}.get(crc32(family.encode()) % 10, "training"), family


def fit(previews: list[Preview]) -> dict[str, float]:
    """A softmax over each preview's bites, in which each kind of show counts the same."""
    tables = [signs(preview.bites) for preview in previews]
    rows = np.vstack([np.column_stack(list(table.values())) for table in tables])
    sizes = np.array([len(preview.bites) for preview in previews])
    firsts, closing = np.cumsum(sizes) - sizes, np.cumsum(sizes) - 1
    kinds = [FILES[preview.file] for preview in previews]
    shares = 1 / np.array([kinds.count(kind) for kind in kinds])

    def loss(weights: np.ndarray) -> float:
        odds = rows @ weights
        misses = np.log(np.add.reduceat(np.exp(odds), firsts)) - odds[closing]
        return shares @ misses + _RIDGE * weights @ weights

    weights = minimize(loss, np.zeros(rows.shape[1])).x
    return dict(zip(tables[0], weights.round(3).tolist(), strict=True))


def judge(preview: Preview, weights: dict[str, float]) -> list[float]:
    """Whether the closing bite is named, and the share of pairs in order: learnt, then by story."""
    story = sorted(range(len(preview.bites)), key=lambda n: preview.bites[n].lines.start)
    learnt = [story[n] for n in promo_order([preview.bites[n] for n in story], weights)]
    return [
        figure
        for order in (learnt, story)
        for figure in (
            order[-1] == len(order) - 1,
            np.mean([a < b for a, b in combinations(order, 2)]),
        )
    ]


def report(previews: list[Preview], weights: dict[str, float]) -> None:
    """With 95% intervals, from resampling groups."""
    random, draws = np.random.default_rng(0), {}
    for kind in dict.fromkeys(FILES.values()):
        groups: dict[str, np.ndarray] = {}
        for preview in (p for p in previews if FILES[p.file] == kind):
            groups[preview.group] = groups.get(preview.group, 0) + np.r_[judge(preview, weights), 1]
        sums = np.array(list(groups.values()))
        resampled = sums[random.integers(len(sums), size=(_RESAMPLES, len(sums)))].sum(axis=1)
        totals = np.vstack([sums.sum(axis=0), resampled])
        draws[f"{kind} ({totals[0, -1]:.0f})"] = totals[:, :-1] / totals[:, -1:]
    draws["Mean"] = np.mean(list(draws.values()), axis=0)
    click.echo("Shows | closing | pairs | closing, by story | pairs, by story | gains")
    for name, figures in draws.items():
        figures = np.hstack([figures, figures[:, :2] - figures[:, 2:]])
        columns = zip(figures[0], *np.percentile(figures[1:], [2.5, 97.5], axis=0), strict=True)
        click.echo(" | ".join([name, *("{:.3f} ({:.3f} to {:.3f})".format(*c) for c in columns)]))


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--test", is_flag=True, help="Fit on the validation shows too, save, and test.")
def main(folder: Path, test: bool) -> None:
    previews, side = list(read_previews(folder)), "test" if test else "validation"
    weights = fit([preview for preview in previews if preview.side not in (side, "test")])
    if test:
        WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    report([p for p in previews if p.side == side and p.file != _NEVER_MEASURED], weights)


if __name__ == "__main__":
    main()
