"""The command-line form of `CutOptions`."""

from collections.abc import Callable
from typing import get_args

import click

from ...edit.options import RUNNERS_UP, CutOptions, Layout, Order
from ..common import Command, grouped

_CUT = {
    "duration_s": click.option(
        "--duration",
        "duration_s",
        type=float,
        metavar="SECONDS",
        help="Make the cut exactly this long.",
    ),
    "order": click.option(
        "--order",
        type=click.Choice(get_args(Order)),
        default=CutOptions.order,
        show_default=True,
        help="As in the episode, best first, or building to the best.",
    ),
    "keep": click.option(
        "--keep",
        multiple=True,
        metavar="CLIPS",
        help="Always use these ids or ranks, such as L12kq,7.",
    ),
    "drop": click.option("--drop", multiple=True, metavar="CLIPS", help="Never use these clips."),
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
