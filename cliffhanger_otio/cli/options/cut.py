"""The command-line form of `CutOptions`."""

from collections.abc import Callable
from typing import get_args

import click

from ...edit.options import RUNNERS_UP, CutOptions, Layout, Order
from ..common import Command, grouped

_DURATION_HELP = "Cut a promo exactly this long, such as 30, :30 or 00:00:29:12."

durations_option = click.option(
    "--duration",
    "durations",
    multiple=True,
    metavar="LENGTH",
    help=f"{_DURATION_HELP} Repeat it for versions, with {{duration}} in each output's name.",
)


def _only_one(
    _context: click.Context, _option: click.Parameter, typed: tuple[str, ...]
) -> str | None:
    if len(typed) > 1:
        raise click.BadParameter("give it once. Only `draft` makes versions.")
    return next(iter(typed), None)


_CUT = {
    "duration_s": click.option(
        "--duration",
        "duration_s",
        multiple=True,
        callback=_only_one,
        metavar="LENGTH",
        help=_DURATION_HELP,
    ),
    "order": click.option(
        "--order",
        type=click.Choice(get_args(Order)),
        help="As a preview plays, as in the episode, best first, or best last.  "
        "[default: promo with --duration, else story]",
    ),
    "keep": click.option(
        "--keep",
        multiple=True,
        metavar="CLIPS",
        help="Always use these ids or ranks, such as L12kq,7.",
    ),
    "drop": click.option("--drop", multiple=True, metavar="CLIPS", help="Never use these clips."),
    "covers": click.option(
        "--covers/--no-covers",
        default=True,
        help="Let a promo's lines run on under other pictures.  [default: on]",
    ),
    "layout": click.option(
        "--layout",
        type=click.Choice(get_args(Layout)),
        default=CutOptions.layout,
        show_default=True,
        help="A cut, a longer selects reel, or the whole episode with markers.",
    ),
    "handles_s": click.option(
        "--handles",
        "handles_s",
        type=float,
        metavar="SECONDS",
        help="Make a selects reel, with this much extra at each end of each clip.",
    ),
    "runners_up": click.option(
        "--runners-up",
        type=int,
        metavar="N",
        help=f"How many more clips go on disabled tracks.  [default: {RUNNERS_UP}]",
    ),
}


def cut_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return grouped("cut", CutOptions, _CUT, without)
