"""The command-line forms of `RankOptions`, `CutOptions` and `LinkOptions`."""

from collections.abc import Callable
from typing import get_args

import click

from ..edit.options import RUNNERS_UP, CutOptions, Layout, LinkOptions, Mood, Order, RankOptions
from .common import PATH, Command, genres_option, grouped, model_option

_RANK = {
    "model": model_option,
    "genres": genres_option,
    "top": click.option(
        "--top", type=int, metavar="N", help="How many clips.  [default: a handful]"
    ),
    "threshold": click.option(
        "--threshold", type=float, metavar="SCORE", help="Only clips that score this much, 0 to 1."
    ),
    "min_length_s": click.option(
        "--min-length",
        "min_length_s",
        type=float,
        metavar="SECONDS",
        help="The shortest clip.  [default: 1.5]",
    ),
    "max_length_s": click.option(
        "--max-length",
        "max_length_s",
        type=float,
        metavar="SECONDS",
        help="The longest clip.  [default: 10]",
    ),
    "skip": click.option(
        "--skip",
        multiple=True,
        metavar="RANGE",
        help="Leave out 0-90, 20:00- or 01:00:00:00-01:01:30:00. May be repeated.",
    ),
    "include": click.option(
        "--include",
        multiple=True,
        metavar="RANGE",
        help="Treat this as story, though it looks like a recap, titles or credits. "
        "May be repeated.",
    ),
    "spoiler_percent": click.option(
        "--spoiler-guard",
        "spoiler_percent",
        type=float,
        default=RankOptions.spoiler_percent,
        show_default=True,
        metavar="PERCENT",
        help="How much of the ending to keep out of a draft. 0 turns it off.",
    ),
    "mood": click.option(
        "--mood", type=click.Choice(get_args(Mood), False), help="Lean toward this mood."
    ),
    "about": click.option(
        "--about", metavar="TEXT", help='Lean toward a storyline, such as "the wedding".'
    ),
}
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
_LINK = {
    "master": click.option(
        "--master",
        type=PATH,
        metavar="PATH",
        help="Link to this file, or to the file of the same name in this folder, not to the proxy.",
    ),
    "remap": click.option(
        "--remap",
        multiple=True,
        metavar="HERE=THERE",
        help="Write paths as another machine sees them. May be repeated.",
    ),
    "reel": click.option(
        "--reel", metavar="NAME", help="The reel name, in place of the file's own."
    ),
}

outputs_option = click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    metavar="FILE",
    multiple=True,
    help="Write .otio, .xml, .fcpxml, .edl, .csv, .mp4 or .html. May be repeated.",
)


def rank_options() -> Callable[[Command], Command]:
    return grouped("ranking", RankOptions, _RANK)


def cut_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return grouped("cut", CutOptions, _CUT, without)


def link_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    return grouped("link", LinkOptions, _LINK, without)
