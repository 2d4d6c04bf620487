"""`cliffhanger learn`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .common import (
    PATH,
    Command,
    analysis_options,
    force_option,
    genres_option,
    json_option,
    model_output_option,
    plain,
    print_json,
    results,
    seed_option,
)

if TYPE_CHECKING:
    from ..api.learn import Learnt
    from ..training.metrics import Interval

_AGAINST_BUILT_IN = {
    "better": "On this show it is better than the built-in model",
    "worse": "On this show it is worse than the built-in model",
    "unclear": "On this show it cannot yet be told from the built-in model",
}
_AGAINST_CHANCE = {
    "better": "It beats chance.",
    "worse": "It is below chance: check the picks with `cliffhanger label`.",
    "unclear": "It cannot yet be told from chance.",
}


def training_options(command: Command) -> Command:
    """The options that `learn` and `evaluate` share."""
    for option in (
        analysis_options(without=("subtitles",)),
        json_option,
        click.option(
            "--epochs",
            type=click.IntRange(1, 1000),
            help="For the paper's networks and the baselines.  [default: 50]",
        ),
        click.option(
            "--kernel",
            metavar="NAME",
            help="For the interest stream: linear, poly2, poly3, rbf, sigmoid0.2, sigmoid0.3 or "
            "sigmoid0.5.  [default: the best on held-out episodes]",
        ),
        genres_option,
        click.option(
            "--recipe",
            type=click.Choice(["default", "paper"]),
            default="default",
            help="Start from the built-in model, or train the paper's networks from nothing.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("folder", type=PATH)
@model_output_option
@seed_option
@force_option
@training_options
def command(*, folder: Path, output: Path, as_json: bool, **settings: Any) -> None:
    """Learn what a show's editors pick.

    FOLDER holds past episodes, each with its promo or with a preview in the episode before.
    """
    from ..api.learn import learn

    learnt = learn(folder, output, **settings)
    if as_json:
        print_json(learnt.to_json())
        return
    for line in (*_report(learnt), f"Wrote {output}. Use it with --model."):
        results().print(plain(line), soft_wrap=True)


def _report(learnt: "Learnt") -> Iterator[str]:
    for path, origin in learnt.origins.items():
        yield f"{path.name}: {origin}"
    yield ""
    model, comparison = learnt.model, learnt.comparison
    say = (f"{n} {model.weights[n]:.2f}" if model.weights else n for n in model.streams)
    yield f"Streams: {', '.join(say)}. Threshold: {model.threshold:.2f}."
    if comparison is None:
        yield "One episode leaves none to test on, so the model stays close to the built-in one."
        return
    yield (
        "Share of the picks in the top tenth (recall@10%), with 95% intervals, "
        f"on episodes held out of learning ({comparison.episodes}):"
    )
    yield f"  this model      {_interval(comparison.learnt)}"
    yield f"  built-in model  {_interval(comparison.built_in)}"
    yield "  chance          0.10"
    if comparison.against_built_in == "too few":
        yield "These are too few episodes to tell the three apart."
        return
    yield f"{_AGAINST_BUILT_IN[comparison.against_built_in]}: {_interval(comparison.gain, '+')}."
    yield _AGAINST_CHANCE[comparison.against_chance]


def _interval(interval: "Interval", sign: str = "") -> str:
    return f"{interval.mean:{sign}.2f} ({interval.low:{sign}.2f} to {interval.high:{sign}.2f})"
