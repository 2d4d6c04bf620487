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
from recipe import LINEAR_GAIN, NETWORK_GAIN, SHOWS, Source, train

from cliffhanger_otio.core.spans import Floats
from cliffhanger_otio.scoring.model import Model, load_model
from cliffhanger_otio.scoring.scores import score
from cliffhanger_otio.scoring.streams.exchanges import EXCHANGES
from cliffhanger_otio.scoring.streams.paper import PAPER_STREAMS
from cliffhanger_otio.scoring.streams.position import POSITION
from cliffhanger_otio.scoring.streams.sentences import SENTENCES
from cliffhanger_otio.training.default_recipe import ScoredExample, learn_default, streams_to_learn
from cliffhanger_otio.training.examples import Example, folds, prepare
from cliffhanger_otio.training.metrics import bootstrap
from cliffhanger_otio.training.paper_recipe import learn_paper

SCORED = ("doctor-who", "survivor", "films")
PAPER_SPLIT = {"doctor-who": (60, 27), "survivor": (60, 30), "films": (8, 6)}
"""How many episodes the comparison with the paper's recipe learns from, and is tested on."""
DRAWS = 3
LEARNT = streams_to_learn(load_model())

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
        return prepare(self.show.development, LEARNT)

    @cached_property
    def test(self) -> list[Example]:
        return prepare(self.show.test, LEARNT)

    @cached_property
    def source(self) -> Source:
        return Source([*self.development, *self.test])

    @cached_property
    def unaware(self) -> Model:
        kin = {"films", "screenplays"} if self.name == "films" else {self.name}
        return train([subject(self.folder, name).source for name in SHOWS if name not in kin])

    @cached_property
    def scored(self) -> list[ScoredExample]:
        return [ScoredExample.of(example, self.unaware, seed=0) for example in self.development]

    def learnt(self, rows: Iterable[int]) -> Model:
        return learn_default([self.scored[row] for row in rows], self.unaware)

    def recalls(self, model: Model) -> list[float]:
        return [example.recall(example.fused(model)) for example in self.test]


subject = cache(Subject)


def row(label: str, figures: Figures, sign: str = "") -> None:
    intervals = [*map(bootstrap, figures), bootstrap(*figures)]
    cells = (f"{m:{sign}.3f} ({low:.2f} to {high:.2f})" for m, low, high in intervals)
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def recall_rows(label: str, scored: Sequence[Sequence[tuple[Example, Floats]]]) -> None:
    for text, long_only in ((label, False), ("… among lines of four words or more", True)):
        row(text, [[e.recall(fused, long_only=long_only) for e, fused in show] for show in scored])


def without(model: Model, term: str) -> Model:
    return replace(model, weights={**model.weights, term: 0.0})


def built_in(subjects: Sequence[Subject]) -> None:
    """Through `score`, the call that `rank` makes."""
    for label, term in (("Built-in", ""), ("Built-in, position taken out", POSITION.name)):
        scored = []
        for s in subjects:
            model = without(s.unaware, term)
            fused = [score(labelled.episode, model).fused for labelled in s.show.test]
            scored.append(list(zip(s.test, fused, strict=True)))
        recall_rows(label, scored)


def ablations(subjects: Sequence[Subject]) -> None:
    def only(model: Model, gain: float, **removed: object) -> Model:
        """What remains is brought up to full strength, lest position take the other's say."""
        streams = dict(model.streams)
        for name in (SENTENCES.name, EXCHANGES.name):
            streams[name] = replace(streams[name], **removed).scaled(1 / gain)
        return replace(model, streams=streams)

    changes: dict[str, Callable[[Model], Model]] = {
        "Built-in": lambda model: model,
        "Without position": lambda model: without(model, POSITION.name),
        "Without exchanges": lambda model: without(model, EXCHANGES.name),
        "Position alone": lambda model: replace(model, weights={POSITION.name: 1.0}),
        "Without the transformers": lambda model: only(model, LINEAR_GAIN, network={}),
        "Without the linear paths": lambda model: only(model, NETWORK_GAIN, weight=None),
    }
    for label, change in changes.items():
        pairs = [(change(s.unaware), s.development) for s in subjects]
        row(label, [[e.recall(e.fused(m)) for e in examples] for m, examples in pairs])
    films = subjects[-1]
    model = train([subject(films.folder, name).source for name in SHOWS if name != films.name])
    recall = bootstrap([e.recall(e.fused(model)) for e in films.development])
    print(f"Films, with screenplays in training: {recall.mean:.3f}")


def learning(subjects: Sequence[Subject]) -> None:
    before = [s.recalls(s.unaware) for s in subjects]
    for count in (5, 10, 20, 60):
        after = []
        for s in subjects:
            size = min(count, len(s.scored))
            starts = np.unique(np.linspace(0, len(s.scored) - size, DRAWS).astype(int))
            after.append(np.mean([s.recalls(s.learnt(range(n, n + size))) for n in starts], axis=0))
        row(f"{count} episodes", after)
        row("… gain", [a - b for a, b in zip(after, before, strict=True)], "+")
    models = [(s.learnt(range(len(s.scored))), s.test) for s in subjects]
    recall_rows("All", [[(e, e.fused(model)) for e in test] for model, test in models])


def cross_validation(subjects: Sequence[Subject]) -> None:
    scored = []
    for s in subjects:
        fold_of = folds(len(s.scored))
        models = [s.learnt(np.flatnonzero(fold_of != fold)) for fold in np.unique(fold_of)]
        pairs = zip(s.development, fold_of, strict=True)
        scored.append([(example, example.fused(models[fold])) for example, fold in pairs])
    recall_rows("Five folds", scored)


def paper_recipe(subjects: Sequence[Subject]) -> None:
    trials = []
    for s in subjects:
        known, tested = PAPER_SPLIT[s.name]
        examples, part = prepare(s.show.development[:known], PAPER_STREAMS), known * 3 // 4
        model = learn_paper(examples[:part], examples[part:], epochs=50, seed=10)
        trials.append((model, prepare(s.show.test[:tested], PAPER_STREAMS)))
    _frame_rows("Paper", trials)


def default_recipe(subjects: Sequence[Subject]) -> None:
    sizes = [(s, *PAPER_SPLIT[s.name]) for s in subjects]
    _frame_rows(
        "Default", [(s.learnt(range(known)), s.test[:tested]) for s, known, tested in sizes]
    )


def _frame_rows(label: str, trials: Sequence[tuple[Model, Sequence[Example]]]) -> None:
    found = [[e.measure(e.fused(m), m.threshold) for e in test] for m, test in trials]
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
