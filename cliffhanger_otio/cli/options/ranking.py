"""The command-line form of `RankOptions`."""

from collections.abc import Callable
from typing import get_args

import click

from ...edit.options import Mood, RankOptions
from ..common import PATH, Command, genres_option, grouped, model_option

skip_option = click.option(
    "--skip",
    multiple=True,
    metavar="RANGE",
    help="Leave out 0-90, 20:00- or 01:00:00:00-01:01:30:00. May be repeated.",
)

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
    "skip": skip_option,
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
    "allow_strong_language": click.option(
        "--allow-strong-language", is_flag=True, help="Let a draft hold swearing and bleeps."
    ),
    "mood": click.option(
        "--mood", type=click.Choice(get_args(Mood), False), help="Lean toward this mood."
    ),
    "about": click.option(
        "--about", metavar="TEXT", help='Lean toward a storyline, such as "the wedding".'
    ),
    "avoid": click.option(
        "--avoid",
        multiple=True,
        metavar="TEXT",
        help='Keep a subject out, such as "the wedding". May be repeated.',
    ),
    "reader": click.option(
        "--reader",
        metavar="URL",
        help="Send the dialogue to this OpenAI-compatible server, for a language model to read. "
        "Any key goes in CLIFFHANGER_READER_KEY.",
    ),
    "reader_model": click.option("--reader-model", metavar="NAME", help="The model to ask there."),
    "reading": click.option(
        "--reading", type=PATH, metavar="FILE", help="A saved reply to `cliffhanger brief`."
    ),
    "use_reading": click.option(
        "--no-reading",
        "use_reading",
        flag_value=False,
        default=True,
        help="Use no reply beside the episode, and no reader from the environment.",
    ),
}


def rank_options() -> Callable[[Command], Command]:
    return grouped("ranking", RankOptions, _RANK)
