"""Print the model card's tables: python models/measure.py DIALOGUE_FOLDER [TABLE...]

A show is always scored by a model that was trained without it, and so is the model that `learn`
starts from. Films and screenplays are left out together.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import click
import numpy as np
from corpus import Show, read_show
from recipe import SHOWS, Source, train

from cliffhanger_otio.scoring.comparison import fused_scores
from cliffhanger_otio.scoring.examples import Example, folds, prepare
from cliffhanger_otio.scoring.learning import Lesson, learn_default
from cliffhanger_otio.scoring.metrics import bootstrap
from cliffhanger_otio.scoring.model import Model
from cliffhanger_otio.scoring.paper import learn_paper
from cliffhanger_otio.scoring.score import score
from cliffhanger_otio.scoring.streams import EXCHANGES, POSITION, SENTENCES

SCORED = ("doctor-who", "survivor", "films")
PAPER_SPLIT = {"doctor-who": (20, 15), "survivor": (20, 15), "films": (8, 6)}
"""How many episodes the comparison with the paper's recipe learns from, and is tested on."""
DRAWS = 3

Figures = Sequence[Sequence[float]]
"""For each scored show, a figure for each episode."""


class Subject:
    """One show, and what is known of it without having seen it."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name

    @cached_property
    def show(self) -> Show:
        return read_show(self.folder, self.name)

    @cached_property
    def development(self) -> list[Example]:
        return prepare(self.show.development)

    @cached_property
    def test(self) -> list[Example]:
        return prepare(self.show.test)

    @cached_property
    def source(self) -> Source:
        return Source([*self.development, *self.test])

    @cached_property
    def unaware(self) -> Model:
        kin = {"films", "screenplays"} if self.name == "films" else {self.name}
        return train([subject(self.folder, name).source for name in SHOWS if name not in kin])

    @cached_property
    def lessons(self) -> list[Lesson]:
        return [Lesson.of(example, self.unaware, seed=0) for example in self.development]

    def learnt(self, rows: Iterable[int]) -> Model:
        return learn_default([self.lessons[row] for row in rows], self.unaware)

    def recalls(self, model: Model, *, long_only: bool = False) -> list[float]:
        """On the test episodes, through the call that `rank` makes."""
        return [
            example.recall(score(labelled.episode, model).fused, long_only=long_only)
            for labelled, example in zip(self.show.test, self.test, strict=True)
        ]


subject = cache(Subject)


def row(label: str, figures: Figures, sign: str = "") -> None:
    intervals = [*map(bootstrap, figures), bootstrap(*figures)]
    cells = (f"{m:{sign}.3f} ({low:.2f} to {high:.2f})" for m, low, high in intervals)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def without(model: Model, term: str) -> Model:
    return replace(model, weights={**model.weights, term: 0.0})


def built_in(subjects: Sequence[Subject]) -> None:
    for label, term in (("Built-in", ""), ("Built-in, position taken out", POSITION)):
        row(label, [s.recalls(without(s.unaware, term)) for s in subjects])
        long = [s.recalls(without(s.unaware, term), long_only=True) for s in subjects]
        row("… among lines of four words or more", long)


def ablations(subjects: Sequence[Subject]) -> None:
    def only(model: Model, **removed: object) -> Model:
        parts = {name: replace(model.streams[name], **removed) for name in (SENTENCES, EXCHANGES)}
        return replace(model, streams={**model.streams, **parts})

    changes: dict[str, Callable[[Model], Model]] = {
        "Built-in": lambda model: model,
        "Without position": lambda model: without(model, POSITION),
        "Without exchanges": lambda model: without(model, EXCHANGES),
        "Without sentences": lambda model: without(model, SENTENCES),
        "Without the transformers": lambda model: only(model, network={}),
        "Without the linear paths": lambda model: only(model, weight=None),
    }
    for label, change in changes.items():
        pairs = [(change(s.unaware), s.development) for s in subjects]
        row(label, [[e.recall(fused_scores(m, e)) for e in examples] for m, examples in pairs])


def learning(subjects: Sequence[Subject]) -> None:
    before = [s.recalls(s.unaware) for s in subjects]
    for count in (5, 10, 20, 60):
        after = []
        for s in subjects:
            size = min(count, len(s.lessons))
            starts = np.unique(np.linspace(0, len(s.lessons) - size, DRAWS).astype(int))
            after.append(np.mean([s.recalls(s.learnt(range(n, n + size))) for n in starts], axis=0))
        row(f"{count} episodes", after)
        row("… gain", [a - b for a, b in zip(after, before, strict=True)], "+")
    models = [s.learnt(range(len(s.lessons))) for s in subjects]
    for label, long_only in (("All", False), ("… among lines of four words or more", True)):
        pairs = zip(subjects, models, strict=True)
        row(label, [s.recalls(model, long_only=long_only) for s, model in pairs])


def cross_validation(subjects: Sequence[Subject]) -> None:
    scored = []
    for s in subjects:
        fold_of = folds(len(s.lessons))
        models = [s.learnt(np.flatnonzero(fold_of != fold)) for fold in np.unique(fold_of)]
        pairs = zip(s.development, fold_of, strict=True)
        scored.append([(example, fused_scores(models[fold], example)) for example, fold in pairs])
    for label, long_only in (("Five folds", False), ("… among lines of four words or more", True)):
        row(label, [[e.recall(fused, long_only=long_only) for e, fused in show] for show in scored])


def paper_recipe(subjects: Sequence[Subject]) -> None:
    trials = []
    for s in subjects:
        known, tested = PAPER_SPLIT[s.name]
        examples, part = prepare(s.show.development[:known], "paper"), known * 3 // 4
        model = learn_paper(examples[:part], examples[part:], epochs=50, seed=10)
        trials.append((model, prepare(s.show.test[:tested], "paper")))
    _frame_rows("Paper", trials)


def default_recipe(subjects: Sequence[Subject]) -> None:
    sizes = [(s, *PAPER_SPLIT[s.name]) for s in subjects]
    _frame_rows(
        "Default", [(s.learnt(range(known)), s.test[:tested]) for s, known, tested in sizes]
    )


def _frame_rows(label: str, trials: Sequence[tuple[Model, Sequence[Example]]]) -> None:
    found = [[e.measure(fused_scores(m, e), m.threshold) for e in test] for m, test in trials]
    for name, measure in (("frame F1", "f1"), ("recall@10%", "recall_at_10")):
        row(f"{label}, {name}", [[figures[measure] for figures in show] for show in found])


TABLES = {
    table.__name__.replace("_", "-"): table
    for table in (built_in, learning, cross_validation, paper_recipe, default_recipe, ablations)
}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice(list(TABLES)))
def main(folder: Path, tables: Sequence[str]) -> None:
    for name in tables or TABLES:
        print(f"\n| {name} | Doctor Who | Survivor | Films | Mean |\n|---|---|---|---|---|")
        TABLES[name]([subject(folder, show) for show in SCORED])


if __name__ == "__main__":
    main()
