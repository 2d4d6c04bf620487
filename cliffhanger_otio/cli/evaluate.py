"""`cliffhanger evaluate`."""

from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

import click

from .common import PATH, print_json, results
from .learn import training_options

if TYPE_CHECKING:
    from ..training.evaluation import Evaluation

_KINDS = ("models", "baselines", "streams", "fusions", "interestingness")
_HEADINGS = {
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "average_precision": "AP",
    "recall_at_10": "Recall@10%",
    "map": "MAP",
    "map_at_10": "MAP@10",
}


@click.command()
@click.argument("folder", type=PATH)
@click.option(
    "--seeds", type=click.IntRange(1, 100), default=5, show_default=True, help="Runs to average."
)
@click.option(
    "--baselines/--no-baselines",
    default=True,
    help="Also train the MLP and VASNet, which takes most of the time.  [default: on]",
)
@training_options
def command(*, folder: Path, as_json: bool, **settings: Any) -> None:
    """Measure accuracy on episodes held out of learning.

    FOLDER is as for `learn`.
    """
    from ..api.evaluate import evaluate

    show(evaluate(folder, **settings), as_json=as_json)


def show(evaluation: "Evaluation", *, as_json: bool) -> None:
    from rich import box
    from rich.table import Table

    if as_json:
        print_json(evaluation.to_json())
        return
    console = results()
    console.print(
        f"The {evaluation.recipe} recipe on {evaluation.episodes} episodes, split 60/20/20. "
        f"Percent: mean ± deviation over seeds {', '.join(map(str, evaluation.seeds))}."
    )
    letters = dict(zip(evaluation.results.get("streams", ()), ascii_uppercase, strict=False))
    for kind in _KINDS:
        if rows := evaluation.results.get(kind):
            table = Table(kind.capitalize(), box=box.SIMPLE_HEAD, padding=0)
            for measure in next(iter(rows.values())):
                table.add_column(_HEADINGS[measure], justify="right", no_wrap=True)
            for name, figures in rows.items():
                cells = (f"{100 * f.mean:5.1f} ±{100 * f.deviation:4.1f}" for f in figures.values())
                table.add_row(_label(name, letters), *cells)
            console.print(table)


def _label(name: str, letters: dict[str, str]) -> str:
    """Each stream has a letter, by which the fusions name it."""
    if name in letters:
        return f"{letters[name]} {name.replace('_', ' ')}"
    return " + ".join(letters.get(member, member) for member in name.split(" + "))
